"""A bundle is made to be handed to others."""

import json
from dataclasses import astuple

import pytest

from judou.data.sentences import TextSet
from judou.evaluation.known_words import load_known_words, save_known_words
from judou.evaluation.profiles import load_profile
from judou.models import MODEL_NAMES
from judou.models.fast_segmenter.soft_labels import SoftLabels, gold_labels
from judou.models.fast_segmenter.vocabulary import choose_vocabulary
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.runtime.segment.flat.features import keys_of
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.bmes import tags_of_words
from judou.text.codes import codes_of
from judou.text.scripts import SCRIPTS


def test_no_registered_model_names_a_file_or_a_path(trained):
    workspace, _ = trained
    files = [path for path in workspace.state.glob("artifacts/*/artifacts/model/**/*") if path.is_file()]
    assert sum(path.name == "bundle.json" for path in files) == 4
    private = [str(workspace.root.parent), str(pytest.__path__[0]).partition("/.venv")[0], "text.txt", "talk.txt"]
    tags = [Registry(Tracking(workspace.tracking_uri)).champion(name).tags for name in MODEL_NAMES]
    assert not [each for each in private if each in json.dumps(tags)]
    assert not [(path.name, each) for path in files for each in private if each.encode() in path.read_bytes()]


@pytest.mark.parametrize("stage", ["segment/export", "fast/distill", "fast_punctuate/train_fast_punctuator"])
def test_a_bundle_has_its_lineage_and_a_card_that_says_what_it_holds(trained, stage):
    bundle = trained[1][stage] / "bundle"
    stages = {each["stage"]: each for each in json.loads((bundle / "bundle.json").read_text())["lineage"]["stages"]}
    assert list(stages["fetch"]["settings"]) == ["data_sha256"]
    assert "punctuate" in stage or stages["finetune_mrt"]["settings"]["mrt"]["lambda"] == 0.1
    assert all(stage["run_id"] and stage["code"] for stage in stages.values())
    card = (bundle / "README.md").read_text()
    assert "model-written and model-labelled" in card
    assert {path.name for path in bundle.iterdir() if f"`{path.name}`" not in card} <= {"model.onnx", "README.md"}


def test_the_known_words_hold_no_number_no_address_and_no_rare_long_word(tmp_path):
    private = ["13800001111", "７", "一三八〇〇", "lan@example.org", "example.org/a"]
    lines = [[str(n), "图书馆", *private, *["林小禾"] * 3 * (n < 4)] for n in range(5)] + [["青川县", "雨伞"]] * 9
    save_known_words(
        [TextSet("c", "train", sentences=[SegmentedSentence(words, [], "f", 1) for words in lines])], tmp_path
    )
    assert set(filter(load_known_words(tmp_path), {word for words in lines for word in words})) == {"图书馆", "雨伞"}


def test_the_fast_segmenter_lists_no_rare_long_word_and_no_number_of_the_text():
    lines = [[opening, "图书馆", "一三八"] for opening in "天地人山水"] + [[each, "林小禾"] for each in "天地人山"] * 3
    text = TextSet("c", "train", sentences=[SegmentedSentence(words, tags_of_words(words), "f", 1) for words in lines])
    vocabulary = choose_vocabulary([SoftLabels.of(gold_labels([text]))], {}, 1000)
    assert (vocabulary.words >> 8).tolist() == [keys_of(vocabulary.alphabet[codes_of("图书馆")], 3)[0]]


@pytest.mark.parametrize("branch", ["segment", "fast", "punctuate", "fast_punctuate"])
def test_a_bundle_has_a_profile_of_numbers_alone(trained_bundles, branch):
    [(name, figures)] = load_profile(trained_bundles[branch]).items()
    assert set(name.split(" + ")) <= {"starter-life", "starter-news", "starter-prose"}
    *numbers, scripts = astuple(figures)
    assert all(isinstance(each, int | float) for each in numbers) and tuple(scripts) == SCRIPTS
    assert figures.words > 1000 and 0 < figures.confidence <= 100 and sum(scripts.values()) == pytest.approx(100, 0.01)
