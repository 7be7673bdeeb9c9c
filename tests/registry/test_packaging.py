"""The saved pyfunc: what its folder holds, and what it answers through MLflow's own request handler."""

import json
import shutil
import sys
from pathlib import Path

import mlflow.pyfunc
import pandas as pd
import pytest
from mlflow.exceptions import MlflowException
from mlflow.pyfunc.scoring_server import invocations

import judou
from judou.builtin import builtin_folder
from judou.registry import packaging

SPEECH = "hôm nay trời đẹp"


def saved(bundle, folder):
    packaging.save_pyfunc(shutil.copytree(bundle, folder / "bundle"), folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def models(bundles, tmp_path_factory):
    folders = {branch: saved(bundles[branch], tmp_path_factory.mktemp(branch)) for branch in ("segment", "punctuate")}
    return {branch: mlflow.pyfunc.load_model(str(folder)) for branch, folder in folders.items()}


def ask(model, body):
    data, kind = (body, "text/csv") if isinstance(body, str) else (json.dumps(body), "application/json")
    return json.loads(invocations(data, kind, model, model.metadata.get_input_schema()).response)["predictions"]


@pytest.mark.parametrize("params", [{}, {"capitalize": True}, {"capitalize": True, "final_mark": False}])
def test_a_punctuator_obeys_its_params(models, punctuator, params):
    assert ask(models["punctuate"], {"inputs": [SPEECH], "params": params}) == [punctuator.restore(SPEECH, **params)]


def test_a_fast_segmenter_is_served_with_the_kernel_that_it_carries(tmp_path):
    model = mlflow.pyfunc.load_model(str(saved(builtin_folder("builtin:segmenter"), tmp_path)))
    engine = type(model.unwrap_python_model()._model._engine)
    assert engine.__name__ == "KernelEngine" and engine.__module__.startswith("judou_serving_")
    assert ask(model, {"inputs": ["今天下雨"]}) == [judou.cut("今天下雨")]


def test_a_segmenter_obeys_its_criterion(models, segmenter, monkeypatch):
    cutter = models["segment"].unwrap_python_model()._model._engine.decoder
    read, followed = cutter.read, []
    monkeypatch.setattr(cutter, "read", lambda gaps, criterion: followed.append(criterion) or read(gaps, criterion))
    for criterion in segmenter.criteria:
        words = ask(models["segment"], {"inputs": ["今天下雨"], "params": {"criterion": criterion}})
        assert words == [segmenter.with_criterion(criterion).cut("今天下雨")]
    ask(models["segment"], {"inputs": ["今天下雨"]})
    assert followed == [*segmenter.criteria, segmenter.criterion]


def test_a_table_with_one_column_is_read(models, punctuator):
    expected = [punctuator.restore(SPEECH)]
    assert ask(models["punctuate"], f"text\n{SPEECH}\n") == expected
    assert models["punctuate"].predict(pd.DataFrame({"text": [SPEECH]})) == expected


@pytest.mark.parametrize(
    ("branch", "body", "cause"),
    [
        ("punctuate", {"inputs": [SPEECH], "params": {"capitalise": True}}, "takes: capitalize, final_mark"),
        ("punctuate", {"inputs": [SPEECH], "params": {"capitalize": "no"}}, "Invalid parameters"),
        ("segment", {"inputs": ["下雨"], "params": {"capitalize": True}}, "takes: criterion"),
        ("segment", {"inputs": ["下雨"], "params": {"criterion": "pku"}}, "has not learnt the criterion 'pku'"),
        ("segment", {"dataframe_split": {"columns": ["id", "text"], "data": [["a", "下雨"]]}}, None),
        ("segment", {"dataframe_records": [{"id": "a", "text": "下雨"}]}, None),
        ("segment", {"inputs": [["a", "下雨"]]}, "2 columns"),
        ("segment", {"inputs": {"id": ["a"], "text": ["下雨"]}}, "2 columns"),
        ("segment", {"instances": [{"id": "a", "text": "下雨"}]}, None),
        ("segment", "id,text\na,下雨\n", "2 columns"),
    ],
)
def test_what_would_be_ignored_is_a_bad_request(models, branch, body, cause):
    with pytest.raises(MlflowException, match=cause) as refusal:
        ask(models[branch], body)
    assert refusal.value.get_http_status_code() == 400


def test_the_folder_carries_subpackages_and_names_no_local_path_even_after_loading(bundles, tmp_path, monkeypatch):
    source = shutil.copytree(Path(judou.__file__).parent, tmp_path / "source")
    (source / "runtime/inner").mkdir()
    (source / "runtime/inner/__init__.py").touch()
    for name in ("pyproject.toml", "uv.lock"):
        (tmp_path / name).write_text(f"# {tmp_path}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(packaging, "_PACKAGE", source)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    folder = saved(bundles["fast"], tmp_path)
    assert mlflow.pyfunc.load_model(str(folder)).predict(["雨"]) == [["雨"]]
    assert len(list(folder.glob("code/*/runtime/inner/__init__.py"))) == 1
    assert not list(folder.rglob("__pycache__"))
    assert ": /" not in (folder / "MLmodel").read_text()
    places = [str(place).encode() for place in (tmp_path, Path(judou.__file__).parent, sys.prefix)]
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if any(place in path.read_bytes() for place in places)] == []
