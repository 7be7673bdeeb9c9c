"""What both punctuators learn beside the marks, and the fast one's export."""

from itertools import product
from random import Random

import numpy as np
import pytest
import torch

import tiny
from judou.data.sentences import TextSet
from judou.evaluation.calibration import calibration_error, platt_scaling
from judou.evaluation.counts import case_counts, f1_of
from judou.models.fast_punctuator.export import STATE_SIZE, onnx_graph
from judou.models.fast_punctuator.network import Reader
from judou.models.fast_punctuator.training import train_fast_punctuator
from judou.models.punctuation.loss import case_loss
from judou.models.punctuation.prose import Prose
from judou.models.punctuator.training import train_punctuator
from judou.runtime.punctuate.punctuator import Punctuator
from judou.runtime.punctuate.recurrent import LOOKAHEAD, RecurrentNetwork, pair_rows
from judou.runtime.spec import Spec
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.text.casing import LOWER_OR_TITLE, OTHER, UNKNOWN

PRIVATE = ["0912345678", "an@nha.vn", "www.abc.de", "XyzAbc"]


def prose(split, count, typed=str):
    """A comma comes before each `nhưng`, which takes a look ahead."""
    random, plain, sentences = Random(split), ["tôi", "đi", "mua", "sách", "nhưng", "Lan", "XE", "nHà"], []
    for number in range(count):
        words = ["Tôi", *random.choices(plain, k=random.randint(3, 8)), "rồi"]
        words[1:1] = [*PRIVATE[:3], *PRIVATE[3:] * (number < 4)] if number < 8 and split == "train" else []
        labels = [*("COMMA" if after == "nhưng" else "O" for after in words[1:]), "PERIOD"]
        sentences.append(PunctuatedSentence(list(map(typed, words)), labels, "f", 1))
    return TextSet(typed.__name__, split, sentences=sentences)


@pytest.fixture(scope="module")
def fast(encoders, tmp_path_factory):
    fit = tiny.settings(
        encoders("bert"), "fast_punctuator.epochs=4", "fast_punctuator.batch_tokens=200"
    ).fast_punctuator
    corpora = [Prose.of(prose("train", 300)), Prose.of(prose("train", 300, str.lower))]
    return train_fast_punctuator(corpora, [prose("dev", 40)], fit, tiny.train_context(tmp_path_factory.mktemp("fast")))


@pytest.mark.parametrize("kind", ["fast", "large"])
def test_case_is_learnt_from_cased_prose_and_not_spoilt_by_the_rest(fast, encoders, tmp_path, kind):
    model = Punctuator(fast.spec, fast.tokenizer, RecurrentNetwork(fast.spec, fast.graph, fast.pairs))
    if kind == "large":
        changes = ["head_learning_rate=0.02", "batch_tokens=64", "window=16"]
        fit = tiny.settings(encoders("bert"), *(f"punctuator.{each}" for each in changes)).punctuator
        text = [prose("train", 300), prose("train", 300, str.lower)]
        model = train_punctuator(text, [prose("dev", 40)], fit, tiny.train_context(tmp_path))[0].as_model()
    assert model.spell(["tôi", "lan", "xe", "nhà", "đi"]) == ["tôi", "Lan", "XE", "nHà", "đi"]
    assert [f1_of(each) for each in case_counts(model, [prose("dev", 40), prose("dev", 40, str.lower)]).values()] == [
        100
    ]
    assert model._spec.calibration != [1, 0]
    if kind == "fast":
        assert model.restore("tôi đi nhưng lan mua xe rồi", capitalize=True) == "Tôi đi, nhưng Lan mua XE rồi."


def test_an_interrupted_fast_training_ends_with_the_same_weights(encoders, tmp_path):
    fit = tiny.settings(encoders("bert"), "fast_punctuator.epochs=2").fast_punctuator

    def graph(folder, observe=lambda *_: None):
        context = tiny.train_context(tmp_path / folder, observe)
        return train_fast_punctuator([Prose.of(prose("train", 300))], [prose("dev", 5)], fit, context).graph

    def interrupt(step, steps, metrics):
        if step == steps:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph("broken", interrupt)
    assert graph("broken") == graph("whole")


@pytest.mark.parametrize("end_on", ["[]", "[str]"])
def test_dev_may_choose_an_earlier_checkpoint_unless_there_is_a_corpus_to_end_on(encoders, tmp_path, end_on):
    changes = ("evaluations=2", "epochs=2", "batch_tokens=2000", f"end_on={end_on}")
    fit = tiny.settings(encoders("bert"), *(f"fast_punctuator.{each}" for each in changes)).fast_punctuator
    dev = prose("dev", 40)
    unlearnable = dev.with_sentences(each.with_gold([*["O"] * (each.size - 2), "COLON", "O"]) for each in dev.sentences)
    state = train_fast_punctuator(
        [Prose.of(prose("train", 300))], [unlearnable], fit, tiny.train_context(tmp_path)
    ).state
    assert (state.best_step == state.step) == (end_on != "[]")


def test_the_fast_bundle_has_no_number_no_address_and_no_rare_word(fast):
    held = f"{fast.tokenizer.to_str()} {fast.spec}".lower()
    assert "nhưng" in held and not any(word.lower() in held for word in PRIVATE[:3])
    assert "xyzabc" not in str(fast.spec).lower()


def test_the_fast_punctuator_reads_an_eth_as_the_letter_that_it_looks_like(fast):
    assert fast.tokenizer.encode("ði").tokens == ["đi"]


def test_the_exported_graph_follows_torch_and_looks_no_further_ahead():
    torch.manual_seed(0)
    reader, random = Reader(20, 1).eval(), np.random.default_rng(0)
    spec, pairs = Spec("punctuate", 1, 2, 0, 1000, state_size=STATE_SIZE), np.uint32([3 << 16 | 4])
    network, ids = RecurrentNetwork(spec, onnx_graph(reader), pairs), random.integers(20, size=60)
    scores = network.advance(ids, None)[0][LOOKAHEAD:]
    wanted = reader(torch.from_numpy(ids[1:, None]), torch.from_numpy(pair_rows(pairs, ids)[:, None]))[:, 0]
    np.testing.assert_allclose(scores, wanted.detach(), atol=0.05)
    ids[41:] = (ids[41:] + 1) % 20  # the words from 40 on
    assert np.array_equal(network.advance(ids, None)[0][LOOKAHEAD:][: 40 - LOOKAHEAD], scores[: 40 - LOOKAHEAD])


def test_a_first_words_capital_agrees_with_two_cases():
    scores = torch.tensor([[0.2, 0.3, 0.5]]).log().repeat(3, 1)
    loss = case_loss(scores, torch.tensor([LOWER_OR_TITLE, OTHER, UNKNOWN]))
    assert loss.item() == pytest.approx(-2 * np.log(0.5) / 3)


def test_calibration_undoes_overconfidence():
    answers = [
        (1 / (1 + np.exp(-2 * odds - 1)), rank < 100 / (1 + np.exp(-odds)))
        for odds, rank in product((-1, 0, 1, 2), range(100))
    ]
    assert calibration_error(answers) > 10
    assert platt_scaling(answers) == pytest.approx([0.5, -0.5], abs=0.06)
