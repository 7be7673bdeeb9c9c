"""Each variant's scores over its seeds, beside its baseline's."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, stdev

from judou.evaluation.bootstrap import Gain, gain_over_seeds
from judou.evaluation.counts import unpacked
from judou.experiments.jobs import Job
from judou.experiments.outcomes import Outcome
from judou.experiments.selection import Selection
from judou.markdown import markdown_table

CONFIDENCE = 0.95  # two-sided


@dataclass(frozen=True)
class Line:
    """One variant on one set."""

    variant: str
    name: str  # `corpus/split`, or `corpus/split/view`
    outcomes: dict[int, Outcome]  # by seed
    baseline: str
    gain: Gain | None
    corpora: Selection | None  # of its cells

    @property
    def f1s(self) -> list[float]:
        return [outcome.scores[self.name]["f1"] for outcome in self.outcomes.values()]


def compare(finished: Iterable[tuple[Job, Outcome]], shows_test: bool) -> list[Line]:
    """A line for each variant on each set, with its gain over its baseline."""
    grouped: dict[tuple[str, str], dict[int, Outcome]] = defaultdict(dict)
    baselines, corpora = {}, {}
    for job, outcome in finished:
        baselines[job.cell.variant] = job.cell.baseline
        for name in outcome.scores:
            if shows_test or name.split("/")[1] != "test":
                grouped[name, job.cell.variant][job.spec.settings.seed] = outcome
                corpora[name, job.cell.variant] = job.cell.corpora
    lines = []
    for (name, variant), ours in sorted(grouped.items(), key=lambda item: item[0][0]):
        theirs = grouped.get((name, baselines[variant]), {}) if baselines[variant] != variant else {}
        gain = _gain(name, ours, theirs)
        lines.append(Line(variant, name, ours, baselines[variant] if gain else "", gain, corpora[name, variant]))
    return lines


def table_of(lines: list[Line]) -> str:
    """The lines as a Markdown table."""
    rows = [
        [
            line.name,
            line.variant,
            line.baseline,
            str(len(line.outcomes)),
            f"{fmean(line.f1s):.2f}",
            f"{stdev(line.f1s):.2f}" if len(line.f1s) > 1 else "",
            f"{line.gain.value:+.2f}" if line.gain else "",
            f"{line.gain.low:+.2f} to {line.gain.high:+.2f}" if line.gain else "",
            f"{fmean(outcome.minutes for outcome in line.outcomes.values()):.1f}",
        ]
        for line in lines
    ]
    header = ["set", "variant", "against", "seeds", "mean F1", "sd", "gain", f"{CONFIDENCE:.0%} interval", "minutes"]
    return markdown_table(header, rows, text_columns=3)


def _gain(name: str, ours: dict[int, Outcome], theirs: dict[int, Outcome]) -> Gain | None:
    """Over the seeds that both have, and only on the same sentences."""
    seeds = [seed for seed in ours if seed in theirs and name in ours[seed].counts]
    if len({each[seed].digests[name] for each in (ours, theirs) for seed in seeds}) != 1:
        return None
    mine, other = ([unpacked(each[seed].counts[name]) for seed in seeds] for each in (ours, theirs))
    return gain_over_seeds(mine, other, (1 + CONFIDENCE) / 2)
