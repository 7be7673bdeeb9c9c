"""From a profile, `judou.yaml` and `--set` to complete settings."""

import json
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from ruamel.yaml import YAMLError

from judou.errors import JudouError
from judou.settings.migrations import migrated
from judou.settings.schema import Settings
from judou.yaml_files import parse_yaml

Block = TypeVar("Block", bound=BaseModel)


def resolve_settings(
    stored: Mapping[str, Any], profile: str | None = None, assignments: Sequence[str] = ()
) -> Settings:
    """Later sources win: the profile's values, the stored ones, then each `key=value`."""
    chosen = migrated(flatten(stored)) | ({"profile": profile} if profile else {}) | dict(map(_assignment, assignments))
    profiles = dict(_profiles())
    common = profiles.pop("common")
    name = str(chosen.setdefault("profile", "quick"))
    if name not in profiles:
        raise JudouError(f"There is no profile {name!r}. Choose from: {', '.join(profiles)}.")
    known = dict(meanings())
    for key in chosen.keys() - known.keys():
        nearest = get_close_matches(key, known, n=1, cutoff=0)[0]
        raise JudouError(f"Unknown setting {key!r}. Did you mean {nearest!r}? `judou settings` lists them all.")
    try:
        return Settings.model_validate(nested_keys(flatten(common) | flatten(profiles[name]) | chosen))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        given = "what was given" if key.startswith("notify") else repr(first["input"])  # it may hold the secret
        raise JudouError(f"The setting {key} cannot be {given}: {first['msg']}.") from None


def assignments_for(settings: Settings) -> list[str]:
    """The `key=value` of each setting that differs from its profile. The cluster's change no model."""
    plain = flatten(resolve_settings({}, settings.profile).model_dump())
    chosen = {key: value for key, value in flatten(settings.model_dump()).items() if not key.startswith("cluster.")}
    return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in chosen.items() if value != plain[key]]


def partial_settings(values: Mapping[str, Any], block: type[Block]) -> Block:
    """Typed settings that hold only these nested values, which are valid already. Any other is an AttributeError."""
    fields: dict[str, Any] = {}
    for name, field in block.model_fields.items():
        if (key := field.alias or name) in values:
            inner = _block_of(field)
            fields[key] = partial_settings(values[key], inner) if inner else values[key]
    return block.model_construct(**fields)


def meanings(model: type[BaseModel] = Settings, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each dotted key and its description."""
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or name)
        if inner := _block_of(field):
            yield from meanings(inner, f"{key}.")
        else:
            yield key, field.description or ""


def flatten(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested blocks as dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat


def nested_keys(flat: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `flatten`."""
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        *sections, name = key.split(".")
        reduce(lambda parent, section: parent.setdefault(section, {}), sections, nested)[name] = value
    return nested


def _block_of(field: FieldInfo) -> type[BaseModel] | None:
    return field.annotation if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel) else None


@cache
def _profiles() -> dict[str, Any]:
    return dict(parse_yaml(Path(__file__).with_name("profiles.yaml")))


def _assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise JudouError(f"--set takes key=value, as in --set noise.rate=0.1; got {text!r}.")
    if key.strip().endswith(".encoder") and value and Path(value).is_dir():
        return key.strip(), str(Path(value).resolve())  # stages run at the workspace's root, not where this was typed
    try:
        return key.strip(), value if value.isdecimal() and str(int(value)) != value else parse_yaml(value)  # as `08`
    except YAMLError:
        return key.strip(), value
