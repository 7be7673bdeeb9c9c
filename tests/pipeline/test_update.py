"""`judou run --update`: its stages and the gate together, in one process."""

import json
from itertools import count
from pathlib import Path

import pytest

import judou
import tiny
from judou import JudouError
from judou.builtin import SEGMENTER, builtin_folder
from judou.data.dvc_store import object_store
from judou.evaluation.profiles import load_profile
from judou.loading import bundle_folder, default_model
from judou.models.fast_segmenter.updating import updated_weights
from judou.pipeline.run_spec import RunSpec
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou.runtime.manifest import FLAT_WEIGHTS
from judou.runtime.segment.flat.weights import FlatWeights
from judou.tasks import TASKS
from judou.tasks.correction import Span
from judou.workspace import Workspace
from judou_pipelines.reproduction import origin_of
from stage_chain import run_from_spec, run_stages, run_update

POSTS = (Path(__file__).parents[1] / "posts.txt").read_text().splitlines()
FAST = "models:/segmenter-fast"


@pytest.fixture
def add(cli, tmp_path):
    numbers = count(1)

    def add(*lines, option="--corrections", task="segment"):
        (tmp_path / "lines.txt").write_text("\n".join(lines))
        outcome = cli("data", "add", f"batch{next(numbers)}", "--task", task, option, tmp_path / "lines.txt")
        assert outcome.status == 0, outcome.err

    return add


@pytest.fixture
def update(tmp_path, monkeypatch):
    numbers = count()
    monkeypatch.setattr("judou.models.fast_segmenter.updating.CONTEXT", 10_000)
    return lambda *settings: run_update(Workspace.nearest(), tmp_path / f"update{next(numbers)}", *settings)


def test_a_chain_of_updates_from_the_builtin_model(workspace, add, update, builtin, cli, tmp_path):
    with pytest.raises(JudouError, match="there are none"):
        update()
    add("{洞洞板}装在玄关。", "卖了{20}{31}台")
    first = update()["fast"]
    model, registry = judou.load(default_model("segment")), Registry(Tracking(workspace.tracking_uri))
    assert first.fate == "promoted" and "margin of 0.7 of builtin:segmenter" in first.reason
    assert "1 of 2 corrections right. Still wrong: '2031' for '20 31'" in first.reason
    assert "洞洞板" in model.cut("厨房的洞洞板很结实")
    assert [text for text in POSTS if model.cut(text) != builtin.cut(text)] == [POSTS[4]]
    assert first.changes.against == "builtin:segmenter"
    with bundle_folder(f"{FAST}/1") as bundle:
        assert load_profile(bundle) == load_profile(builtin_folder(SEGMENTER))
    assert "Still wrong" in (tmp_path / "update1/report/report.html").read_text()

    add("懒人沙发", "乳胶床垫 3 n", option="--terms")
    assert update()["fast"].fate == "promoted"
    model = judou.load(default_model("segment"))
    assert {"洞洞板", "懒人沙发", "乳胶床垫"} <= set(model.cut("".join(POSTS)))
    assert registry.champion("segmenter-fast").tags["parent"] == f"{FAST}/1"
    with registry.bundle(registry.champion("segmenter-fast")) as folder:
        card = (folder / "README.md").read_text()
    assert (
        "CC BY-SA 4.0" in card and card.count("## Updates") == card.count("- batch1:") == card.count("- batch2:") == 1
    )

    add(
        *(
            "".join(f"{{{c}}}" for c in "".join(s.words)[:-1]) + "。"
            for s in tiny.starter("segment", "train")[0].sentences[:80]
        )
    )
    assert update()["fast"].fate == "not promoted"
    history = json.loads(cli("models", "history", "segmenter-fast", "--json").out)
    assert [(each["action"], each["version"]) for each in history] == [("promote", 1), ("promote", 2), ("reject", 3)]
    assert "over the limit of 15" in history[-1]["why"]

    origin = origin_of(registry, "segmenter-fast/2")
    spec = RunSpec(
        data_hash=origin.data_hash, store=object_store(workspace.root), settings=origin.settings, parents=origin.parents
    )
    report = run_from_spec(workspace, spec, tmp_path / "again", registers=False)["report"]
    assert "the same weights" in origin.compared_with(report)
    assert "will learn them again" in cli("models", "rollback", "segmenter-fast").err
    assert "no champion now" in cli("models", "rollback", "segmenter-fast").err
    assert default_model("segment") == "builtin:segmenter"


def test_what_the_text_contract_forbids_is_nothing_to_learn():
    parent = FlatWeights.from_bytes((builtin_folder(SEGMENTER) / FLAT_WEIGHTS).read_bytes())
    forbidden = TASKS["segment"].correction_of("卖了2031台", [Span(2, 4), Span(4, 6)], "", 1)
    after = updated_weights(parent, [forbidden], [], {}, [[forbidden.sentence]], 0)
    assert after.to_bytes() == parent.to_bytes()


def test_each_champion_is_continued_from_the_registry_alone(trained_copy, add, update, tmp_path):
    names, speech = ("segmenter", "segmenter-fast", "punctuator"), "hôm nay trời mưa tôi ở nhà nấu cơm"
    add("我们{明天去}图书馆。")
    add("hôm nay {trời; mưa} tôi ở nhà nấu cơm", task="punctuate")
    assert {
        summary.fate
        for summary in update(
            "default_criterion=starter", "gate.floor.punctuate=0", "gate.floor.fast_punctuate=0"
        ).values()
    } == {"promoted"}
    large, fast, punctuator = (judou.load(f"models:/{name}/2") for name in names)
    assert all("明天去" in each.cut("我们明天去图书馆。") for each in (large, fast))
    assert "trời; mưa " in punctuator.restore(speech)
    assert "trời; mưa " in judou.load("models:/punctuator-fast/2").restore(speech)
    assert default_model("segment") == "models:/segmenter@champion"
    for name, model in (("segmenter", large), ("segmenter-fast", fast)):
        assert list(model.cut_many(POSTS)) == list(judou.load(f"models:/{name}/1").cut_many(POSTS))

    # As a schedule runs it: every branch, with the champions that it finds.
    outputs = run_stages(trained_copy, trained_copy.settings(assignments=["update=true"]), tmp_path / "scheduled")
    assert (outputs["report"] / "report.md").read_text().count("it has nothing new to learn") == 4


def test_a_full_run_learns_the_corrections(trained_copy, add, encoders, tmp_path):
    add("我们{明天去}图书馆。", "他 用 了 卡泊三醇 软膏 。")
    settings = tiny.settings(encoders("bert"), "mrt.keep=nll", "label.budget=0", "gate.margin=50")
    run_stages(trained_copy, settings, tmp_path / "full", ["segment"])
    registry = Registry(Tracking(trained_copy.tracking_uri))
    for name in ("segmenter", "segmenter-fast"):
        assert (
            registry.champion(name).number == 2
            and "2 of 2 corrections right" in registry.champion(name).tags["verdict"]
        )
        assert "卡泊三醇" in judou.load(f"models:/{name}@champion").cut("他用了卡泊三醇软膏。")


def test_with_no_champion_the_builtin_punctuator_is_continued(workspace, add, update, builtin_punctuator):
    assert default_model("punctuate") == "builtin:punctuator"
    add("hôm nay {trời; mưa} tôi ở nhà", task="punctuate")
    verdict = update()["fast_punctuate"]
    assert "margin of 0.7 of builtin:punctuator" in verdict.reason and verdict.figures["case"]["gain"] == 0
    assert default_model("punctuate") == "models:/punctuator-fast@champion"
    model, other = judou.load(verdict.reference), "ông an đi từ hà nội vào huế"
    assert "trời; mưa " in model.restore("hôm nay trời mưa tôi ở nhà")
    assert model.restore(other, capitalize=True) == builtin_punctuator.restore(other, capitalize=True)
