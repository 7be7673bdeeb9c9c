"""Word-aware masks, the risk and its loss: the segmentation paper's Tables 1 and 2, and brute force."""

from itertools import product
from random import Random

import numpy as np
import pytest
import torch

import tiny
from judou.data.sentences import TextSet
from judou.models.segmenter.mrt.loss import mrt_loss, regularised_risk, risks_of
from judou.models.segmenter.mrt.masks import all_masks, legal_masks, risk
from judou.models.segmenter.mrt.predictor import Predictor
from judou.models.segmenter.mrt.spans import ScoredSentence, choose_chunks
from judou.models.segmenter.training import framer, new_segmenter
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.bmes import S, tags_of_words
from judou.training.encoders import load_pretrained


def segmentations(text):
    for cuts in product(["", " "], repeat=len(text) - 1):
        yield "".join(a + b for a, b in zip(text, [*cuts, ""], strict=True)).split()


def test_table_1():
    words = ["小明", "喜欢", "吃", "巧克力", "。"]
    masks = ["".join(words)[start:stop] for start, stop in legal_masks(tags_of_words(words), mask_count=2)]
    assert masks == ["小明", "喜欢", "吃", "巧克", "克力", "。"]


def test_table_2_the_plain_risk_prefers_the_worse_model_and_the_regulariser_mends_that():
    risks = torch.tensor([-1.0, 0.0])
    good, bad = torch.tensor([0.81, 0.09]).log(), torch.tensor([0.099, 0.001]).log()
    assert regularised_risk(good, risks, alpha=1, lambda_=0).item() == pytest.approx(-0.90)
    assert regularised_risk(bad, risks, alpha=1, lambda_=0).item() == pytest.approx(-0.99)
    assert regularised_risk(good, risks, alpha=1, lambda_=0.2).item() == pytest.approx(-0.90 - 0.2 * 0.9)
    assert regularised_risk(bad, risks, alpha=1, lambda_=0.2).item() == pytest.approx(-0.99 - 0.2 * 0.1)


def test_the_loss_survives_probabilities_that_underflow():
    log_p = torch.tensor([-900.0, -902.0], requires_grad=True)
    loss = regularised_risk(log_p, torch.tensor([0.0, 1.0]), alpha=0.5, lambda_=0.1)
    loss.backward()
    assert loss.item() == pytest.approx(1 / (1 + np.e))
    assert log_p.grad[0] < 0 < log_p.grad[1]


@pytest.mark.parametrize("mask_count", [1, 2, 3])
def test_all_masks_are_those_that_some_segmentation_allows(mask_count):
    allowed = {mask for words in segmentations("abcde") for mask in legal_masks(tags_of_words(words), mask_count)}
    assert sorted(all_masks(5, mask_count)) == sorted(allowed)


def test_the_risk_is_the_mean_expected_distance_over_the_legal_masks(encoders):
    pretrained = load_pretrained(tiny.settings(encoders("bert")).predictor, "segment", masked_lm=True)
    model, tokenizer, spec = pretrained.model.eval(), pretrained.tokenizer, pretrained.spec
    model.get_input_embeddings().weight.data *= 50  # a random model's predictions are too flat to tell masks apart
    table, text = model.get_input_embeddings().weight.detach(), "我们在图书馆"

    def distance(start, stop):
        true = [tokenizer.token_to_id(character) for character in text]
        ids = [spec.start_id, *true[:start], *[pretrained.mask_id] * (stop - start), *true[stop:], spec.end_id]
        probabilities = model(torch.tensor([ids])).logits[0, 1:].softmax(1).detach()
        each = [
            probabilities[i] @ (1 - torch.cosine_similarity(table, table[true[i]][None])) for i in range(start, stop)
        ]
        return np.mean(each)

    predictor = Predictor(model, tokenizer, spec, pretrained.mask_id)
    errors = predictor.span_errors(text, 2, predictor.unit_embeddings())
    expected = np.mean([distance(0, 2), distance(2, 3), distance(3, 5), distance(4, 6)])
    assert np.nanstd(errors) > 0.01
    assert risk(tags_of_words(["我们", "在", "图书馆"]), errors) == pytest.approx(expected, abs=1e-5)


def log_probabilities(tagger, frame, candidates):
    emissions, _ = tagger.emissions([frame] * len(candidates))
    return tagger.crf(emissions, torch.tensor(list(map(tags_of_words, candidates))), reduction="none").detach()


@pytest.mark.parametrize(("alone", "together"), [(0.9, 0.1), (0.1, 0.9)])
def test_a_step_moves_probability_to_the_candidate_of_lower_risk(encoders, alone, together):
    both = "mrt.candidates=50"  # so many that both get sampled
    settings = tiny.settings(encoders("bert"), both, "mrt.nll_weight=0")
    torch.manual_seed(0)
    tagger = new_segmenter(settings.segmenter, ["a"]).eval()
    sentence = ScoredSentence("明天", "a", [S, S], np.array([[alone, together], [alone, np.nan]], np.float32))
    frame, safer = framer(tagger)("明天", "a"), [["明天"] if together < alone else ["明", "天"]]
    before = log_probabilities(tagger, frame, safer).exp()
    mrt_loss(tagger, [frame], [sentence], settings.mrt).backward()
    torch.optim.SGD(tagger.parameters(), lr=0.05).step()
    assert log_probabilities(tagger, frame, safer).exp() > before + 0.01


@pytest.mark.parametrize(("kind", "nll_weight"), [("predictor", 0), ("predictor", 0.5), ("none", 1)])
def test_a_padded_batch_has_the_loss_of_equation_5_over_all_segmentations(encoders, kind, nll_weight):
    all_candidates = "mrt.candidates=2000"  # so many that each of the 16 gets sampled
    settings = tiny.settings(encoders("bert"), all_candidates, f"mrt.risk={kind}", f"mrt.nll_weight={nll_weight}")
    torch.manual_seed(0)
    tagger, random = new_segmenter(settings.segmenter, ["a"]).eval(), np.random.default_rng(0)
    labels = {"".join(words): words for words in (["我们", "在", "一起"], ["下雨", "了"], ["好"])}
    batch = [ScoredSentence(t, "a", tags_of_words(labels[t]), random.random((len(t), 2), np.float32)) for t in labels]
    frames = [framer(tagger)(sentence.text, "a") for sentence in batch]
    losses, nll = [], 0
    for sentence, frame in zip(batch, frames, strict=True):
        candidates = list(segmentations(sentence.text))
        powers = log_probabilities(tagger, frame, candidates).exp().numpy() ** 0.5
        risks = [risk(tags_of_words(words), sentence.errors) for words in candidates]
        losses.append((kind != "none") * powers @ risks / powers.sum() - 0.1 * powers.sum())
        nll -= log_probabilities(tagger, frame, [labels[sentence.text]]).item() / len("".join(labels))
    loss = mrt_loss(tagger, frames, batch, settings.mrt)
    assert loss.item() == pytest.approx(np.mean(losses) + nll_weight * nll, abs=1e-5)


def test_shuffled_risks_are_the_same_numbers_on_other_candidates():
    random, paths = np.random.default_rng(0), [tags_of_words(words) for words in segmentations("abcde")]
    errors = random.random((5, 2), np.float32)
    true, shuffled = (risks_of(paths, errors, kind, random) for kind in ("predictor", "shuffled"))
    assert shuffled != true and sorted(shuffled) == sorted(true)


def test_whole_short_sentences_are_scored_before_pieces_of_long_ones():
    lines = ["他 昨天 从 北京 坐 火车 回来 了", "好", "外面 下雨 了", "外面 下雨 了"]
    text = TextSet("c", "train", "a", sentences=[SegmentedSentence(line.split(), [], "f", 1) for line in lines])
    pieces = [piece.text for piece in choose_chunks([text], None, 6, Random(0))]
    assert (pieces[0], set(pieces[1:3]), pieces[3:]) == ("外面下雨了", {"他昨天从北京", "坐火车回来了"}, ["好"])
