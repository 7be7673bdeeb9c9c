import pytest

from judou import JudouError
from judou.corpus.adding import Addition, add_corpus
from judou.corpus.corpora import find_corpora
from judou.corpus.manifest import Manifest
from judou.corpus.setting_up import STARTER
from judou.corpus.versions import hash_of, recorded_version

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
    assert ("judou data fetch udc" in outcome.err) == (split == "--raw")


def test_a_corpus_changes_only_when_asked_how(add, workspace):
    add("mine", LINES[:200])
    before = sets(workspace)
    assert "--append" in add("mine", LINES[200:]).err
    assert "follows the criterion default" in add("mine", LINES[200:], "--append", "--criterion", "pku").err
    assert add("mine", LINES[200:], "--append").status == 0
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
