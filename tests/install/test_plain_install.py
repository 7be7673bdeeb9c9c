"""`pip install .` in an environment of its own: it runs bundles, and names the way to everything else."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

import judou

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
    subprocess.run([*pip, f"--constraint={CHECKOUT / 'constraints.txt'}", CHECKOUT], check=True)
    return folder


def run(environment, program, *arguments, text=""):
    command = [environment / "bin" / program, *arguments]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", cwd=environment)


def test_it_is_small_and_has_none_of_the_pipelines_libraries(environment):
    files = [path for path in environment.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) <= 300e6
    installed = {path.name for path in environment.glob("lib/*/site-packages/*")}
    assert "onnxruntime" in installed and not installed & {"torch", "mlflow", "kfp", "dvc", "pandas", "transformers"}


@pytest.mark.parametrize("branch", ["segment", "fast"])
def test_it_segments(environment, bundles, branch):
    done = run(environment, "judou", "segment", "--model", bundles[branch], text="我们明天去学校。\n")
    assert done.stdout.split() == judou.load(bundles[branch]).cut("我们明天去学校。"), done.stderr


def test_it_segments_at_once_with_the_built_in_model_and_the_kernel(environment):
    done = run(environment, "judou", "segment", text="我们明天去图书馆。\n")
    assert (done.stdout, done.stderr) == ("我们 明天 去 图书馆 。\n", "")


def test_it_punctuates_captions_at_once_with_the_built_in_model(environment):
    done = run(
        environment, "judou", "punctuate", "--capitalize", text="1\n00:00:01,000 --> 00:00:02,000\ntôi ở hà nội\n"
    )
    assert done.stdout == "1\n00:00:01,000 --> 00:00:02,000\nTôi ở Hà Nội.\n", done.stderr


def test_it_punctuates(environment, bundles, punctuator):
    done = run(environment, "judou", "punctuate", "--model", bundles["punctuate"], text="mai em đi học không\n")
    assert done.stdout == punctuator.restore("mai em đi học không") + "\n", done.stderr


@pytest.mark.parametrize("arguments", [["run"], ["data", "list"], ["segment", "--model", "models:/segmenter/1"]])
def test_what_needs_the_pipeline_says_which_command_to_run(environment, arguments):
    done = run(environment, "judou", *arguments)
    assert done.returncode == 1 and done.stderr.startswith("Error: ") and "pip install '.[train]'" in done.stderr


def test_help_lists_every_verb_and_python_gets_the_same_advice(environment):
    assert {"segment", "run", "data"} <= set(run(environment, "judou", "--help").stdout.split())
    failed = run(environment, "python", "-c", "import judou; judou.load('models:/segmenter@champion')")
    assert "JudouError" in failed.stderr and "pip install '.[train]'" in failed.stderr


def test_it_tells_drift_and_names_the_install_for_a_format_that_needs_one(environment, tmp_path):
    done = run(environment, "judou", "drift", CHECKOUT / "docs/posts.txt")
    assert done.returncode == 1 and done.stdout.startswith("Drift"), done.stderr
    (tmp_path / "page.html").write_text("<!doctype html><html><body><p>我们明天去学校。</p></body></html>")
    done = run(environment, "judou", "drift", tmp_path / "page.html")
    assert done.returncode == 2 and "pip install '.[train]'" in done.stderr
