import pytest

from judou.data.corpora import find_corpora
from judou.data.word_lists import load_word_lists, save_word_lists


def test_word_lists_are_added_appended_listed_and_valid(workspace, cli, tmp_path):
    for line, more in [("云杉 100 n", []), ("冷杉", ["--append", "--encoding=gbk"])]:
        (tmp_path / "words.txt").write_text(line, "gbk" if more else "utf-8")
        added = cli("data", "add", "trees", "--task=segment", "--words", tmp_path / "words.txt", *more)
        assert "trees has a word list." in added.out
    assert "a word list" in cli("data", "list").out
    checked = cli("data", "validate")
    assert checked.status == 0 and "trees" not in checked.err
    save_word_lists(find_corpora(workspace.data, "segment")[-1].word_lists, tmp_path)
    assert load_word_lists(tmp_path) == [("云杉", 100), ("冷杉", None)]


@pytest.mark.parametrize(
    ("task", "content", "cause"),
    [
        ("segment", "云杉\n云杉,建材\n", "line 2"),
        ("segment", "\n", "has no words"),
        ("punctuate", "云杉", "--task segment"),
    ],
)
def test_a_bad_list_changes_nothing(workspace, cli, tmp_path, task, content, cause):
    (tmp_path / "words.txt").write_text(content, "utf-8")
    assert cause in cli("data", "add", "trees", f"--task={task}", "--words", tmp_path / "words.txt").err
    assert not (workspace.data / task / "trees").exists()
