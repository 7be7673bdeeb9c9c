from random import Random

import numpy as np
import pytest

import tiny
from judou import JudouError
from judou.data.sentences import TextSet
from judou.evaluation.counts import mean_f1
from judou.models.fast_segmenter.export import check_student, export_student
from judou.models.fast_segmenter.soft_labels import SoftLabels, gold_labels, teachers_log_odds, texts_to_label
from judou.models.fast_segmenter.training import train_student
from judou.runtime.bundle import onnx_student, tagger_parts
from judou.runtime.segment.crf_decoder import CrfDecoder
from judou.runtime.segment.fast_decoder import FastDecoder
from judou.runtime.segment.segmenter import Segmenter
from judou.settings.resolving import resolve_settings
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.bmes import CLOSING
from judou.text.gaps import find_gaps

TRAIN, DEV = tiny.starter("segment", "train"), tiny.starter("segment", "dev")


def fit_student(folder, gold, labelled, *more):
    fit = resolve_settings({}, "quick", ["student.epochs=6", *more]).student
    lessons = (SoftLabels.of(gold_labels(sets)) for sets in (gold, labelled))
    return train_student(*lessons, DEV, "starter", fit, tiny.train_context(folder))


@pytest.mark.parametrize(("order", "layers"), [(1, 1), (2, 3), (3, 2), (4, 2)])
def test_the_integer_graph_scores_as_torch_does(tmp_path, order, layers):
    student, state = fit_student(tmp_path, TRAIN, [], f"student.order={order}", f"student.layers={layers}")
    sample = student.ngrams.rows(student.ngrams.letters(SoftLabels.of(gold_labels(TRAIN)).codes, 9))
    export_student(student, sample, tmp_path / "model.onnx")
    assert check_student(student, sample, tmp_path / "model.onnx") < 0.01
    exported = Segmenter(FastDecoder(student.spec, student.ngrams, onnx_student(tmp_path / "model.onnx")))
    assert state.best_score > 70
    assert mean_f1(exported, DEV) == pytest.approx(state.best_score, abs=0.6)
    student.output.weight.data *= -1
    with pytest.raises(JudouError, match="differs from torch"):
        check_student(student, sample, tmp_path / "model.onnx")


def test_labelled_text_teaches_what_gold_lacks(tmp_path):
    little = [text.head(500) for text in TRAIN]
    alone, taught = (
        fit_student(tmp_path / str(len(labelled)), little, labelled)[1].best_score for labelled in ([], TRAIN)
    )
    assert taught > alone + 10


def test_the_teachers_labels_are_its_marginals(bundles):
    teacher, text = CrfDecoder(*tagger_parts(bundles["segment"])), "我们坐12路车去学校。"
    marginals = teacher.read(find_gaps(text), "house").lattice.marginals()[:, CLOSING].sum(1)
    log_odds = teachers_log_odds(teacher, text)
    assert np.isfinite(log_odds).all()
    np.testing.assert_allclose(1 / (1 + np.exp(-log_odds.astype(float))), marginals, atol=1e-3)


def test_raw_text_is_labelled_once_without_its_spaces_and_within_the_budget():
    lines = [["今天", "下雨"], ["今", "天下雨"], ["明天", "放晴"], ["长" * 1200]]
    raw = [TextSet("raw", "raw", sentences=[SegmentedSentence(words, [], "f", 1) for words in lines])]
    assert texts_to_label(raw, None, Random(0)) == ["今天下雨", "明天放晴", "长" * 500, "长" * 200]
    assert len(texts_to_label(raw, 1, Random(0))) == 1
    assert texts_to_label(raw, 0, Random(0)) == []
