"""`judou drift`, with the built-in models."""

import json
import shutil
from unicodedata import normalize

import pytest

from judou.builtin import PUNCTUATOR, SEGMENTER, builtin_folder
from judou.data.corpora import find_corpora
from judou.evaluation.profiles import PROFILE
from judou.runtime.manifest import read_spec, write_manifest
from judou.workspace.setting_up import STARTER
from pages import DOCS

POSTS = DOCS / "posts.txt"


def held_out(task):
    """The starter data's test sentences, which are in no profile."""
    sets = (text for corpus in find_corpora(STARTER, task) for text in corpus.sets() if text.split == "test")
    return [sentence for text in sets for sentence in text.sentences]


@pytest.fixture
def drift(cli, tmp_path):
    def run(lines, model=SEGMENTER, *options):
        (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
        return cli("drift", tmp_path / "text.txt", "--model", model, *options)

    return run


def test_text_of_the_models_own_domain_has_not_drifted(drift):
    outcome = drift("".join(sentence.words) for sentence in held_out("segment"))
    assert (outcome.status, outcome.err) == (0, "") and outcome.out.startswith("No drift")


def test_another_domain_exits_with_1_lists_its_new_words_and_points_to_review(cli, tmp_path):
    rows = "".join(f"{number},{line}\n" for number, line in enumerate(POSTS.read_text().splitlines()))
    (file := tmp_path / "new posts.csv").write_text(f"id,body\n{rows}", "gbk")
    outcome = cli("drift", file, "--model", SEGMENTER, "--encoding", "gbk", "--column", "body", "--json", "--top", 2)
    found = json.loads(outcome.out)
    assert outcome.status == 1 and found["drift"] and found["score"] > found["threshold"]
    assert found["new_words"] == [{"word": "岩板", "count": 3}, {"word": "云杉木", "count": 2}]
    assert found["text"]["confidence"] < found["dev"]["confidence"] and found["text"]["sentences"] == 44
    assert f"judou review '{file}' --model {SEGMENTER} --encoding gbk --column body -o" in outcome.err


def test_a_punctuator_sees_the_same_with_marks_and_without_and_notices_lost_accents(drift):
    sentences = held_out("punctuate")
    bare = drift((" ".join(each.words).lower() for each in sentences), PUNCTUATOR, "--json")
    assert bare.status == 0 and drift((each.labelled() for each in sentences), PUNCTUATOR, "--json") == bare
    plain = (normalize("NFD", " ".join(each.words)).encode("ascii", "ignore").decode() for each in sentences)
    assert drift(plain, PUNCTUATOR).status == 1


@pytest.mark.parametrize("model", [SEGMENTER, PUNCTUATOR])
def test_a_script_that_the_model_cannot_read_is_drift(drift, model):
    lines = (f"сегодня утром пришло {number} новых писем" for number in range(100))
    assert drift(lines, model, "--format", "text").status == 1


@pytest.mark.parametrize(
    ("lines", "cause"),
    [(["我们明天去图书馆。"] * 1000, "too little text to tell drift from chance: 5 words"), ([], "holds no text")],
)
def test_too_little_text_is_no_verdict(drift, lines, cause):
    outcome = drift(lines)
    assert (outcome.status, outcome.out) == (2, "") and cause in outcome.err


@pytest.mark.parametrize("branch", ["segment", "fast", "punctuate"])
def test_a_released_bundle_says_that_it_has_no_profile(cli, bundles, branch):
    outcome = cli("drift", POSTS, "--model", bundles[branch])
    assert outcome.status == 2 and "has no profile" in outcome.err


def test_an_error_never_exits_as_drift_does(cli, tmp_path, monkeypatch):
    assert cli("drift", tmp_path / "absent.txt", "--model", SEGMENTER).status == 2
    bundle = shutil.copytree(builtin_folder(SEGMENTER), tmp_path / "bundle")
    (bundle / PROFILE).write_text('{"format_version": 2}')
    assert "does not match its SHA-256" in cli("drift", POSTS, "--model", bundle).err
    write_manifest(bundle, "flat", read_spec(bundle), {})
    outcome = cli("drift", POSTS, "--model", bundle)
    assert outcome.status == 2 and "Upgrade judou" in outcome.err
    monkeypatch.setattr("judou.cli.drift.drift_of", None)
    assert cli("drift", POSTS, "--model", SEGMENTER).status == 2


def test_the_review_that_it_suggests_reads_the_file_as_it_did(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.txt").write_text(
        "".join(f"{n} {line}\n" for n, line in enumerate(POSTS.read_text().splitlines()))
    )
    assert "--input-format" in cli("review", "posts.txt", "-o", "review.txt").err
    suggested = cli("drift", "posts.txt", "--format", "text").err.splitlines()[-1].split()
    assert suggested[:2] == ["judou", "review"] and cli(*suggested[1:]).status == 0
