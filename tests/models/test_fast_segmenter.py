import lzma
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest

import tiny
from flat_models import LETTERS, random_weights
from judou import JudouError
from judou.data.sentences import TextSet, load_sets, save_sets
from judou.data.stored_sentences import open_sets
from judou.models.fast_segmenter import raw_text, stored_labels
from judou.models.fast_segmenter.augmentation import with_inserts
from judou.models.fast_segmenter.export import check_student, quantised
from judou.models.fast_segmenter.line import line_of
from judou.models.fast_segmenter.soft_labels import SoftLabels, gold_labels
from judou.models.fast_segmenter.teacher import Teacher
from judou.models.fast_segmenter.training import train_student
from judou.models.fast_segmenter.vocabulary import choose_vocabulary
from judou.models.fast_segmenter.word_lists import levels_of, open_words
from judou.runtime.segment.crf_decoder import CrfDecoder
from judou.runtime.segment.flat.features import MARGIN, WORD_COST
from judou.runtime.segment.flat.spec import LEVEL_MASK, UNCOUNTED, FlatSpec
from judou.runtime.segment.flat.weights import FlatWeights
from judou.runtime.taggers import tagger_parts
from judou.settings.resolving import resolve_settings
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.bmes import CLOSING
from judou.text.codes import codes_of, text_of
from judou.text.gaps import find_gaps

TRAIN, DEV = tiny.starter("segment", "train"), tiny.starter("segment", "dev")


def fit_student(folder, gold, labelled, listed=None):
    fit = resolve_settings({}, "quick", ["student.epochs=6"]).student
    lessons = SoftLabels.of(gold_labels(gold)), [SoftLabels.of(gold_labels([text])) for text in labelled]
    return train_student(*lessons, listed or {}, DEV, FlatSpec("segment", "starter"), fit, tiny.train_context(folder))


def test_the_integers_score_as_torch_does(tmp_path):
    trained = fit_student(tmp_path, TRAIN, [])
    weights = FlatWeights.from_bytes(quantised(trained.student, trained.sample).to_bytes())
    assert trained.state.best_score > 70
    assert check_student(trained.student, weights, trained.sample) < 0.01
    trained.student.output.weight.data *= -1
    with pytest.raises(JudouError, match="differs from torch"):
        check_student(trained.student, weights, trained.sample)


def test_labelled_text_and_a_word_list_each_teach_what_gold_lacks(tmp_path):
    little = [text.head(1500) for text in TRAIN]
    alone = fit_student(tmp_path / "alone", little, []).state.best_score
    assert fit_student(tmp_path / "taught", little, TRAIN).state.best_score > alone + 8
    assert fit_student(tmp_path / "listed", little, [], open_words()).state.best_score > alone + 8


def test_inserts_stand_between_words_and_leave_the_texts_as_they_were():
    def words_of(labels):
        edges = np.flatnonzero(labels.log_odds > 0) + 1
        assert set(labels.lengths.cumsum()) <= set(edges)
        return [text_of(word) for word in np.split(labels.codes, edges[:-1])]

    labels = SoftLabels.of([("天地人", np.float16([-9, 9, 9]))] * 3000)
    mixed = with_inserts(labels, np.random.default_rng(0))
    assert [word for word in words_of(mixed) if word.strip("a0，☺")] == words_of(labels)
    assert len(mixed.codes) == mixed.lengths.sum() > len(labels.codes) and {"aaa", "☺", "，"} < set(words_of(mixed))


def test_the_best_cut_is_the_most_probable_of_all():
    vocabulary, random = random_weights(4).vocabulary, Random(0)
    for _ in range(50):
        letters = vocabulary.letters(codes_of("".join(random.choices(LETTERS, k=8))))
        features = vocabulary.features(letters)
        levels = np.vstack([vocabulary.levels[letters], features.words & LEVEL_MASK])[:, MARGIN:].astype(int)
        cuttings = product([0, 1], repeat=7)
        chosen = (features.cuts[MARGIN : MARGIN + 7] >> 2) & 1
        assert cost_of(chosen, levels) == min(cost_of(cuts, levels) for cuts in cuttings)


def cost_of(cuts, levels):
    words = list(pairwise([0, *np.flatnonzero(cuts) + 1, len(cuts) + 1]))
    if any(end - start > 4 or (end - start > 1 and not levels[end - start - 1, start]) for start, end in words):
        return np.inf
    return sum(WORD_COST - levels[end - start - 1, start] for start, end in words)


def test_a_list_gives_short_chinese_words_a_level_by_their_counts():
    entries = [("云杉", 1000), ("云杉", None), ("冷杉", None), ("红松", 0), ("Oak", 9), ("东北红豆杉", 9), ("的", 1e12)]
    assert levels_of(entries, {"红松": 9}) == {"红松": 0, "云杉": 20, "冷杉": UNCOUNTED, "的": LEVEL_MASK}


def test_the_open_words_are_those_of_the_published_lists(corpora):
    rows = (
        line.split("\t")
        for line in lzma.decompress((corpora / "open/zh-words/jieba.txt.xz").read_bytes()).decode().splitlines()
    )
    published = levels_of(((word, float(count)) for word, count in rows), {})
    assert len(published) > 300_000 and published.items() <= open_words().items()


def test_the_teachers_labels_are_the_marginals_of_each_text_by_itself(bundles):
    decoder = CrfDecoder(*tagger_parts(bundles["segment"]))
    texts = ["我们坐12路车去学校。", "3", "4.5", "\u0301\u0301见a@b.org", "好", "明天去图书馆，" * 30]
    lattices = [decoder.read(find_gaps(text), "house").lattice for text in texts]
    marginals = np.concatenate([lattice.marginals()[:, CLOSING].sum(1) for lattice in lattices])
    log_odds = Teacher.exported(bundles["segment"]).log_odds(texts)
    assert np.isfinite(log_odds).all()
    np.testing.assert_allclose(1 / (1 + np.exp(-log_odds.astype(float))), marginals, atol=1e-3)


def test_raw_text_is_labelled_once_without_its_spaces_and_within_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(raw_text, "BLOCK", 600)
    lines = [["今天", "下雨"], ["今", "天下雨"], ["明天", "放晴"], ["长" * 1200]]
    raw = [SegmentedSentence(words, [], "f", 1) for words in lines]

    def blocks(budget):
        with (tmp_path / "scratch").open("w+b") as scratch:
            texts = raw_text.texts_to_label([raw, raw[:1]], budget, Random(0), scratch)
            return list(map(texts.read, texts.blocks))

    assert blocks(None) == [["今天下雨", "明天放晴", "长" * 500], ["长" * 200]]
    assert list(map(len, blocks(1))) == [1]
    assert blocks(0) == []


def test_sentences_on_disk_are_those_that_were_saved(tmp_path):
    awkward = [SegmentedSentence(words, [], 'a\n"b"', 1) for words in (["]},", "\u2028"], ["好"], ["😀", ","])]
    save_sets([raw := TextSet("c", "raw", "fine", sentences=awkward), TRAIN[0]], tmp_path)
    [stored] = open_sets(tmp_path, "raw")
    assert list(stored) == [stored[0], *stored[1:]] == awkward and (stored.split, stored.criterion) == ("raw", "fine")
    assert load_sets(tmp_path, "raw", "train") == [raw, TRAIN[0]]


def test_text_that_is_read_in_parts_gives_the_vocabulary_and_the_features_of_the_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_labels, "PART", 9000)
    monkeypatch.setattr("judou.models.fast_segmenter.line._SPACED", 0)
    whole, listed = SoftLabels.of(gold_labels([*TRAIN, TRAIN[0]])), {"图书馆": 9, "的是": 5}  # copies count once
    parts = stored_labels.StoredLabels.write([whole], tmp_path)
    assert len(list(parts)) > 2
    vocabularies = [choose_vocabulary(labels, listed, 2000) for labels in ([whole], parts)]
    np.testing.assert_equal(*map(vars, vocabularies))
    lines = [line_of(labels, vocabularies[0], np.random.default_rng(0)) for labels in ([whole], parts)]
    gaps = [line.gaps_of(np.arange(len(whole.lengths))) for line in lines]
    np.testing.assert_equal(
        *((line.features.rows(own), line.targets[own]) for line, own in zip(lines, gaps, strict=True))
    )
