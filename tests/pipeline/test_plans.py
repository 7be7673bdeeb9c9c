"""Which stages a run has, and which of them a change makes the cache miss."""

from pathlib import Path

import pytest

import tiny
from judou.data.dvc_store import list_files, write_listing
from judou.pipeline.code_digest import code_digest, modules_used
from judou.pipeline.context import StageContext
from judou.pipeline.graph import STAGES, select_stages, stage_named
from judou.pipeline.plans import plan_run
from judou.pipeline.run_spec import RunSpec
from judou.settings.resolving import meanings, resolve_settings
from judou.tasks import TASKS

FILES = {"segment/a/text.txt": "1", "punctuate/b/text.txt": "2"}
ADAPTING = {"segment/adapt", "segment/adapt_mrt"}
UPDATING = {stage.name for stage in STAGES if stage.continues}
SHARING = {stage.name for stage in STAGES if stage.shard} | {"segment/join_spans", "fast/join_labels"}
TEACHER, FAST, LARGE_PUNCTUATOR, FAST_PUNCTUATOR = (
    {stage.name for stage in STAGES if stage.model.branch == branch and stage.cached} - ADAPTING - UPDATING - SHARING
    for branch in ("segment", "fast", "punctuate", "fast_punctuate")
)
PUNCTUATE = LARGE_PUNCTUATOR | FAST_PUNCTUATOR
SEGMENT = TEACHER | FAST
SHIPPING = {"segment/export", "segment/evaluate", *FAST}
PUNCTUATORS_DATA = {"punctuate/fetch", "punctuate/validate"}
MRT = {"segment/finetune_mrt", *SHIPPING}


@pytest.fixture
def plans(encoders, tmp_path):
    def plan(*assignments, files=FILES):
        settings, store = tiny.settings(encoders("bert"), *assignments), str(tmp_path)
        spec = RunSpec(data_hash=write_listing(store, files), store=store, settings=settings)
        return {plan.name: plan for plan in plan_run(spec) if plan.key}

    return plan


@pytest.mark.parametrize(
    ("assignments", "files", "expected"),
    [
        ([], {}, set()),
        ([], {"punctuate/b/more.txt": "3"}, PUNCTUATE),
        ([], {"segment/a/text.txt": "3"}, SEGMENT),
        (["mrt.lambda=0.3"], {}, MRT),
        (["spans.sentences=9"], {}, {"segment/score_spans", *MRT}),
        (["predictor.mask_count=3"], {}, {"segment/train_predictor", "segment/score_spans", *MRT}),
        (["segmenter.epochs=9"], {}, {"segment/train_segmenter", *MRT}),
        (["noise.rate=0.1"], {}, SEGMENT - {"segment/fetch", "segment/validate"}),
        (["default_criterion=other", "segmenter.int8_tolerance=1"], {}, SHIPPING),
        (["seed=5", "predictor.seed=13"], {}, {"segment/train_segmenter", *MRT} | PUNCTUATE - PUNCTUATORS_DATA),
        (["adaptation.method=self-training"], {}, {"segment/adapt", *SHIPPING}),
        (["adaptation.epochs=9"], {}, set()),
        (["cluster.gpus=4"], {}, set()),
        (["label.budget=5"], {}, FAST),
        (["student.ngrams=5"], {}, FAST - {"fast/label"}),
        (["punctuator.head=crf"], {}, LARGE_PUNCTUATOR - PUNCTUATORS_DATA),
        (["fast_punctuator.pairs=5"], {}, FAST_PUNCTUATOR),
    ],
)
def test_a_change_reaches_only_the_stages_that_depend_on_it(plans, assignments, files, expected):
    before, after = plans(), plans(*assignments, files=FILES | files)
    assert before.keys() == SEGMENT | PUNCTUATE
    assert {name for name in after if before.get(name) != after[name]} == expected


@pytest.mark.parametrize(
    ("method", "expected"), [("none", set()), ("self-training", set()), ("mrt", {"segment/adapt_mrt", *SHIPPING})]
)
def test_spans_are_scored_only_for_a_training_that_reads_them(plans, method, expected):
    before, after = (plans("mrt.keep=nll", f"adaptation.method={method}", f"spans.sentences={n}") for n in (8, 9))
    assert {name for name in before if before[name].key != after[name].key} == expected


@pytest.mark.parametrize(
    ("assignments", "left_out", "exported"),
    [
        ([], ADAPTING, "finetune_mrt"),
        (
            ["mrt.keep=nll"],
            {*ADAPTING, "segment/train_predictor", "segment/score_spans", "segment/finetune_mrt"},
            "train_segmenter",
        ),
        (
            ["mrt.keep=nll", "adaptation.method=mrt"],
            {"segment/adapt", "segment/score_spans", "segment/finetune_mrt"},
            "adapt_mrt",
        ),
        (["adaptation.method=self-training", "label.budget=0"], {"segment/adapt_mrt", "fast/label"}, "adapt"),
    ],
)
def test_a_stage_that_is_switched_off_is_left_out_with_those_that_only_it_reads(assignments, left_out, exported):
    stages = {stage.name: stage for stage in select_stages(resolve_settings({}, None, assignments), TASKS)}
    assert {stage.name for stage in STAGES} - stages.keys() == left_out | UPDATING | SHARING
    assert stages["segment/export"].inputs["trained"] == f"segment/{exported}"


def test_an_update_trains_nothing_anew_and_needs_no_gpu():
    stages = select_stages(resolve_settings({}, None, ["update=true"]), TASKS)
    assert {stage.function for stage in stages} == {
        "fetch",
        "validate",
        "update",
        "update_fast",
        "evaluate",
        "register",
    }
    assert {stage.inputs["exported"] for stage in stages if "exported" in stage.inputs} == UPDATING
    assert not any(stage.heavy for stage in stages)


def test_every_setting_of_a_model_is_read_by_a_stage_and_a_stage_sees_no_other(plans):
    settings = resolve_settings({})
    unread = dict(meanings()).keys() - {key for stage in STAGES for key in stage.settings_from(settings)}
    assert {key for key in unread if not key.startswith(("cluster.", "gate.", "notify."))} == {
        "profile",
        "update",
        "noise.seed",
        "predictor.seed",
    }
    seen = StageContext(plans()["segment/finetune_mrt"], *[None] * 4).settings
    assert (seen.mrt.lambda_, seen.segmenter.frozen_layers) == (0.1, 0)
    with pytest.raises(AttributeError):
        _ = seen.segmenter.epochs


TRAINING = {stage.function for stage in STAGES if stage.heavy}
SHIPPED = {"export", "evaluate", "update", "update_fast"}


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("cli.run", set()),
        ("pipeline.graph", set()),
        ("pipeline.report.page", set()),
        ("evaluation.tables", set()),
        ("registry.gate", set()),
        ("models.segmenter.mrt.loss", {"finetune_mrt", "adapt_mrt"}),
        ("models.fast_segmenter.loss", {"distill"}),
        ("training.devices", TRAINING),
        ("data.formats.html", {"validate", "update_fast"}),
        ("text.windows", {*TRAINING, *SHIPPED}),  # reached through a relative import
        # A package runs before its modules.
        ("runtime.segment", {*TRAINING, *SHIPPED, "validate", "inject_noise"}),
    ],
)
def test_a_module_is_in_the_digest_of_the_stages_that_use_it(module, expected):
    assert {
        stage.function for stage in STAGES if stage.cached and f"judou.{module}" in modules_used(stage.module)
    } == expected


@pytest.mark.parametrize("edited", ["network.c", "model.h", "model.bin"])
def test_the_kernels_source_and_the_open_words_are_in_the_digest_of_distill_but_not_of_its_teacher(edited, monkeypatch):
    def digests():
        names = ("fast/distill", "fast/label", "segment/train_segmenter", "punctuate/train_punctuator")
        return [code_digest.__wrapped__(stage_named(name).module) for name in names]

    before, read_bytes = digests(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b" " * (path.name == edited))
    assert [old != new for old, new in zip(before, digests(), strict=True)] == [True, False, False, False]


def test_no_parameter_grows_with_the_data(plans):
    many = {f"segment/a/{number}.txt": f"{number:032}" for number in range(50_000)}
    few, lots = plans(), plans(files=FILES | many)
    assert all(len(few[name].model_dump_json()) == len(lots[name].model_dump_json()) for name in few)
    data = lots["segment/fetch"].data
    assert list_files(data.store, data.listing) == many | {"segment/a/text.txt": "1"}
