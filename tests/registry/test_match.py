"""The gate's rules for corrections. Dictionaries turn the built-in model into champions and challengers."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from judou.data.sentences import TextSet
from judou.registry.comparison import VerdictKind
from judou.registry.contender import Contender
from judou.registry.match import GateInputs, Match
from judou.registry.parents import base_of, builtin_parent, tags_of
from judou.registry.versions import Version
from judou.tasks import TASKS
from judou.tasks.correction import Span
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.casing import LOWER, TITLE
from rigging import with_case

TASK = TASKS["segment"]
PEGBOARD = TASK.correction_of("洞洞板装在玄关", [Span(0, 3)], "", 1)
SOFA = TASK.correction_of("买了懒人沙发", [Span(2, 6)], "", 2)
DEV = {"我们 明天 去 图书馆 。": 194, "他 买 了 懒人 沙发 。": 30, "这 张 床垫 很 硬 。": 3, "这 张 餐桌 很 重 。": 3}


@pytest.fixture
def judge(builtin):
    sentences = [SegmentedSentence(line.split(), [], "", 0) for line, times in DEV.items() for _ in range(times)]
    inputs = GateInputs(TASK, [TextSet("a", "dev", "starter", sentences=sentences)], {}, "", 0, 0.95, True, bool, 0.7)

    def judge(corrections, *dictionaries, **more):
        """The challenger's words, the champion's, and perhaps the base's."""
        names = ("ours", "the champion", "the base")
        models = [builtin.with_words(words, force=True) for words in dictionaries]
        each = [Contender(name, model, inputs.dev, corrections) for name, model in zip(names, models, strict=False)]
        return Match(each[0], each[1], each[-1], replace(inputs, corrections=corrections, **more)).verdict()

    return judge


def test_one_that_mends_a_correction_need_only_be_no_worse(judge):
    assert judge([PEGBOARD], ["洞洞板"], []).kind == VerdictKind.NO_WORSE
    assert judge([PEGBOARD], ["洞洞板"], ["洞洞板"]).kind == VerdictKind.NOT_BETTER
    assert not judge([PEGBOARD], ["洞洞板", "明天去"], []).passed


def test_one_that_breaks_a_correction_is_rejected_however_good(judge):
    verdict = judge([PEGBOARD, SOFA], ["懒人沙发"], ["洞洞板", "明天去"])
    assert verdict.kind == VerdictKind.BREAKS_CORRECTIONS and "'洞洞 板' for '洞洞板'" in verdict.reason


def test_the_users_word_stands_where_dev_cuts_it_otherwise(judge):
    verdict = judge([SOFA], ["懒人沙发"], [])
    assert verdict.passed and verdict.figures["mean"]["gain"] == 0 and "left out: 30" in verdict.reason
    assert not judge([PEGBOARD], ["洞洞板", "懒人沙发"], []).passed
    term = TASK.correction_of("懒人沙发", [Span(0, 4)], "", 0)
    assert judge([], ["懒人沙发"], [], terms=[term], has_new_words=True).passed


def test_a_term_that_no_word_list_can_hold_earns_the_margin_too(judge):
    term = TASK.correction_of("扫地机器人", [Span(0, 5)], "", 0)
    assert judge([], ["扫地机器人"], [], terms=[term]).kind == VerdictKind.NO_WORSE
    assert judge([], ["扫地机器人"], ["扫地机器人"], terms=[term]).kind == VerdictKind.NOT_BETTER


def test_small_losses_cannot_add_up(judge):
    first, both = ["很硬"], ["很硬", "很重", "洞洞板"]
    assert judge([PEGBOARD], both, first, margin=0.9).passed
    verdict = judge([PEGBOARD], both, first, [], margin=0.9)
    assert not verdict.passed and "measured from the base" in verdict.reason


def test_the_base_is_the_start_of_the_chain_or_the_oldest_link_that_is_left():
    builtin = tags_of(builtin_parent("builtin:segmenter"))
    tags = {
        1: builtin,
        2: builtin | {"parent": "models:/m/1"},
        3: {},
        4: builtin | {"parent": "models:/m/3"},
        5: {"held_to": "models:/m/4"},
        6: builtin | {"parent_sha256": "that of an earlier judou"},
        7: builtin | {"parent": "models:/m/99"},
    }
    versions = [Version("m", number, [], each, "", "", "") for number, each in tags.items()]
    bases = [base_of(SimpleNamespace(versions=lambda _: versions), version) for version in versions]
    assert [getattr(base, "number", base) for base in bases] == ["builtin:segmenter"] * 2 + [3, 3, 3, 6, 7]


@pytest.mark.parametrize(
    ("ours", "theirs", "kind"),
    [(TITLE, LOWER, VerdictKind.NO_WORSE), (TITLE, TITLE, VerdictKind.NOT_BETTER), (LOWER, TITLE, VerdictKind.WORSE)],
)
def test_better_capitals_are_a_gain_and_worse_ones_stop_a_version_that_has_another(punctuator, ours, theirs, kind):
    sentence = PunctuatedSentence(["Ông", "Lê", "An"], ["O", "O", "PERIOD"], "", 0)
    dev = [TextSet("a", "dev", sentences=[sentence] * 40)]
    inputs = GateInputs(TASKS["punctuate"], dev, {}, "", 0, 0.95, True, bool, 0.7, has_new_words=ours == LOWER)
    challenger, champion = (Contender("one", with_case(punctuator, case), dev, []) for case in (ours, theirs))
    verdict = Match(challenger, champion, champion, inputs).verdict()
    assert verdict.kind == kind and verdict.figures["case"]["challenger"] == 100 * (ours == TITLE)
