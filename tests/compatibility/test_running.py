"""A released workspace goes on: it trains, promotes and rolls back."""

import pytest

import judou
from judou.registry.tracking import Tracking
from judou.registry.versions import Registry
from judou_pipelines.reproduction import origin_of
from stage_chain import run_stages


@pytest.fixture
def registry(released):
    return Registry(Tracking(released.tracking_uri))


def test_a_run_is_compared_with_the_released_champions_which_can_be_replaced_and_brought_back(
    released, registry, answers, cli, tmp_path
):
    run_stages(released, released.settings(assignments=["seed=15"]), tmp_path / "run")
    for name in ("segmenter", "segmenter-fast", "punctuator"):
        champion = next(v["version"] for v in answers["versions"] if v["name"] == name and "champion" in v["aliases"])
        new = registry.versions(name)[-1]
        assert f"than version {champion}" in new.tags["verdict"] and "cannot be read" not in new.tags["verdict"]
        assert cli("models", "promote", name, new.number).status == 0
        assert judou.load(f"models:/{name}@champion")
        assert f"version {champion} is the champion again" in cli("models", "rollback", name).err


def test_a_version_that_was_rolled_back_stays_out(released, registry, tmp_path):
    settings = origin_of(registry, "punctuator/2").settings
    run_stages(released, settings, tmp_path / "run", ["punctuate"])
    assert "the same as version 2, which was rolled back" in registry.versions("punctuator")[-1].tags["verdict"]
