from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou.data.sentences import TextSet
from judou.evaluation.calibration import answers_on, calibration_error
from judou.evaluation.results import results_on
from judou.evaluation.scoring import predict, score
from judou.runtime.punctuate.punctuator import Mark
from judou.tasks.punctuate.metrics import mark_scores
from judou.tasks.punctuate.protocols import predict_at_gold_cuts
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.metrics import word_scores
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.marks import LABELS

TEXT = "abcdefghijkl"
CUTS = st.sets(st.integers(1, len(TEXT) - 1)).map(
    lambda cuts: [TEXT[a:b] for a, b in pairwise([0, *sorted(cuts), None])]
)


def spans(words):
    return set(pairwise(accumulate(map(len, words), initial=0)))


@given(CUTS, CUTS)
def test_word_scores_count_exact_spans(gold, predicted):
    right = len(spans(gold) & spans(predicted))
    scores = word_scores([gold], [predicted], is_known=lambda word: len(word) == 1)
    assert scores["precision"] == pytest.approx(100 * right / len(predicted))
    assert scores["recall"] == pytest.approx(100 * right / len(gold))
    assert scores["f1"] == pytest.approx(200 * right / (len(gold) + len(predicted)))


def test_recall_in_and_out_of_vocabulary():
    scores = word_scores(
        [["我", "买", "了", "榴莲", "山竹"]], [["我", "买了", "榴莲", "山", "竹"]], {"我", "买", "了"}.__contains__
    )
    assert (scores["recall_iv"], scores["recall_oov"]) == pytest.approx((100 / 3, 50))


@given(st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(LABELS)), min_size=1, max_size=30))
def test_mark_scores_count_each_position_alone(pairs):
    gold, predicted = zip(*pairs, strict=True)
    scores = mark_scores(gold, predicted)
    for prefix, marks in [("", LABELS[1:]), *((f"{label.lower()}_", [label]) for label in LABELS[1:])]:
        right = sum(a == b and a in marks for a, b in pairs)
        total = sum(label in marks for label in gold + predicted)
        assert scores.get(f"{prefix}f1", 0) == pytest.approx(200 * right / max(total, 1))


def test_unbroken_text_gives_away_no_sentence_end_and_the_papers_protocol_does():
    class MarksOnlyTheEnd:
        criterion, criteria = "", ()

        def label(self, words):
            return [*[Mark("O", "", 1)] * (len(words) - 1), Mark("PERIOD", ".", 1)]

    text = TextSet("c", "test", sentences=[PunctuatedSentence(["a"] * 50, [*["O"] * 49, "PERIOD"], "f", 1)] * 10)
    assert score(text, predict(MarksOnlyTheEnd(), text))["recall"] == pytest.approx(10)
    assert score(text, predict_at_gold_cuts(MarksOnlyTheEnd(), text.sentences))["recall"] == pytest.approx(50)


def test_a_criterion_that_was_not_learnt_is_scored_with_the_default_and_noted(bundles):
    text = TextSet("news", "test", "pku", sentences=[SegmentedSentence(["好", "。"], [], "f", 1)])
    [[result]] = results_on(bundles["segment"], [text])
    assert result.scores["f1"] == 100
    assert result.notes == ["The model has not learnt the criterion pku; news is scored with house."]


def test_calibration_error_weighs_each_bin_by_its_answers():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == pytest.approx(0)
    assert calibration_error([(1, True), (0.9, True), (0.9, False), (0.2, True)]) == pytest.approx(
        100 * (0.8 + 0.8) / 4
    )


def test_a_word_is_right_only_if_both_its_edges_are(fast):
    text = TextSet("c", "dev", sentences=[SegmentedSentence(["天", "地人", "和"], [], "f", 1)])
    assert [right for _, right in answers_on(fast.with_words(["天地", "人", "和"], force=True), text)] == [
        False,
        False,
        True,
    ]
