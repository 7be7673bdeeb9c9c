from random import Random

from judou.data.sentences import TextSet
from judou.models.segmenter.self_training import new_words, self_labelled, with_joined
from judou.tasks.segment.sentence import SegmentedSentence


def text_of(*lines, criterion="a", split="train"):
    return TextSet("c", split, criterion, sentences=[SegmentedSentence(line.split(), [], "f", 1) for line in lines])


def test_a_new_word_is_common_cohesive_chinese_and_not_cut_in_the_gold_text():
    labelled = text_of(*["林 晚舟 说 ， 很 好 。 5 号"] * 3, *["雾 灯"] * 2, *["他 说 ， 说"] * 2, "林 子")
    assert new_words(labelled, [], 0.7) == {("林", "晚舟"), ("很", "好")}
    assert new_words(labelled, [], 6 / 7 + 0.01) == {("很", "好")}
    assert new_words(labelled, [text_of("很 好"), text_of("林 晚舟", criterion="b")], 0.7) == {("林", "晚舟")}


def test_joining_changes_only_those_pairs():
    joined = with_joined(text_of("林 晚舟 和 林 子", "晚舟 林 晚舟"), {("林", "晚舟")})
    assert [" ".join(sentence.words) for sentence in joined.sentences] == ["林晚舟 和 林 子", "晚舟 林晚舟"]


def test_raw_text_gets_the_models_labels_and_not_its_own_spaces(segmenter):
    raw = text_of("我 们明 天去 图 书馆", criterion="unlearnt", split="raw")
    (labelled,) = self_labelled(segmenter, [raw], None, Random(0))
    assert (labelled.criterion, labelled.sentences[0].words) == ("house", segmenter.cut("我们明天去图书馆"))
