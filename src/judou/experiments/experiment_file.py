"""An experiment's file, and the cells that it names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, field_validator

from judou.errors import JudouError
from judou.experiments.selection import Selection, scored_corpora
from judou.models import model_named
from judou.models.base import ModelKind
from judou.settings.resolving import flatten
from judou.strict import Strict
from judou.yaml_files import read_yaml

EXPERIMENT_FORMAT = 1
MOST_CELLS = 2000

Seeds = Annotated[list[int], Field(min_length=1)]


class _Choices(Strict):
    """What the file sets for all variants, and a variant may set for itself."""

    corpora: Annotated[list[Selection], Field(min_length=1)] | None = None
    seeds: Seeds | None = None
    baseline: str | None = None

    @field_validator("corpora", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return [value] if isinstance(value, dict) else value


class Variant(_Choices):
    """One of the alternatives that an experiment compares."""

    model_config = ConfigDict(extra="allow")  # its other keys are settings


@dataclass(frozen=True)
class Cell:
    """One run of an experiment: a variant at one point of the grid, with one seed and one choice of corpora."""

    variant: str  # with its point of the grid
    seed: int | None
    corpora: Selection | None
    settings: dict[str, Any]  # by dotted key
    baseline: str
    names: frozenset[str]  # by which it can be chosen


class Experiment(_Choices):
    """The content of an experiment's YAML file."""

    name: str = Field(min_length=1)
    model: Annotated[str, AfterValidator(lambda name: model_named(name).name)] = "segmenter"
    settings: dict[str, Any] = {}
    variants: dict[str, Variant | None] = {}
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    frozen: list[str] = []

    @classmethod
    def read(cls, path: Path) -> "Experiment":
        """Read and check an experiment's file."""
        try:
            return cls.model_validate({"name": path.stem} | read_yaml(path, EXPERIMENT_FORMAT))
        except ValidationError as error:
            last = error.errors()[-1]
            keys = f" Its keys are: {', '.join(cls.model_fields)}." if len(last["loc"]) == 1 else ""
            place = ".".join(part for part in map(str, last["loc"]) if "[" not in part)
            raise JudouError(f"{path}: {place}: {last['msg']}.{keys}") from error

    @property
    def model_kind(self) -> ModelKind:
        return model_named(self.model)

    def cells(self) -> list[Cell]:
        """All the cells, ordered seed by seed, so that an unfinished experiment has whole comparisons."""
        cells = []
        for cell in self._cells():
            cells.append(cell)
            if len(cells) > MOST_CELLS:
                raise JudouError(f"The experiment {self.name} has over {MOST_CELLS:,} cells. Make its grid smaller.")
        rows = Counter((c.variant, c.seed, corpus) for c in cells for corpus in scored_corpora(c.corpora))
        for variant, _, corpus in (row for row, count in rows.items() if count > 1):
            raise JudouError(
                f"The variant {variant!r} scores {corpus} twice with one seed. Give each seed and value only once, "
                "and make a variant of each choice of corpora that shares a dev or test set with another."
            )
        chosen(cells, [*self.frozen, *(cell.baseline for cell in cells)])
        turns = {seed: turn for turn, seed in enumerate(dict.fromkeys(cell.seed for cell in cells))}
        return sorted(cells, key=lambda cell: turns[cell.seed])

    def frozen_cells(self, cells: list[Cell]) -> list[Cell]:
        """The cells that may be scored on test: those of the variants under `frozen`, or of the only variant."""
        if self.frozen:
            return chosen(cells, self.frozen)
        if len({cell.variant for cell in cells}) > 1:
            raise JudouError(
                "Test is scored only for a recipe that is frozen. Choose on dev, and name the choice in the file, "
                f"as in `frozen: ['{cells[0].variant}']`."
            )
        return cells

    def _cells(self) -> Iterator[Cell]:
        variants = {name: variant or Variant() for name, variant in self.variants.items()} or {"": Variant()}
        first_point = {key: values[0] for key, values in self.grid.items()}
        for values, (name, variant) in _pairs(self.grid.values(), variants.items()):
            point = dict(zip(self.grid, values, strict=True))
            own = flatten(variant.model_extra or {})
            for key in sorted(own.keys() & flatten(point).keys()):
                raise JudouError(f"Both the grid and the variant {name!r} set {key}. Give it in only one of them.")
            settings = flatten(self.settings) | own | flatten(point)
            if "seed" in settings:
                raise JudouError("An experiment takes its seeds as a list, as in `seeds: [1, 2, 3]`.")
            baseline = variant.baseline or self.baseline or next(iter(variants))
            if baseline in variants:
                baseline = _label(baseline, point if name else first_point)
            label = _label(name, point)
            for corpora in variant.corpora or self.corpora or [None]:  # type: ignore[list-item]
                for seed in variant.seeds or self.seeds or [None]:  # type: ignore[list-item]
                    yield Cell(label, seed, corpora, settings, baseline, frozenset(filter(None, [name, label])))


def chosen(cells: list[Cell], names: Sequence[str]) -> list[Cell]:
    """The cells of the named variants. A variant's name stands for all its points of the grid."""
    known = {name for cell in cells for name in cell.names}
    for name in sorted(set(names) - known):
        listed = ", ".join(map(repr, dict.fromkeys(cell.variant for cell in cells)))
        raise JudouError(f"The experiment has no variant {name!r}. It has: {listed}.")
    return [cell for cell in cells if cell.names.intersection(names)]


def varied_keys(cells: list[Cell]) -> set[str]:
    """The settings whose values differ between the cells."""
    keys = {key for cell in cells for key in cell.settings}
    return {key for key in keys if len({repr(cell.settings.get(key, ...)) for cell in cells}) > 1}


def _pairs(axes: Any, variants: Any) -> Iterator[tuple[tuple[Any, ...], tuple[str, Variant]]]:
    return ((values, variant) for values in product(*axes) for variant in variants)


def _label(variant: str, point: dict[str, Any]) -> str:
    return " ".join(filter(None, [variant, *(f"{key}={value}" for key, value in point.items())])) or "default"
