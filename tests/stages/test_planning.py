"""Which stages a change makes the cache miss."""

import shutil

import pytest

import tiny
from judou.settings.resolving import resolve_settings
from judou.settings.schema import TASKS
from judou.stages.code_digest import SOURCE, code_digest
from judou.stages.planning import STAGES, plan_task
from judou.stages.recipe import recipe_digest

FILES = {"segment/a/text.txt": "1", "punctuate/b/text.txt": "2"}
TEACHER, FAST, PUNCTUATE = ({f"{branch}/{stage}" for stage in stages} for branch, stages in STAGES.items())
SEGMENT = TEACHER | FAST
SHIPPING = {"segment/export", "segment/evaluate", *FAST}
PUNCTUATORS_DATA = {"punctuate/fetch", "punctuate/validate"}
MRT = {"segment/finetune_mrt", "segment/adapt", *SHIPPING}


def plans(settings, files):
    return {plan.name: plan for task in TASKS for plan in plan_task(task, settings, files, "store")}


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
        (["label.budget=5"], {}, FAST),
        (["student.width=5"], {}, FAST - {"fast/label"}),
        (["punctuator.head=crf"], {}, PUNCTUATE - PUNCTUATORS_DATA),
    ],
)
def test_a_change_reaches_only_the_stages_that_depend_on_it(encoders, assignments, files, expected):
    before = plans(tiny.settings(encoders("bert")), FILES)
    after = plans(tiny.settings(encoders("bert"), *assignments), FILES | files)
    assert before.keys() == SEGMENT | PUNCTUATE
    assert {name for name in before if before[name].model_dump_json() != after[name].model_dump_json()} == expected


@pytest.mark.parametrize(
    ("method", "expected"), [("none", set()), ("self-training", set()), ("mrt", {"segment/adapt", *SHIPPING})]
)
def test_spans_are_scored_only_for_a_training_that_reads_them(encoders, method, expected):
    skipping = ["mrt.keep=nll", f"adaptation.method={method}"]
    before, after = (plans(tiny.settings(encoders("bert"), *skipping, f"spans.sentences={n}"), FILES) for n in (8, 9))
    assert {name for name in before if before[name].key != after[name].key} == expected


TRAINING = {"train_segmenter", "train_predictor", "score_spans", "finetune_mrt", "adapt", "train_punctuator", "distill"}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("cli/run.py", set()),
        ("stages/report.py", set()),
        ("stages/page/views.py", set()),
        ("evaluation/tables.py", set()),
        ("registry/gate.py", set()),
        ("training/mrt.py", {"finetune_mrt", "adapt"}),
        ("training/student.py", {"distill"}),
        ("training/loop.py", TRAINING),
        ("corpus/formats/prose.py", {"validate"}),
        ("text/windows.py", {*TRAINING, "export", "label", "evaluate"}),  # reached through a relative import
    ],
)
def test_an_edit_changes_the_digest_of_the_stages_that_use_the_file(tmp_path, file, expected):
    shutil.copytree(SOURCE / "judou", tmp_path / "judou", ignore=shutil.ignore_patterns("__pycache__", "starter"))
    with (tmp_path / "judou" / file).open("r+") as source:
        source.read()
        source.write("EDITED = True\n")
    modules = {stage: f"judou.stages.{stage}" for stages in STAGES.values() for stage in stages}
    assert {stage for stage, name in modules.items() if code_digest(name, tmp_path) != code_digest(name)} == expected


def test_a_recipe_keeps_the_digest_that_registries_hold_until_a_setting_does_something():
    def digest(task, *assignments):
        settings = resolve_settings({}, "paper", assignments)
        return recipe_digest(plan_task(task, settings, {f"{task}/a/train.txt": "0"}, "store"))

    assert (digest("segment"), digest("punctuate")) == ("2e3b02dfdd8ab099", "076c3bd1ca9af2f8")
    changes = ["mrt.keep=nll", "segmenter.pretrained=false", "adaptation.method=mrt", "noise.rate=0.1", "seed=1"]
    assert len({digest("segment"), *(digest("segment", change) for change in changes)}) == 1 + len(changes)
