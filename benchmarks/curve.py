"""F1 against speed, for students of several sizes and the peers. Run it in a trained workspace, on an idle machine.

Each student is a run of the DAG that reuses the teacher and its labels, and registers nothing.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Contender, catalogue_test, measure, mirror_argument, own_set, unspaced, word_f1
from speed import train_perceptron

from judou.markdown import markdown_table
from judou.pipeline.records import StageHistory
from judou.pipeline.selecting import current_run_spec
from judou.workspace import Workspace
from judou_pipelines.local.launcher import run_locally

SIZES = {
    "least": {"embedding": 8, "width": 16, "layers": 1},
    "small": {"embedding": 16, "width": 32, "layers": 2},
    "the profile's": {},
}


def train_student(size: dict[str, int]) -> Path:
    workspace = Workspace.nearest()
    settings = workspace.settings(assignments=[f"student.{key}={value}" for key, value in size.items()])
    with workspace.locked("run"):
        pointer = current_run_spec(workspace, settings, only="segment")
        folder = run_locally(workspace, pointer, lambda _: None, registers=False)
    return Path(next(r for r in StageHistory.read(folder).records if r.name == "fast/register").summary.reference)


def main(mirror: str, folder: Path) -> None:
    contenders = [Contender(name, "judou", train_student(size)) for name, size in SIZES.items()]
    contenders += [
        Contender("perceptron, trained", "perceptron", train_perceptron(folder)),
        Contender("rjieba, stock", "rjieba"),
        Contender("jieba, stock", "jieba"),
    ]
    test, timed = own_set("segment", "test"), unspaced(catalogue_test("cnc", mirror))
    gold, points = [sentence.words for sentence in test.sentences], {}
    for who in contenders:
        figures = measure(who, 1, timed, unspaced(gold))
        points[who.name] = figures["per_cpu"] / 1e6, word_f1(gold, figures["answers"])
    rows = [[name, f"{f1:.2f}", f"{speed:.2f}"] for name, (speed, f1) in points.items()]
    print(markdown_table(["model", "test F1", "millions of characters per CPU s"], rows))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(mirror_argument(__doc__), Path(scratch))
