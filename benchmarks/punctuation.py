"""Scores and times punctuators on the test sets of the nearest workspace, read as unbroken lower-case text."""

import time
from argparse import ArgumentParser
from statistics import median

from measuring import megabytes_in

import judou
from judou.data.corpora import find_corpora
from judou.evaluation.calibration import answers_on, calibration_error
from judou.evaluation.counts import case_counts, f1_of
from judou.evaluation.records import Result
from judou.evaluation.scoring import predict, score
from judou.evaluation.tables import score_tables
from judou.loading import bundle_folder
from judou.markdown import markdown_table
from judou.workspace import Workspace

TIMED = 3000  # syllables


def speed(reference: str, words: list[str]) -> list[str]:
    model, text, whole, streamed = judou.load(reference, threads=1), " ".join(words), [], []
    for _ in range(3):
        started = time.process_time()
        model.restore(text)
        whole.append(time.process_time() - started)
    stream = model.stream(capitalize=True)
    for word in words:
        started = time.perf_counter()
        stream.feed(word)
        streamed.append(time.perf_counter() - started)
    with bundle_folder(reference) as folder:
        size = megabytes_in(folder)
    return [reference, f"{size:.1f}", f"{len(words) / median(whole):,.0f}", f"{1000 * median(streamed):.2f}"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="REF")
    parser.add_argument("--speed", action="store_true", help="only time them; it needs an idle machine")
    arguments = parser.parse_args()
    corpora = find_corpora(Workspace.nearest().data, "punctuate")
    sets = [text for corpus in corpora for text in corpus.sets() if text.split == "test"]
    if arguments.speed:
        words = [word.lower() for sentence in sets[-1].head(TIMED).sentences for word in sentence.words]
        rows = [speed(reference, words) for reference in arguments.models]
        print(markdown_table(["", "MB", "syllables a CPU second", "ms for a streamed word"], rows))
        return
    for reference in arguments.models:
        model, results = judou.load(reference), []
        for text in sets:
            scores = score(text, predict(model, text))
            scores |= {"calibration_error": calibration_error(list(answers_on(model, text)))}
            if cased := case_counts(model, [text]):
                scores["case_f1"] = f1_of(cased[text.name])
            results.append(Result(text.name, scores))
        print(reference, *score_tables(results), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
