"""All that release 0.1.0 stored opens whole, and its models give the same answers."""

import json

import pytest
from ruamel.yaml import YAML

import judou
from judou.data.corpora import find_corpora
from judou.data.dvc_store import hash_of, list_files, recorded_version
from judou.experiments.experiment_file import Experiment
from judou.experiments.outcomes import Outcome
from judou.experiments.sheet import read_rows
from judou.pipeline.run_spec import RunSpec
from judou.settings.resolving import flatten

NAMES = ("segmenter", "segmenter-fast", "punctuator")


def assert_same_answers(model, expected):
    for text, answer in expected.items():
        if isinstance(answer, str):
            assert model.restore(text, capitalize=True) == answer
        else:
            tokens = model.tokenize(text)
            assert [[token.text, token.start, token.end] for token in tokens] == [each[:3] for each in answer]
            # Another CPU rounds int8 activations otherwise.
            assert [token.confidence for token in tokens] == pytest.approx([each[3] for each in answer], abs=0.02)


@pytest.mark.parametrize("name", NAMES)
def test_a_bundle_gives_the_same_answers(released_folder, answers, name):
    assert_same_answers(judou.load(released_folder / "bundles" / name), answers[name])


@pytest.mark.parametrize("name", NAMES)
def test_an_exported_champion_gives_the_same_answers_and_names_no_file(released, answers, cli, tmp_path, name):
    assert cli("models", "export", f"models:/{name}@champion", tmp_path / "out").status == 0
    assert_same_answers(judou.load(tmp_path / "out"), answers[name])
    content = b"".join(path.read_bytes() for path in (tmp_path / "out").iterdir())
    assert not [each for each in (b"/tmp/judou", b"encoders/", b"words.txt", b"prose.txt") if each in content]
    assert not (tmp_path / "out/known_words.npy").exists()


def test_a_bundle_is_scored_with_its_known_words_and_without(released, released_folder, cli, tmp_path):
    bundle = released_folder / "bundles/segmenter-fast"
    assert cli("models", "export", bundle, tmp_path / "out").status == 0
    command = ["evaluate", "data/segment/science/gbk.txt", "--encoding=gbk", "--json", "--model"]
    stored, exported = (json.loads(cli(*command, each).out) for each in (bundle, tmp_path / "out"))
    assert stored["recall_oov"] < stored["recall_iv"] and stored["f1"] == exported["f1"]


def test_every_setting_keeps_its_value(released):
    stored = YAML().load(released.settings_file)
    gone = {"format_version", "mrt.search", "student.order", "student.embedding", "student.width", "student.layers"}
    kept = {key: value for key, value in stored.items() if key not in gone}
    now = flatten(released.settings().model_dump())
    assert {key: now[key] for key in kept} == kept


def test_every_corpus_has_the_same_sets(released, answers, cli):
    corpora = [corpus for task in ("segment", "punctuate") for corpus in find_corpora(released.data, task)]
    assert {t.name: [len(t.sentences), t.size] for corpus in corpora for t in corpus.sets()} == answers["sets"]
    assert cli("data", "validate").status == 0


def test_the_registry_has_the_same_versions_and_history(released, answers, cli):
    assert json.loads(cli("models", "list", "--json").out) == answers["versions"]
    history = {name: json.loads(cli("models", "history", name, "--json").out) for name in NAMES}
    assert {name: [m for m in history[name] if m["action"] != "reject"] for name in NAMES} == answers["history"]
    assert [m["version"] for m in history["punctuator"] if m["action"] == "reject"] == [2]


def test_the_pointer_names_the_data_and_the_settings(released):
    pointer = RunSpec.read("remote/judou/pointer.json")
    assert (pointer.data_hash, pointer.settings) == (recorded_version(released.root), released.settings())
    assert "segment/news/tagged.txt" in list_files("remote", pointer.data_hash)


def test_the_experiment_and_its_outcome_open(released):
    assert [cell.variant for cell in Experiment.read(released.root / "heads.yaml").cells()] == ["bilstm"]
    (outcome,) = map(Outcome.read, released.state.glob("experiments/*.json"))
    rows = [row for row in read_rows(released.root / "results.csv") if row["variant"] == "bilstm"]
    assert {f"{row['corpus']}/{row['split']}": row["f1"] for row in rows} == {
        name: f"{outcome.scores[name]['f1']:.3f}" for name in outcome.counts
    }


def test_the_versions_of_the_data_from_before_the_upgrade_can_be_restored(released, cli):
    history = json.loads(cli("data", "history", "--json").out)
    earlier = next(each["version"] for each in history if "added segment/science" in each["changes"])
    assert cli("data", "restore", earlier[:8]).status == 0
    assert hash_of(released.data) == earlier and not (released.data / "segment/posts").exists()
