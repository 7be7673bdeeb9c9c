"""The champions beside their peers. Run it in a trained workspace, on an idle machine."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ltp_extension.perceptron import Algorithm, CWSTrainer
from measuring import Contender, catalogue_test, measure, mirror_argument, own_set, unspaced, word_f1

from judou.loading import export_bundle
from judou.markdown import markdown_table

OTHER_DOMAINS = ("zx", "fiction", "dermatology", "patents")
TEACHER_SENTENCES = 300  # of the timed text; all of it would take the teacher an hour


def train_perceptron(folder: Path) -> Path:
    """On the same training text, with the algorithm and the epochs that dev prefers."""
    train, dev = ([sentence.words for sentence in own_set("segment", split).sentences] for split in ("train", "dev"))
    (folder / "train.txt").write_text("\n".join(map(" ".join, train)), "utf-8")
    models = []
    for algorithm, epochs in [(Algorithm(name), epochs) for name in ("AP", "Pa") for epochs in (5, 20)]:
        trainer = CWSTrainer()
        trainer.algorithm, trainer.epoch, trainer.verbose = algorithm, epochs, False
        trainer.load_train_data(str(folder / "train.txt"))
        models.append(trainer.train())
    max(models, key=lambda model: word_f1(dev, model.batch_predict(unspaced(dev)))).save(str(folder / "cws.bin"))
    return folder / "cws.bin"


def main(mirror: str, folder: Path) -> None:
    for name in ("segmenter", "segmenter-fast"):
        export_bundle(f"models:/{name}@champion", folder / name)
    contenders = [
        Contender("segmenter", "judou", folder / "segmenter"),
        Contender("segmenter-fast", "judou", folder / "segmenter-fast"),
        Contender("LTP's perceptron, trained", "perceptron", train_perceptron(folder)),
        Contender("rjieba, stock", "rjieba"),
        Contender("jieba, stock", "jieba"),
    ]
    own = own_set("segment", "test")
    gold = {own.corpus: [sentence.words for sentence in own.sentences]}
    gold |= {name: catalogue_test(name, mirror) for name in OTHER_DOMAINS}
    text, scored = unspaced(catalogue_test("cnc", mirror)), [line for each in gold.values() for line in unspaced(each)]
    speeds, scores = [], []
    for who in contenders:
        timed = text[:TEACHER_SENTENCES] if who.name == "segmenter" else text
        one, two = measure(who, 1, timed, []), measure(who, 2, timed, scored)
        answers = iter(two["answers"])
        scores.append([who.name, *(f"{word_f1(each, list(islice(answers, len(each)))):.2f}" for each in gold.values())])
        rates = (f"{rate / 1000:,.1f}" for rate in (one["per_cpu"], two["per_cpu"], two["per_second"]))
        speeds.append(
            [who.name, *rates, f"{one['latency'] * 1e6:,.0f}", f"{one['load']:.2f}", f"{one['megabytes']:.0f}"]
        )
    print(markdown_table(["word F1", *gold], scores), end="\n\n")
    header = ["per CPU s, 1 thread", "per CPU s, 2 threads", "per second, 2 threads", "latency, µs", "load, s", "MB"]
    print(markdown_table(["thousands of characters", *header], speeds))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(mirror_argument(__doc__), Path(scratch))
