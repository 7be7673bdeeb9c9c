"""A released workspace goes on: it trains, promotes and rolls back."""

import pytest

import judou
from judou.evaluation.profiles import load_profile
from judou.loading import bundle_folder
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou_pipelines.reproduction import origin_of
from stage_chain import run_stages, run_update


@pytest.fixture
def registry(released):
    return Registry(Tracking(released.tracking_uri))


def test_a_run_is_compared_with_the_released_champions_which_can_be_replaced_and_brought_back(
    released, registry, answers, cli, tmp_path
):
    short = ["seed=15", "fast_punctuator.epochs=1", "fast_punctuator.evaluations=1", "fast_punctuator.dev_size=500"]
    run_stages(released, released.settings(assignments=short), tmp_path / "run")
    for name in ("segmenter", "segmenter-fast", "punctuator"):
        champion = next(v["version"] for v in answers["versions"] if v["name"] == name and "champion" in v["aliases"])
        new = registry.versions(name)[-1]
        assert f"than version {champion}" in new.tags["verdict"] and "cannot be read" not in new.tags["verdict"]
        assert cli("models", "promote", name, new.number).status == 0
        assert judou.load(f"models:/{name}@champion")
        assert f"version {champion} is the champion again" in cli("models", "rollback", name).err


def test_a_version_that_was_rolled_back_stays_out(released, registry, tmp_path):
    settings = origin_of(registry, "punctuator/2").settings
    run_stages(released, settings, tmp_path / "run", ["punctuate"], branches=["punctuate"])
    assert "the same as version 2, which was rolled back" in registry.versions("punctuator")[-1].tags["verdict"]


def test_a_released_champion_is_updated_or_says_why_it_needs_a_full_run(released, cli, tmp_path):
    (tmp_path / "fixes.txt").write_text("我们{明天去}图书馆。")
    assert cli("data", "add", "fixes", "--task=segment", "--corrections", tmp_path / "fixes.txt").status == 0
    summaries = run_update(released, tmp_path / "run")
    assert "明天去" in judou.load(f"models:/segmenter/{summaries['segment'].version}").cut("我们明天去图书馆。")
    with bundle_folder(f"models:/segmenter/{summaries['segment'].version}") as bundle:
        assert load_profile(bundle) and "`profile.json`" in (bundle / "README.md").read_text()
    assert "network of release 0.1.0" in summaries["fast"].reason and summaries["fast"].needs_full_run
