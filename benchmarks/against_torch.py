"""The exported champions beside eager fp32 torch on the same weights. Run it in the workspace that trained them."""

from argparse import ArgumentParser
from pathlib import Path

from measuring import Contender, measure, megabytes_in, own_set

from judou.evaluation.counts import mean_f1
from judou.loading import bundle_folder
from judou.markdown import markdown_table
from judou.models import MODELS
from judou.models.tagger.network import Tagger
from judou.pipeline.records import RECORD, StageHistory
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import read_manifest
from judou.tasks import TASKS
from judou.workspace import Workspace

TIMED = 1500  # characters or syllables


def trained_weights(bundle: Path) -> Path:
    """The output of the stage before the export."""
    run_id = read_manifest(bundle)["lineage"]["stages"][-2]["run_id"]
    outputs = (record.parent for record in (Workspace.nearest().state / "stages").glob(f"*/*/*/{RECORD}"))
    return next(folder for folder in outputs if StageHistory.read(folder).records[-1].run_id == run_id)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=TASKS, help="as for `judou run`")
    chosen = parser.parse_args().task
    rows = []
    for task in [chosen] if chosen else TASKS:
        test = own_set(task, "test")
        lines = [sentence.words for sentence in test.head(TIMED).sentences]
        timed = list(map("".join, lines)) if task == "segment" else [" ".join(map(" ".join, lines))]
        with bundle_folder(f"models:/{MODELS[task].name}@champion") as bundle:
            weights = trained_weights(bundle)
            for who, model, size in [
                (Contender("torch", "torch", weights), Tagger.load(weights).as_model(), megabytes_in(weights)),
                (Contender("bundle", "judou", bundle), load_bundle(bundle), megabytes_in(bundle)),
            ]:
                one, two = (measure(who, n, timed, [], TASKS[task].language) for n in (1, 2))
                rates = (f"{each['per_second']:,.0f}" for each in (one, two))
                rows.append(
                    [f"{MODELS[task].name}, {who.name}", f"{mean_f1(model, [test]):.2f}", *rates, f"{size:.0f}"]
                )
    print(markdown_table(["model", "test F1", "characters a second, 1 thread", "2 threads", "MB on disk"], rows))


if __name__ == "__main__":
    main()
