from types import SimpleNamespace

import tiny
from judou.settings.resolving import resolve_settings
from judou_pipelines.local import progress
from judou_pipelines.local.forecast import forecast


def test_the_forecast_says_how_much_of_the_data_the_budget_takes():
    sets = tiny.starter("punctuate", "train")
    settings = resolve_settings({}, "quick", [f"punctuator.budget={sets[0].size // 4}"])
    assert f"of {sets[0].size:,} training syllables (25% an epoch)" in forecast("punctuate", sets, settings).data_use


def test_the_forecast_counts_no_minimum_risk_training_that_is_skipped():
    sets = tiny.starter("segment", "train")
    every, fewer = (forecast("segment", sets, resolve_settings({}, "quick", each)) for each in ([], ["mrt.keep=nll"]))
    assert every.work.keys() - fewer.work.keys() == {
        "segment/train_predictor",
        "segment/score_spans",
        "segment/finetune_mrt",
    }


def test_the_time_left_follows_the_pace_and_leaves_reused_stages_out(monkeypatch):
    clock, said = SimpleNamespace(now=0), []
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    work = {"a/train_x": 100, "a/export": 50, "b/train_y": 9000}
    listen = progress.Progress(said.append, work, reusable={"b/train_y"})
    listen({"kind": "planned", "keys": {name: name for name in work}})
    listen({"kind": "started", "stage": "a/train_x"})
    for step in (1, 11):
        clock.now = 12 * step
        listen({"kind": "progress", "stage": "a/train_x", "step": step, "steps": 101, "metrics": {"loss": 0.5}})
    assert said[-2:] == ["At this pace the run ends in about 28 min.", "a/train_x: 11/101, loss 0.500, 18 min left"]
