import csv
import gzip
import subprocess
import sys

import pytest

from judou import JudouError
from judou.data.corpora import find_corpora
from judou.data.dvc_store import hash_of, recorded_version
from judou.data.manifest import Manifest
from judou.workspace.adding import Addition, add_corpus
from judou.workspace.setting_up import STARTER

LINES = (STARTER / "segment" / "starter-news" / "text.txt").read_text("utf-8").splitlines()


@pytest.fixture
def add(cli, workspace, tmp_path):
    def run(name, lines, *options, split="--train"):
        (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
        return cli("data", "add", name, "--task", "segment", split, tmp_path / "text.txt", *options)

    return run


def sets(workspace):
    return {text.name: text for corpus in find_corpora(workspace.data, "segment") for text in corpus.sets()}


def test_the_first_real_corpus_replaces_the_starter_data_of_its_task(add, workspace, cli):
    outcome = add("mine", LINES)
    assert "replaces the starter data" in outcome.err and "quick to cpu" in outcome.err
    assert list(sets(workspace)) == ["mine/train", "mine/dev", "mine/test"]
    assert (workspace.settings().profile, workspace.settings().default_criterion) == ("cpu", "default")
    assert recorded_version(workspace.root) == hash_of(workspace.data)
    listed = cli("data", "list").out
    assert "mine" in listed and "starter-prose" in listed and "starter-news" not in listed


@pytest.mark.parametrize("split", ["--test", "--raw"])
def test_a_corpus_without_train_leaves_the_starter_data(add, workspace, split):
    outcome = add("mine", LINES[:5], split=split)
    assert "starter-news/train" in sets(workspace)
    assert (workspace.settings().profile, workspace.settings().default_criterion) == ("quick", "starter")
    assert ("judou review" in outcome.err) == (split == "--raw")


def test_a_corpus_changes_only_when_asked_how(add, workspace):
    add("mine", LINES[:200])
    before = sets(workspace)
    assert "--append" in add("mine", LINES[200:]).err
    assert "follows the criterion default" in add("mine", LINES[200:], "--append", "--criterion", "pku").err
    assert add("mine", LINES[200:], "--append").status == 0
    assert "in the corpus already" in add("mine", LINES[200:], "--append").err
    after = sets(workspace)
    assert sum(len(text.sentences) for text in after.values()) == len(LINES)
    assert all(after[name].sentences[: len(text.sentences)] == text.sentences for name, text in before.items())
    assert add("mine", LINES[:50], "--replace").status == 0
    assert sum(len(text.sentences) for text in sets(workspace).values()) == 50


@pytest.mark.parametrize(
    ("name", "lines", "options", "message"),
    [
        ("../out", LINES, [], "cannot name a corpus"),
        ("mine", ["đây là tiếng Việt"], [], "line 1: the text is not Chinese"),
        ("mine", LINES, ["--dev", "nowhere.txt"], "Cannot read nowhere.txt"),
        ("mine", LINES, ["--append", "--replace"], "exclude each other"),
        ("starter-news", LINES, ["--append"], "is starter data"),
    ],
)
def test_a_refused_corpus_changes_nothing(add, workspace, name, lines, options, message):
    before = hash_of(workspace.data), workspace.settings()
    outcome = add(name, lines, *options)
    assert outcome.status == 1 and message in outcome.err
    assert (hash_of(workspace.data), workspace.settings()) == before


def test_removing_the_default_criterions_corpus_picks_another(add, workspace, cli):
    add("one", LINES[:100], "--criterion", "coarse")
    add("two", LINES[100:], "--criterion", "fine")
    assert workspace.settings().default_criterion == "coarse"
    assert "now fine" in cli("data", "remove", "one").err
    assert {text.corpus for text in sets(workspace).values()} == {"two"}


def test_text_that_might_follow_either_criterion_is_asked_about(add, workspace):
    add("public", LINES[:100], "--criterion", "ud")
    before = hash_of(workspace.data)
    asked = add("mine", LINES[100:200])
    assert asked.status == 1 and "`--criterion ud`" in asked.err and hash_of(workspace.data) == before
    assert add("mine", LINES[200:300], split="--raw").status == 0
    assert "`--criterion ud`" in add("mine", LINES[100:200], "--append").err
    assert add("mine", LINES[100:200], "--append", "--criterion", "ud").status == 0
    assert sets(workspace)["mine/train"].criterion == workspace.settings().default_criterion == "ud"
    assert "set `default_criterion: own`" in add("other", LINES[300:], "--criterion", "own").err


def test_fetch_lists_the_catalogue_and_names_it_for_an_unknown_corpus(workspace, cli):
    assert "CC BY-NC-SA 4.0" in cli("data", "fetch").out
    assert "It has: udc, zx" in cli("data", "fetch", "ucd").err


def test_replacing_keeps_the_criterion_and_says_which_splits_go(add, workspace, tmp_path):
    (tmp_path / "dev.txt").write_text("\n".join(LINES[200:]), "utf-8")
    add("mine", LINES[:200], "--criterion", "08", "--dev", tmp_path / "dev.txt")
    assert "no longer has its dev files" in add("mine", LINES[:100], "--replace").err
    assert sets(workspace)["mine/train"].criterion == "08"


def test_a_download_does_not_replace_files_appended_to_it(add, workspace, tmp_path):
    (tmp_path / "public.txt").write_text("\n".join(LINES[:200]), "utf-8")
    paths, manifest = {"train": tmp_path / "public.txt"}, Manifest(files=[], source="a catalogue")
    fetched = Addition("public", "segment", paths, manifest, if_present="refetch")
    add_corpus(workspace, fetched)
    assert add("public", LINES[200:], "--append", split="--raw").status == 0
    with pytest.raises(JudouError, match="files of your own"):
        add_corpus(workspace, fetched)
    assert "public/raw" in sets(workspace)


def test_raw_text_that_nothing_would_read_is_refused(cli, workspace):
    assert "no use for raw text" in cli("data", "add", "mine", "--task", "punctuate", "--raw", "judou.yaml").err


def test_a_folder_is_copied_as_it_is_and_add_shows_what_it_read(cli, workspace, tmp_path):
    (tmp_path / "mine/b").mkdir(parents=True)
    tagged = [" ".join(f"{word}/n" for word in line.split()) for line in LINES]
    (tmp_path / "mine/a.txt").write_text("\n".join(tagged[:100]))
    (tmp_path / "mine/b/c.gz").write_bytes(gzip.compress("\n".join(tagged[100:]).encode()))
    outcome = cli("data", "add", "mine", "--task", "segment", "--train", tmp_path / "mine")
    assert f"read as tagged: {len(LINES)} sentences" in outcome.out and f"line 2: {LINES[1]}" in outcome.out
    assert hash_of(workspace.data / "segment/mine/mine") == hash_of(tmp_path / "mine")
    assert sorted(s.labelled() for text in sets(workspace).values() for s in text.sentences) == sorted(LINES)


def test_dvc_brings_back_what_was_replaced_and_removed(add, workspace, cli):
    add("mine", LINES)
    pointer, before = (workspace.root / "data.dvc").read_bytes(), sets(workspace)
    assert add("mine", LINES[:50], "--replace").status == cli("data", "remove", "mine").status == 0
    (workspace.root / "data.dvc").write_bytes(pointer)
    subprocess.run([sys.executable, "-m", "dvc", "checkout"], check=True)
    assert sets(workspace) == before


def test_validates_status_tells_errors_from_warnings_and_it_changes_nothing(workspace, cli):
    assert cli("data", "validate", "--strict").status == 0
    before, news = recorded_version(workspace.root), workspace.data / "segment/starter-news/text.txt"
    news.write_text("\n".join([*LINES, "\x1b[2J hello"]))
    warned = cli("data", "validate")
    assert warned.status == 0 and "the text is not Chinese" in warned.out and "\x1b" not in warned.out
    assert cli("data", "validate", "--strict").status == 1
    news.write_text("<<<<<<< HEAD")
    (workspace.data / "punctuate/starter-prose/talk.txt").write_text("这不是越南语。")
    failed = cli("data", "validate")
    assert failed.status == 1 and "text.txt, line 1" in failed.err and "talk.txt, line 1" in failed.err
    assert recorded_version(workspace.root) == before


def test_audit_puts_a_spoilt_sentence_first_and_writes_it_as_text(workspace, cli):
    news = workspace.data / "segment/starter-news/text.txt"
    news.write_text("\n".join([*LINES, "=1+1 我 们今 天在学 校学 习了很 多东 西。"]))
    before = hash_of(workspace.data)
    outcome = cli("data", "audit", "--task", "segment", "--top", 2, "-o", "audit.csv")
    assert len(outcome.out.splitlines()) == 4 and f"starter-news/text.txt | {len(LINES) + 1} " in outcome.out
    content = (workspace.root / "audit.csv").read_text("utf-8")
    first, *others = csv.DictReader(content[1:].splitlines())
    assert content[0] == "\ufeff" and (first["file"], first["line"]) == (str(news.relative_to(workspace.root)), "513")
    assert first["given"].startswith("'=1+1 我 们今") and " 我们 今天 " in first["suggested"]
    assert 1 >= float(first["confidence"]) > 0.9 > float(others[-1]["confidence"]) > 0
    assert "never changes" in cli("data", "audit", "-o", "data/audit.csv").err
    assert hash_of(workspace.data) == before
