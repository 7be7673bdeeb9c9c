"""Writes the profiles of the built-in models again, as a rebuild would, but with no training.

The folder of open text is that of rebuild_punctuator.py. The models' dev and test sets are left in WORK/builtin, where
a second run and benchmarks/drift.py find them.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from rebuild import HERE
from rebuild_punctuator import OWN_HOLDOUT, OWN_PROSE, write_prose

from judou.builtin import PUNCTUATOR, SEGMENTER, builtin_folder, gold_folder
from judou.data.corpora import Corpus, find_corpora
from judou.data.formats.reading import read_file
from judou.data.manifest import CorpusFile, Holdout, Manifest
from judou.data.sentences import TextSet, load_sets, save_sets
from judou.data.splits import holdout_share
from judou.models import MODELS
from judou.pipeline.bundling import seal_with_profile
from judou.runtime.manifest import read_manifest, read_spec
from judou.workspace.setting_up import STARTER
from judou.yaml_files import parse_yaml


def segmenter_corpora(_: Path) -> Iterator[Corpus]:
    yield from find_corpora(STARTER, "segment")
    gold = Corpus("segment", gold_folder(), Manifest.read(gold_folder()))
    yield Corpus("segment", Path("starter-varied"), gold.manifest, {file.name: each for file, each in gold.files})


def punctuator_corpora(folder: Path) -> Iterator[Corpus]:
    yield from find_corpora(STARTER, "punctuate")
    for own in OWN_PROSE:
        yield prose_corpus(own.name, own, OWN_HOLDOUT)
    for name in parse_yaml(HERE / "sources.yaml")["prose"]:
        with TemporaryDirectory() as scratch:
            yield prose_corpus(name, write_prose(folder, name, Path(scratch)))


def prose_corpus(name: str, path: Path, holdout: Holdout | None = None) -> Corpus:
    sentences = read_file(path, "punctuate", "text")[1]
    share, file = holdout_share(len(sentences)), CorpusFile(name="text.txt", split="train", format="text")
    manifest = Manifest(files=[file], holdout=holdout or Holdout(dev=share, test=share))
    return Corpus("punctuate", Path(name), manifest, {file.name: sentences})


def held_out(corpora: Iterator[Corpus]) -> list[TextSet]:
    return [text for corpus in corpora for text in corpus.sets() if text.split in ("dev", "test")]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    for reference, corpora in ((SEGMENTER, segmenter_corpora), (PUNCTUATOR, punctuator_corpora)):
        model = next(each for each in MODELS.values() if each.builtin == reference)
        if not (sets := arguments.work / "builtin" / model.task.name).exists():
            save_sets(held_out(corpora(arguments.folder)), sets)
        bundle = builtin_folder(reference)
        manifest = read_manifest(bundle)
        seal_with_profile(
            bundle, model, manifest["kind"], read_spec(bundle), manifest["lineage"], load_sets(sets, "dev")
        )


if __name__ == "__main__":
    main()
