from judou.data.sentences import TextSet
from judou.evaluation.mistakes import Mistakes
from judou.evaluation.records import Mistake
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.sentence import SegmentedSentence


def mistakes_in(sentences, predicted):
    mistakes = Mistakes()
    mistakes.add(TextSet("a", "dev", sentences=sentences), predicted)
    return mistakes


def test_a_wrong_cut_is_counted_between_the_boundaries_that_both_have():
    gold = [
        SegmentedSentence(words.split(), [], "f", n) for n, words in enumerate(["他 研究 生命 。", "好人 研究 生命"], 1)
    ]
    first, second = mistakes_in(gold, [["他", "研究生", "命", "。"], ["好", "人", "研究生", "命"]]).commonest()
    assert first == Mistake(2, "f, line 1", "他", ["研究", "生命"], ["研究生", "命"], "。")
    assert (second.count, second.gold, second.predicted) == (1, ["好人"], ["好", "人"])


def test_the_confusion_matrix_has_gold_in_its_rows():
    gold = PunctuatedSentence(["ừ", "đi", "nhé"], ["COMMA", "O", "PERIOD"], "f", 1)
    mistakes = mistakes_in([gold], [["O", "O", "COMMA"]])
    assert [row[:3] for row in mistakes.confusion()[:3]] == [[1, 0, 0], [1, 0, 0], [0, 1, 0]]
    assert [(each.gold, each.predicted) for each in mistakes.commonest()] == [(["ừ,"], ["ừ"]), (["nhé."], ["nhé,"])]
