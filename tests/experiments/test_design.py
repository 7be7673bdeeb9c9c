"""Which cells a file names, and which data each gets."""

import pytest

from judou.data.corpora import find_corpora
from judou.data.dvc_store import files_of_task, list_files, object_store, recorded_version
from judou.data.past_versions import past_corpora
from judou.experiments.experiment_file import Experiment
from judou.experiments.selection import Part, select

CROSSED = """\
seeds: [7, 8]
settings: {mrt: {alpha: 1, epochs: 3}}
grid: {noise.rate: [0, 0.1]}
variants:
  plain:
  sharp: {mrt: {alpha: 2}, seeds: [7]}
  sharper: {mrt.alpha: 3, seeds: [7], baseline: sharp}
frozen: [sharp, plain noise.rate=0]
"""


@pytest.mark.parametrize("saved", [str.encode, lambda text: ("\ufeff\n" + text.replace("\n", "\r\n\r\n")).encode()])
def test_variants_cross_the_grid_and_meet_their_baseline_at_the_same_point(tmp_path, saved):
    (file := tmp_path / "crossed.yaml").write_bytes(saved(CROSSED))
    cells = (design := Experiment.read(file)).cells()
    assert [(cell.variant, cell.seed, cell.baseline, cell.settings["mrt.alpha"]) for cell in cells] == [
        ("plain noise.rate=0", 7, "plain noise.rate=0", 1),
        ("sharp noise.rate=0", 7, "plain noise.rate=0", 2),
        ("sharper noise.rate=0", 7, "sharp noise.rate=0", 3),
        ("plain noise.rate=0.1", 7, "plain noise.rate=0.1", 1),
        ("sharp noise.rate=0.1", 7, "plain noise.rate=0.1", 2),
        ("sharper noise.rate=0.1", 7, "sharp noise.rate=0.1", 3),
        ("plain noise.rate=0", 8, "plain noise.rate=0", 1),
        ("plain noise.rate=0.1", 8, "plain noise.rate=0.1", 1),
    ]
    assert cells[4].settings == {"mrt.alpha": 2, "mrt.epochs": 3, "noise.rate": 0.1}
    assert design.frozen_cells(cells) == [cells[index] for index in (0, 1, 4, 6)]


def test_a_grid_alone_is_compared_with_its_first_point():
    cells = Experiment(name="g", grid={"mrt.alpha": [1, 2], "mrt.lambda": [0, 3]}).cells()
    assert len(cells) == 4 and {cell.baseline for cell in cells} == {"mrt.alpha=1 mrt.lambda=0"}


def selected(workspace, task, selection):
    store = object_store(workspace.root)
    with past_corpora(store, select(store, recorded_version(workspace.root), task, selection), task) as corpora:
        return {text.name: text for corpus in corpora for text in corpus.sets()}


def contents(sentences):
    return [sentence[:2] for sentence in sentences]


def test_whole_corpora_keep_their_files_and_so_their_cached_stages(workspace):
    store, version = object_store(workspace.root), recorded_version(workspace.root)
    everything = files_of_task(list_files(store, version), "segment")
    names = dict.fromkeys((path.split("/")[1] for path in everything), "all")
    assert list_files(store, select(store, version, "segment", names)) == everything
    assert recorded_version(workspace.root) == version


@pytest.mark.parametrize(("task", "name"), [("segment", "starter-news"), ("punctuate", "starter-prose")])
def test_a_part_is_the_start_of_its_split(workspace, task, name):
    whole, part = (selected(workspace, task, {name: each}) for each in ("all", Part(train=900, dev="all")))
    assert part.keys() == {f"{name}/train", f"{name}/dev"} and 900 <= part[f"{name}/train"].size < 1000
    assert contents(part[f"{name}/train"].sentences) == contents(whole[f"{name}/train"].head(900).sentences)
    assert contents(part[f"{name}/dev"].sentences) == contents(whole[f"{name}/dev"].sentences)


def test_a_cut_goes_in_file_order_and_its_raw_part_has_no_labels(workspace):
    ((_, sentences),) = find_corpora(workspace.data, "segment")[1].files
    sets = selected(workspace, "segment", {"starter-news": Part(cut={"raw": 50, "dev": 15, "test": 35})})
    raw, dev, test = (sets[f"starter-news/{split}"].sentences for split in ("raw", "dev", "test"))
    assert (len(sentences), len(raw), len(dev)) == (512, 256, 77)
    assert [sentence.words for sentence in raw] == [["".join(sentence.words)] for sentence in sentences[:256]]
    assert contents(dev + test) == contents(sentences[256:])
