"""The peak memory and the time of `label` and `distill` on much raw text, with a tiny teacher."""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from synthetic import TINY, in_new_process, planned, random_lines, run, save_encoder

from judou.markdown import markdown_table

MEASURED = ("fast/label", "fast/distill")
SETTINGS = [
    *("precision=fp32", "mrt.keep=nll", "segmenter.learning_rate=0.005", "segmenter.int8_tolerance=null"),
    *("label.budget=null", "student.batch_tokens=8000"),
]


def train_teacher(folder: Path, epochs: int) -> dict[str, tuple[str, dict[str, str]]]:
    """On the starter data. Returns the plans."""
    from judou.workspace.setting_up import init_workspace

    save_encoder(folder / "encoder", TINY)
    init_workspace(folder / "workspace")
    plans = planned(folder / "workspace", folder / "encoder", [*SETTINGS, f"student.epochs={epochs}"])
    for name in list(plans)[: list(plans).index("segment/export") + 1]:
        run(folder / "workspace", folder, name, *plans[name])
    return plans


def put_raw_text(validated: Path, characters: int) -> None:
    """Into the output of `validate`, which is not measured here."""
    from judou.data.sentences import TextSet, save_sets
    from judou.pipeline.records import StageHistory, digests_in
    from judou.tasks.segment.sentence import SegmentedSentence

    def sentences() -> Iterator[Any]:
        for number, line in enumerate(random_lines(characters), 1):
            yield SegmentedSentence([line], [], "segment/random/text.txt", number)

    save_sets([TextSet("random", "raw", sentences=list(sentences()))], validated)
    history = StageHistory.read(validated)
    history.records[-1].files = digests_in(validated)
    history.write(validated)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("millions", nargs="*", type=float, default=[10, 100], help="of characters")
    parser.add_argument("--epochs", type=int, default=1, help="of the student")
    arguments, rows = parser.parse_args(), []
    for millions in arguments.millions:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            plans = in_new_process(train_teacher, folder, arguments.epochs)
            in_new_process(put_raw_text, folder / "segment/validate", round(millions * 1e6))
            for name in MEASURED:
                record = in_new_process(run, folder / "workspace", folder, name, *plans[name])
                figures = f"{record['peak_megabytes']:,}", f"{record['seconds']:,.0f}"
                rows.append([name, record["summary"]["headline"], f"{millions:g}", *figures])
                print(*rows[-1], sep="; ", flush=True)
    print(markdown_table(["stage", "result", "million characters", "peak MB", "seconds"], rows, text_columns=2))


if __name__ == "__main__":
    main()
