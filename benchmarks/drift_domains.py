"""The domains on which drift is measured, and a fast model for each of some of them. All is kept in a work folder."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playing import Player

from judou.builtin import PUNCTUATOR, SEGMENTER, builtin_folder
from judou.data.catalogue import find_entry
from judou.data.formats.reading import read_file
from judou.data.sentences import Split, TextSet, load_sets, save_sets
from judou.models import model_named
from judou.pipeline.records import BUNDLE
from judou.tasks.sentence import Sentence, TaskName
from judou.workspace.downloading import download
from judou.workspace.setting_up import init_workspace

MOST_SENTENCES = {"segment": 3000, "punctuate": 1500}  # of a set
TRAINING_SIZE = 300_000  # characters or syllables
LEFT_FOR_TUNING = 700  # the fewest sentences of a train split that no model learns
TRAINED = {
    "segmenter-fast": ("pku", "ctb6", "udc", "zx"),
    "punctuator-fast": ("novels-small", "vietnews"),
}
SETTINGS = ("label.budget=0", "student.epochs=4", "fast_punctuator.epochs=3", "fast_punctuator.batch_tokens=2000")
SETTINGS += ("fast_punctuator.evaluations=1", "fast_punctuator.dev_size=10000", "precision=fp32")


@dataclass(frozen=True)
class Subject:
    """A model, and the text that is put before it. No sentence of that is in its training text or its profile."""

    name: str
    bundle: Path
    dev: list[TextSet]
    own: dict[str, list[TextSet]]  # by purpose: `tune` or `report`
    others: dict[str, list[TextSet]]


def read_domains(files: Path, mirror: str, work: Path) -> None:
    """Save the splits of every corpus, beside the held-out text of the built-in punctuator."""
    sets = [
        *(text for name in ("udc", "zx", "ctb6", "sxu") for text in _fetched(name, mirror, "train", "dev", "test")),
        *(text for name in ("pku", "msra", "cnc", "as", "cityu") for text in _fetched(name, mirror, "dev", "test")),
        *(text for name in ("fiction", "dermatology", "patents") for text in _fetched(name, mirror, "test")),
        _read("pku", "train", files / "peoples-daily-train.txt.xz", "segment"),
    ]
    save_sets(sets, work / "domains/segment")
    archive = read_file(files / "vietnews.tar.xz", "punctuate")[1]
    articles = [list(sentences) for _, sentences in groupby(archive, lambda sentence: sentence.file)]
    Random(0).shuffle(articles)  # the archive is sorted by topic
    news = [sentence for article in articles for sentence in article]
    tenth, splits = len(news) // 10, ("train", "dev", "test")
    parts = news[: -2 * tenth], news[-2 * tenth : -tenth], news[-tenth:]
    sets = [
        *(
            TextSet("vietnews", split, sentences=part).head(2 * TRAINING_SIZE)
            for split, part in zip(splits, parts, strict=True)
        ),
        *(_read("novels-small", split, files / f"novels-small-{split}.txt", "punctuate") for split in splits),
        *_fetched("vtb", mirror, "dev", "test"),
    ]
    save_sets(sets, work / "domains/punctuate")


def _fetched(name: str, mirror: str, *splits: Split) -> Iterator[TextSet]:
    entry = find_entry(name)
    with TemporaryDirectory() as scratch:
        paths = download(name, entry, None if "train" in splits else "test", mirror, Path(scratch)).paths
        yield from (_read(name, split, paths[split], entry.task) for split in splits if split in paths)


def _read(name: str, split: Split, path: Path, task: TaskName) -> TextSet:
    sentences = read_file(path, task)[1]
    text = TextSet(name, split, sentences=list(_short_sentences(sentences)) if task == "segment" else sentences)
    return text.head(2 * TRAINING_SIZE)


def _short_sentences(lines: Iterable[Sentence]) -> Iterator[Sentence]:
    """Some Chinese corpora have a paragraph a line."""
    for line in lines:
        words, start = line.words, 0
        for stop, word in enumerate(words, 1):
            if stop == len(words) or (word in "。！？" and words[stop] not in "。！？”’」』）"):
                yield line._replace(words=words[start:stop])
                start = stop


def subjects(task: TaskName, work: Path) -> Iterator[Subject]:
    """The built-in model, and those that are trained here. Dev and train text tunes, and test text is reported."""
    sets = {text.name: text for text in load_sets(work / "domains" / task, "train", "dev", "test")}
    held_out = load_sets(work / "builtin" / task, "dev", "test")
    domains = {
        "tune": [text for name, text in sets.items() if text.split == "dev" or name == "sxu/train"],
        "report": [text for text in sets.values() if text.split == "test"],
    }
    own = [text for text in held_out if text.split == "test"]
    if task == "segment":  # each of these is too small for a sample
        own = [TextSet("starter", "test", sentences=[each for text in own for each in text.sentences])]
    reference = SEGMENTER if task == "segment" else PUNCTUATOR
    dev = [text for text in held_out if text.split == "dev"]
    yield _subject(reference, builtin_folder(reference), dev, {"tune": [], "report": own}, domains)

    domains["tune"] += dev
    domains["report"] += own
    for model, corpus in ((model, corpus) for model, each in TRAINED.items() for corpus in each):
        if model_named(model).task.name != task:
            continue
        whole, bundle = sets[f"{corpus}/train"], work / "models" / corpus
        train = whole.with_sentences(whole.sentences[:-LEFT_FOR_TUNING]).head(TRAINING_SIZE)
        if not bundle.exists():
            _train(model, train, sets[f"{corpus}/dev"], bundle)
        left = whole.with_sentences(whole.sentences[len(train.sentences) :])
        others = {purpose: [text for text in each if text.corpus != corpus] for purpose, each in domains.items()}
        yield _subject(
            corpus, bundle, [sets[f"{corpus}/dev"]], {"tune": [left], "report": [sets[f"{corpus}/test"]]}, others
        )


def _subject(name: str, bundle: Path, dev: list[TextSet], *groups: dict[str, list[TextSet]]) -> Subject:
    def cut(text: TextSet) -> TextSet:
        return text.with_sentences(text.sentences[: MOST_SENTENCES[text.task.name]])

    return Subject(name, bundle, dev, *({purpose: list(map(cut, each)) for purpose, each in g.items()} for g in groups))


def _train(model: str, train: TextSet, dev: TextSet, target: Path) -> None:
    """By the pipeline's own stages, up to the one that writes the bundle."""
    with TemporaryDirectory() as scratch, chdir(scratch):
        player = Player(init_workspace(Path(scratch)))
        options = [
            part
            for text in (train, dev)
            for part in (f"--{text.split}", player.file(f"{text.split}.jsonl", map(_json_line, text.sentences)))
        ]
        player.call("data", "add", train.corpus, "--task", train.task.name, *options)
        shutil.copytree(player.train(model, SETTINGS) / BUNDLE, target)


def _json_line(sentence: Sentence) -> str:
    return json.dumps(sentence.as_json(labelled=True), ensure_ascii=False)
