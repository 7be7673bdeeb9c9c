"""Chooses the rule of `judou drift` on dev text, and reports on test text how well the shipped rule does.

FILES has peoples-daily-train.txt.xz, vietnews.tar.xz and novels-small-{train,dev,test}.txt. WORK is the folder of
builtin/profiles.py. The fast models that are trained here, and their answers, stay there for a second run.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from drift_domains import read_domains
from drift_samples import Pair, Sample, pairs_of, samples_of

from judou.data.catalogue import ORIGIN
from judou.evaluation.drift import RULE, Rule, drift_of
from judou.markdown import markdown_table
from judou.tasks import TASKS

SENTENCES = 500
HARMFUL = 5  # points of F1
WEIGHTS, THRESHOLDS = (0, 0.1, 0.25, 0.4, 0.6), np.arange(2, 17) / 20
# Only among these is a loss of F1 due to the text alone, and not to other rules for what a word is.
CRITERIA = ({"pku", "fiction", "dermatology", "patents"}, {"ctb6", "zx"})
RATES = ["false alarms", "alarms where F1 falls by 5", "alarms where it falls by under 2"]


def alarms(samples: Sequence[Sample], rule: Rule) -> list[float]:
    """The shares that `RATES` names, in percent. A false alarm is one on the model's own domain."""
    own, others = ([each for each in samples if each.pair.is_own == is_own] for is_own in (True, False))
    groups = own, [each for each in others if each.loss >= HARMFUL], [each for each in others if each.loss < 2]
    found = ([drift_of(each.figures, each.pair.profile, rule).detected for each in group] for group in groups)
    return [100 * float(np.mean(each)) if each else np.nan for each in found]


def percents(shares: Sequence[float]) -> list[str]:
    return ["-" if np.isnan(share) else f"{share:.1f}%" for share in shares]


def tune(work: Path) -> None:
    """For each weight, the threshold that leaves the most room to both targets, in both tasks."""
    tasks, rows = [list(samples_of(pairs_of(task, "tune", work), SENTENCES, "scattered")) for task in TASKS], []
    for weight in WEIGHTS:
        rates = {t: [alarms(samples, Rule(weight, t, RULE.errors)) for samples in tasks] for t in THRESHOLDS}
        best = min(rates, key=lambda t: sum(false / 5 + (100 - found) / 10 for false, found, _ in rates[t]))
        rows.append([f"{weight}", f"{best:.2f}", *(cell for each in rates[best] for cell in percents(each[:2]))])
    print(markdown_table(["weight", "threshold", *(f"{t}: {r}" for t, r in product(TASKS, RATES[:2]))], rows))


def report(work: Path) -> None:
    rows, bands = [], []
    for task in TASKS:
        pairs = pairs_of(task, "report", work)
        scattered = list(samples_of(pairs, SENTENCES, "scattered"))
        groups = {
            f"`{pair.model}`": [each for each in scattered if each.pair.model == pair.model] for pair in pairs
        } | {
            f"all that {task}": scattered,
            "the same, within one criterion": [each for each in scattered if _shares_criterion(each.pair)],
            "the same, consecutive sentences": list(samples_of(pairs, SENTENCES, "consecutive")),
            "the same, 50 sentences": list(samples_of(pairs, 50, "scattered")),
        }
        for name, samples in (group for group in groups.items() if group[1]):
            correlation = np.corrcoef(*scores_and_losses(samples))[0, 1]
            rows.append([name, f"{len(samples):,}", *percents(alarms(samples, RULE)), f"{correlation:.2f}"])
        bands.append([task, *losses_by_score(scattered)])
    print(markdown_table(["model", "samples", *RATES, "correlation of score and loss"], rows), end="\n\n")
    print(markdown_table(["loss of F1 at a score", "under the threshold", "up to 1", "over 1"], bands))


def _shares_criterion(pair: Pair) -> bool:
    return any({pair.model, pair.domain} <= corpora for corpora in CRITERIA)


def scores_and_losses(samples: Sequence[Sample]) -> np.ndarray:
    return np.array([(drift_of(each.figures, each.pair.profile).score, each.loss) for each in samples]).T


def losses_by_score(samples: Sequence[Sample]) -> list[str]:
    """The median, with the 10th and the 90th percentile."""
    scores, losses = scores_and_losses(samples)
    bands = np.digitize(scores, [RULE.threshold, 1])
    found = (losses[bands == band] for band in range(3))
    return ["{:.1f} ({:.1f} to {:.1f})".format(*np.percentile(e, [50, 10, 90])) if len(e) else "-" for e in found]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--mirror", default=ORIGIN, help="as for `judou data fetch`")
    parser.add_argument("--tune", action="store_true", help="compare rules on dev text, in place of the report")
    arguments = parser.parse_args()
    if not (arguments.work / "domains/punctuate").exists():
        read_domains(arguments.files, arguments.mirror, arguments.work)
    (tune if arguments.tune else report)(arguments.work.resolve())


if __name__ == "__main__":
    main()
