"""The gate, promotion and rollback, on a real registry. The fast segmenter stands in for a better model."""

import json
import shutil
from dataclasses import replace
from functools import partial
from uuid import uuid4
from zlib import crc32

import pytest

import judou
from judou.data.corpora import find_corpora
from judou.data.dvc_store import object_store
from judou.pipeline.recipe import same_recipe
from judou.registry.comparison import against_champion
from judou.registry.gate import Gate
from judou.registry.match import GateInputs
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.tasks import TASKS

NAME = "segmenter"


@pytest.fixture
def registry(trained_copy):
    return Registry(Tracking(trained_copy.tracking_uri))


@pytest.fixture
def add_version(trained_copy, registry):
    def add(recipe, weights=None):
        fast, run = registry.champion("segmenter-fast"), Tracking(trained_copy.tracking_uri).start("added")
        tags = {name: value for name, value in fast.tags.items() if name not in ("gate", "verdict")}
        tags["settings"] = json.dumps(json.loads(tags["settings"]) | {"seed": crc32(recipe.encode()) % 1000})
        with registry.model(fast) as folder:
            return registry.add(NAME, folder, run, tags | {"weights_sha256": weights or uuid4().hex})

    return add


@pytest.fixture
def trial(trained_copy, trained_bundles):
    """The gold of these dev sets is the fast model's own cuts, so it cannot lose."""
    fast = judou.load(trained_bundles["fast"])
    dev = [text for corpus in find_corpora(trained_copy.data, "segment") for text in corpus.sets() if text.decides]
    dev = [
        text.with_sentences(s._replace(words=fast.cut("".join(s.words))) for s in text.sentences[:40]) for text in dev
    ]
    return GateInputs(TASKS["segment"], dev, {}, object_store(trained_copy.root), 60, 0.95, True, lambda other: False)


def decide(registry, number, trial):
    version = registry.find(f"models:/{NAME}/{number}")
    return Gate(registry, version, replace(trial, has_same_recipe=partial(same_recipe, registry, version))).decide()


def test_a_better_version_waits_for_a_person_if_asked_and_a_rolled_back_recipe_stays_out(
    registry, add_version, trial, cli
):
    add_version("better", "these")
    assert "waits for `judou models promote segmenter 2`" in decide(registry, 2, replace(trial, automatic=False)).reason
    assert registry.champion(NAME).number == 1
    assert decide(registry, 2, trial).figures["mean"]["challenger"] == 100
    assert json.loads(registry.champion(NAME).tags["gate"])["figures"]["mean"]["low"] > 0

    assert cli("models", "rollback", NAME).status == 0
    add_version("better")  # as another machine would train it
    add_version("with one more test set", "these")
    assert all("rolled back" in decide(registry, number, trial).reason for number in (2, 3, 4))
    assert registry.champion(NAME).number == 1


def test_a_withdrawn_version_of_a_newer_judou_stops_no_other(registry, add_version):
    ours, newer = add_version("ours"), add_version("newer")
    newer.tags["settings"] = json.dumps({"a_later_setting": 1})
    assert not same_recipe(registry, ours, newer)


def test_the_gate_does_not_undo_a_persons_choice_even_one_made_while_it_scores(
    registry, add_version, trial, cli, monkeypatch
):
    for recipe in "abc":
        add_version(recipe)
    assert decide(registry, 2, trial).passed
    cli("models", "promote", NAME, 1)
    assert "replaced by a person" in decide(registry, 2, trial).reason

    def promote_meanwhile(*arguments):
        cli("models", "promote", NAME, 4)
        return against_champion(*arguments)

    monkeypatch.setattr("judou.registry.match.against_champion", promote_meanwhile)
    assert "not clearly better than version 4" in decide(registry, 3, trial).reason
    assert registry.champion(NAME).number == 4


def test_a_model_of_the_starter_data_never_replaces_a_real_one(registry, add_version, trial):
    registry.delete_tag(registry.champion(NAME), "notice")
    add_version("better")
    assert "starter data" in decide(registry, 2, trial).reason and registry.champion(NAME).number == 1


def test_the_first_model_must_pass_the_floor_too(trained_copy, registry, trial):
    Tracking(trained_copy.tracking_uri).client.delete_registered_model_alias(NAME, "champion")
    assert "is under the floor of 99" in decide(registry, 1, replace(trial, floor=99)).reason
    assert registry.champion(NAME) is None
    assert decide(registry, 1, replace(trial, floor=10)).passed and registry.champion(NAME).number == 1


def test_a_version_that_does_not_load_is_promoted_by_nobody(registry, add_version, trial, cli):
    with registry.bundle(add_version("broken")) as folder:
        (folder / "model.bin").write_bytes(b"rot")
    assert "does not load from the registry" in decide(registry, 2, trial).reason
    assert "is damaged" in cli("models", "promote", NAME, 2).err
    assert registry.champion(NAME).number == 1


def test_dev_text_that_the_champion_was_trained_on_is_found_in_its_own_data(trained_copy, registry, add_version, trial):
    train = next(text for text in find_corpora(trained_copy.data, "segment")[0].sets() if text.split == "train")
    learnt = [sentence for sentence in train.sentences if sentence.size > 12][:30]
    dev = [trial.dev[0].with_sentences(trial.dev[0].sentences + learnt)]
    shutil.rmtree(trained_copy.data)
    add_version("better")
    verdict = decide(registry, 2, replace(trial, dev=dev))
    assert "trained on 30 of 70 sentences" in verdict.reason and verdict.figures["mean"]["challenger"] == 100


def test_two_rollbacks_go_two_steps_back_and_the_history_says_who_and_why(registry, add_version, cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTOR", "lan")
    for key in "abc":
        add_version(key)
    for number in (4, 2):
        assert cli("models", "promote", NAME, number, "--why", "试试 '; --").status == 0
    for number in (4, 1):
        assert f"version {number} is the champion again" in cli("models", "rollback", NAME).err
    assert "no champion before version 1" in cli("models", "rollback", NAME).err
    assert judou.load(f"models:/{NAME}@champion").cut("你好")
    moves = json.loads(cli("models", "history", NAME, "--json").out)
    assert [(m["action"], m["previous"], m["version"], m["who"]) for m in moves] == [
        ("promote", None, 1, "the gate"),
        ("promote", 1, 4, "lan"),
        ("promote", 4, 2, "lan"),
        ("rollback", 2, 4, "lan"),
        ("rollback", 4, 1, "lan"),
    ]
    assert "试试 '; --" in cli("models", "history", NAME).out
    assert "Choose from" in cli("models", "rollback", "x' OR '1").err


def test_the_contract_check_sees_lost_text_and_a_server_that_differs(fast, monkeypatch):
    assert TASKS["segment"].contract_fault(fast, fast.cut_many) == ""
    assert "served model" in TASKS["segment"].contract_fault(fast, lambda texts: [list(text) for text in texts])
    tokenize = fast.tokenize
    monkeypatch.setattr(fast, "tokenize", lambda text: tokenize(text[:128]))
    assert "not its slices" in TASKS["segment"].contract_fault(fast, fast.cut_many)
