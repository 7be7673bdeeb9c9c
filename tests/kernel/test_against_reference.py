"""The C kernel gives exactly the words of the NumPy reference. `make test-kernel` runs this under ASan and UBSan."""

import os
import runpy
import sys
from functools import cache
from pathlib import Path
from random import Random

import pytest

from flat_models import LETTERS, SPEC, constant_weights, random_weights
from judou.builtin import builtin_folder
from judou.runtime.segment.flat.engine import KernelEngine
from judou.runtime.segment.flat.reference import reference_engine
from judou.runtime.segment.segmenter import Segmenter

ROUNDS = int(os.environ.get("JUDOU_FUZZ_ROUNDS", "1"))  # more make it a fuzzer

PIECES = {
    "words": [*LETTERS * 4, *" 。！?了\n1aＡ\ud800𠀀"],
    "numbers": [*"0112９０１٣𝟙.．,，:：-－/／ 天T", "12", "09", "2031", "123", "０４", "１２３"],
    "codes": [*"aACｃFgＧéя15５.-_＿+＋#＃\u0301の감ก\u200c 天,:/", "20"],
    "addresses": [
        *"aw1５é\u0301..．//／::：@＠-_'+%()[]{}|!?,;，＋ 天",
        *("www.", "Ｗｗw", "http://", "://", "com", ".cn", ".ＩＯ", ".info", "a.", "a@b", "abcdefg", ":8"),
    ],
    "clusters": [
        *"👍🏿🇻🇳🇻\u200d\u200d\u0301\ufe0f\u0600\u0903क\u094dष\u1100\u1161\u11a8가각©天。a1\0\u200b \r\n\ud800"
    ],
}


def texts_of(pieces, count, longest=14):
    random = Random(0)
    for _ in range(count * ROUNDS):
        few = random.sample(pieces, random.randint(2, len(pieces)))
        yield "".join(random.choices(few, k=random.randint(0, longest)))


@cache
def both(content, may_use_avx2=True):
    return Segmenter(KernelEngine(SPEC, content, 1, may_use_avx2)), Segmenter(reference_engine(SPEC, content))


def assert_same(kernel, reference, texts):
    texts = list(texts)
    for text, ours, theirs in zip(texts, kernel.cut_many(texts), reference.cut_many(texts), strict=True):
        assert ours == theirs == kernel.cut(text), text
    for text in texts[:100]:
        ours, theirs = kernel.tokenize(text, search=len(text) < 20), reference.tokenize(text, search=len(text) < 20)
        assert [(t.start, t.end) for t in ours] == [(t.start, t.end) for t in theirs], text
        assert [t.confidence for t in ours] == pytest.approx([t.confidence for t in theirs], rel=1e-9), text


@pytest.mark.parametrize("cuts", [True, False])
@pytest.mark.parametrize("kind", [*PIECES, "all"])
def test_the_rules(kind, cuts):
    pieces = PIECES.get(kind) or [piece for each in PIECES.values() for piece in each]
    assert_same(*both(constant_weights(cuts).to_bytes()), texts_of(pieces, 5000))


def test_every_character_beside_others():
    random = Random(0)
    codes = [*range(0x3400), *random.sample(range(sys.maxunicode + 1), 10_000 * ROUNDS)]
    texts = (f"a{sign}{sign}1{sign}天{sign}\u200d{sign}.cn" for sign in map(chr, codes))
    assert_same(*both(constant_weights(cuts=True).to_bytes()), texts)


@pytest.mark.parametrize("may_use_avx2", [True, False])
@pytest.mark.parametrize(("seed", "extreme"), [(1, False), (2, False), (3, True)])
def test_the_network(seed, extreme, may_use_avx2):
    kernel, reference = both(random_weights(seed, extreme).to_bytes(), may_use_avx2)
    long_text = "".join(Random(seed).choices(LETTERS, k=20_000))
    assert 1000 < len(kernel.cut(long_text)) < 19_000
    assert_same(kernel, reference, [long_text, *texts_of(PIECES["words"], 300, longest=200)])


def test_the_built_in_model():
    lines = (Path(__file__).parents[2] / "src/judou/data/starter/segment/starter-news/text.txt").read_text("utf-8")
    content = (builtin_folder("builtin:segmenter") / "model.bin").read_bytes()
    assert_same(*both(content), lines.replace(" ", "").splitlines())


@pytest.mark.parametrize("seed", range(20 * ROUNDS))
def test_dictionaries(seed):
    random, signs = Random(seed), [*LETTERS[:3] * 3, *"aＡ1 。𠀀"]
    soft, forced = ([f"{''.join(random.choices(signs, k=random.randint(1, 5)))}" for _ in range(n)] for n in (40, 3))
    models = both(random_weights(1).to_bytes())
    kernel, reference = (
        each.with_words(filter(is_entry, soft)).with_words(filter(is_entry, forced), force=True) for each in models
    )
    texts = ["".join(random.choices([*signs, "A", *soft[:5]], k=random.randint(0, 30))) for _ in range(100)]
    assert list(kernel.cut_many(texts)) != list(models[0].cut_many(texts))
    assert_same(kernel, reference, texts)


def is_entry(word):
    return " 1" not in word  # which would be a frequency


def test_a_damaged_model_is_refused_or_runs_within_its_tables():
    random, content, refused = Random(0), random_weights(1).to_bytes(), 0
    for turn in range(600 * ROUNDS):
        damaged = bytearray(content[: random.randrange(len(content))] if turn % 10 == 0 else content)
        for _ in range(random.randint(1, 4)):
            if damaged:
                damaged[random.randrange(min(random.choice([28, 3000, len(damaged)]), len(damaged)))] = (
                    random.randrange(256)
                )
        try:
            model = Segmenter(KernelEngine(SPEC, bytes(damaged), 1))
        except ValueError:
            refused += 1
        else:
            text = "".join(random.choices(LETTERS + "了𠀀", k=200))
            assert "".join(model.cut(text)) == text
    assert 0 < refused < 600 * ROUNDS


def test_the_table_of_characters_is_that_of_the_installed_regex():
    script = runpy.run_path(str(Path(__file__).parents[2] / "tools/write_unicode_table.py"))
    is_current = script["table"]() == script["TARGET"].read_text("utf-8")
    assert is_current, "Run tools/write_unicode_table.py."
