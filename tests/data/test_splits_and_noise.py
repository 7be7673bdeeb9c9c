import pytest

import tiny
from judou.data.manifest import Holdout
from judou.data.noise import with_noise
from judou.data.splits import assign_splits


@pytest.mark.parametrize("task", ["segment", "punctuate"])
def test_growing_a_corpus_moves_no_sentence_between_splits(task):
    sentences, holdout = tiny.starter(task, "train")[0].sentences, Holdout(dev=0.3, test=0.3)
    small, grown = (list(assign_splits(part, holdout)) for part in (sentences[:200], sentences))
    assert grown[:200] == small
    assert {split for split, _ in small} == {"train", "dev", "test"}


def test_noise_changes_the_boundaries_of_its_share_of_sentences_and_never_the_text():
    text = tiny.starter("segment", "train")[0]
    noisy, count = with_noise(text, 0.1, seed=1)
    pairs = list(zip(text.sentences, noisy.sentences, strict=True))
    assert count == round(0.1 * len(pairs))
    assert count - 1 <= sum(clean != other for clean, other in pairs) <= count
    assert all("".join(clean.words) == "".join(other.words) for clean, other in pairs)
    assert noisy == with_noise(text, 0.1, seed=1)[0] != with_noise(text, 0.1, seed=2)[0]
    assert with_noise(text, 0, seed=1) == (text, 0)


def test_random_tags_end_a_word_half_the_time():
    noisy, _ = with_noise(tiny.starter("segment", "train")[0], 1, seed=1)
    cuts = sum(len(sentence.words) - 1 for sentence in noisy.sentences)
    assert cuts / (noisy.size - len(noisy.sentences)) == pytest.approx(0.5, abs=0.02)


def test_the_starter_data_has_its_promised_size():
    chinese = [text for split in ("train", "dev", "test") for text in tiny.starter("segment", split)]
    assert sum(len(text.sentences) for text in chinese) >= 1200
    assert {text.corpus: text.in_domain for text in chinese} == {
        "starter-life": True,
        "starter-news": True,
        "starter-science": False,
    }
    assert sum(text.size for split in ("train", "dev", "test") for text in tiny.starter("punctuate", split)) >= 30_000
