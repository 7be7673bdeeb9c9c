import json
import shutil
import subprocess
import sys

import pytest

import judou


@pytest.fixture(params=["segment", "fast"])
def bundle(bundles, tmp_path, request):
    return shutil.copytree(bundles[request.param], tmp_path / "bundle")


def test_import_and_load_bring_in_no_heavy_library_and_leave_logging_alone(bundle):
    code = (
        "import judou, logging, sys\n"
        "print(sorted({'numpy', 'pydantic'} & sys.modules.keys()))\n"
        "judou.load(sys.argv[1]).cut('你好')\n"
        "print(sorted({'torch', 'transformers', 'mlflow', 'kfp'} & sys.modules.keys()), logging.root.handlers)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, bundle], text=True) == "[]\n[] []\n"


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_up_to_the_present_one_loads(bundle, version):
    expected = judou.load(bundle).cut("今天下雨")
    manifest = json.loads((bundle / "bundle.json").read_text())
    (bundle / "bundle.json").write_text(json.dumps(manifest | {"format_version": version}))
    assert judou.load(bundle).cut("今天下雨") == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.onnx", "half", "model.onnx does not match its SHA-256"),
        ("model.onnx", None, "model.onnx is missing"),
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


def test_an_edited_spec_is_refused(bundle):
    manifest = json.loads((bundle / "bundle.json").read_text())
    manifest["spec"]["default_criterion"] = "other"
    (bundle / "bundle.json").write_text(json.dumps(manifest))
    with pytest.raises(judou.JudouError, match=r"the spec in bundle\.json does not match"):
        judou.load(bundle)


@pytest.mark.parametrize("branch", ["segment", "fast", "punctuate"])
def test_results_do_not_depend_on_the_threads_and_memory_levels_off(bundles, branch):
    """In a new process, since this one's freed memory would hide a leak."""
    code = """
import judou, psutil, sys
one, two = (judou.load(sys.argv[1], threads=threads) for threads in (1, 2))
text = "订单明天送到 hàng sẽ đến vào ngày mai " * 12
answer = (lambda m, t: m.tokenize(t)) if hasattr(one, "cut") else (lambda m, t: m.label(t.split()))
assert answer(one, text) == answer(two, text)
for call in range(5000):
    (one.cut if hasattr(one, "cut") else one.restore)(text[call % 7 : call * 13 % 101])
    if call in (999, 4999):
        print(psutil.Process().memory_info().rss)
"""
    warm, last = map(int, subprocess.check_output([sys.executable, "-c", code, bundles[branch]]).split())
    assert last - warm < 2e6
