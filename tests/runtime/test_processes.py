"""Models in other processes: pickled, spawned and forked."""

import copy
import multiprocessing
import pickle
import shutil
import subprocess
import sys

import cloudpickle
import joblib
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import judou

TEXT = "今天下雨，我们明天见 hôm nay [SEP] </s> trời đẹp"


def answer(model):
    return model.tokenize(TEXT) if hasattr(model, "cut") else model.label(TEXT.split())


@pytest.fixture(params=["segment", "fast", "punctuate"])
def model(bundles, tmp_path, request):
    """Its folder is gone, as a download from a registry is."""
    folder = shutil.copytree(bundles[request.param], tmp_path / "bundle")
    loaded = judou.load(folder)
    shutil.rmtree(folder)
    return (
        loaded.with_words(["天下雨，我"], force=True).with_criterion(loaded.criteria[-1])
        if hasattr(loaded, "cut")
        else loaded
    )


@pytest.mark.parametrize("library", [pickle, cloudpickle])
def test_a_pickled_model_gives_the_same_answers_and_can_be_pickled_again(model, library):
    once = library.loads(library.dumps(model))
    assert answer(once) == answer(library.loads(library.dumps(once))) == answer(copy.deepcopy(once)) == answer(model)


def test_a_pickled_segmenter_keeps_its_criterion(segmenter):
    for criterion in segmenter.criteria:
        assert pickle.loads(pickle.dumps(segmenter.with_criterion(criterion))).criterion == criterion


def test_joblib_saves_a_vectoriser_with_its_dictionary(any_segmenter, tmp_path):
    vectoriser = CountVectorizer(analyzer=any_segmenter.with_words(["天下雨，我"], force=True).cut).fit([TEXT])
    joblib.dump(vectoriser, tmp_path / "vectoriser.joblib")
    loaded = joblib.load(tmp_path / "vectoriser.joblib")
    assert loaded.transform(["天下雨，我"])[0, loaded.vocabulary_["天下雨，我"]] == 1


def test_a_spawned_pool_gives_the_same_answers(model):
    method = model.cut if hasattr(model, "cut") else model.restore
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map_async(method, [TEXT, ""]).get(120) == [method(TEXT), method("")]


def test_weights_that_were_overwritten_are_not_pickled_as_the_model(bundles, tmp_path):
    folder = shutil.copytree(bundles["fast"], tmp_path / "bundle")
    loaded = judou.load(folder)
    (folder / "model.onnx").write_bytes((bundles["segment"] / "model.onnx").read_bytes())
    with pytest.raises(judou.JudouError, match="overwritten"):
        pickle.dumps(loaded)


@pytest.mark.parametrize("branch", ["segment", "fast", "punctuate"])
def test_a_forked_child_answers_and_exits_and_the_parent_keeps_its_threads(bundles, branch, tmp_path, monkeypatch):
    code = """
import judou, os, psutil, shutil, signal, sys
model = judou.load(sys.argv[1])
shutil.rmtree(sys.argv[1])
answer = lambda: (model.cut if hasattr(model, "cut") else model.restore)("今天下雨 hôm nay trời đẹp " * 20)
expected, threads = answer(), psutil.Process().num_threads()
for asks in (True, False):
    if not (child := os.fork()):
        signal.alarm(30)
        sys.exit(asks and answer() != expected)
    print(os.waitpid(child, 0)[1], flush=True)
print(answer() == expected, psutil.Process().num_threads() == threads)
"""
    monkeypatch.setenv("PYTHON_CPU_COUNT", "4")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # OpenBLAS ends its own threads at a fork
    folder = shutil.copytree(bundles[branch], tmp_path / "bundle")
    assert subprocess.check_output([sys.executable, "-c", code, folder], text=True) == "0\n0\nTrue True\n"
