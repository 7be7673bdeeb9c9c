import json
import shutil
import subprocess
import sys

import pytest

import judou


@pytest.fixture
def bundle(bundles, tmp_path):
    return shutil.copytree(bundles["segment"], tmp_path / "bundle")


def test_import_and_load_bring_in_no_heavy_library_and_leave_logging_alone(bundle):
    code = (
        "import judou, logging, sys\n"
        "print(sorted({'numpy', 'pydantic'} & sys.modules.keys()))\n"
        "judou.load(sys.argv[1]).cut('你好')\n"
        "print(sorted({'torch', 'transformers', 'mlflow', 'kfp'} & sys.modules.keys()), logging.root.handlers)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, bundle], text=True) == "[]\n[] []\n"


def test_a_bundle_has_a_card_and_its_lineage(bundle):
    stages = {each["stage"]: each for each in json.loads((bundle / "bundle.json").read_text())["lineage"]["stages"]}
    assert "segment/starter-news/text.txt" in stages["fetch"]["settings"]["files"]
    assert stages["finetune_mrt"]["settings"]["mrt"]["lambda"] == 0.1
    assert all(stage["run_id"] and stage["code"] for stage in stages.values())
    assert "model-written and model-labelled" in (bundle / "README.md").read_text()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.onnx", "half", "model.onnx does not match its SHA-256"),
        ("tokenizer.json", None, "tokenizer.json is missing"),
        ("bundle.json", None, "is not a bundle"),
        ("bundle.json", "{", "bundle.json cannot be read"),
        ("bundle.json", '{"format_version": 1}', "bundle.json cannot be read"),
        ("bundle.json", '{"format_version": 99}', "has format 99, newer"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused_with_the_cause(bundle, name, content, cause):
    (bundle / name).unlink()
    if content:
        (bundle / name).write_text(content)
    with pytest.raises(judou.JudouError, match=cause):
        judou.load(bundle)
