import pytest

import tiny
from judou import JudouError
from judou.data.noise import with_noise
from judou.data.sentences import TextSet
from judou.review.audit import find_suspects
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.sentence import SegmentedSentence

NEWS = next(text for text in tiny.starter("segment", "train") if text.corpus == "starter-news")


def test_noisy_sentences_come_first():
    noisy, count = with_noise(NEWS, 0.1, 1)
    spoilt = {new.line for old, new in zip(NEWS.sentences, noisy.sentences, strict=True) if old != new}
    suspects = find_suspects([noisy])
    assert sum(suspect.given.line in spoilt for suspect in suspects[: count // 2]) >= 0.9 * (count // 2)
    assert all("".join(each.given.words) == "".join(each.suggested.words) for each in suspects)


def test_copies_of_a_wrong_sentence_do_not_vouch_for_it():
    wrong = [SegmentedSentence(["我", "们的", "学", "校。"], [], "copies", line) for line in range(100)]
    suspects = find_suspects([NEWS.with_sentences([*NEWS.sentences, *wrong])])
    assert [each.suggested.words for each in suspects if each.given.file == "copies"] == [
        ["我们", "的", "学校", "。"]
    ] * 100


def test_a_lost_mark_is_suggested():
    def sentence(line, label):
        return PunctuatedSentence(["Tuy", "nhiên", f"x{line}", "đến"], ["O", label, "O", "PERIOD"], "a", line)

    sentences = [sentence(line, "O" if line == 7 else "COMMA") for line in range(60)]
    [suspect] = find_suspects([TextSet("mine", "train", sentences=sentences)])
    assert suspect.excerpts() == ["Tuy nhiên x7 đến.", "Tuy nhiên, x7 đến."]


def test_each_criterion_is_judged_alone_and_raw_text_not_at_all():
    characters = [each._replace(words=list("".join(each.words)), file="other") for each in NEWS.sentences[:50]]
    others = [TextSet("b", "test", "fine", sentences=characters), TextSet("c", "raw", "starter", sentences=characters)]
    assert find_suspects([NEWS, *others]) == find_suspects([NEWS])
    with pytest.raises(JudouError, match="too little"):
        find_suspects([NEWS.with_sentences(NEWS.sentences[:5])])
