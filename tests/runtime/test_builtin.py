import pickle
import subprocess
import sys

import pytest

import judou
from judou.builtin import builtin_folder
from judou.data.corpora import Corpus
from judou.data.manifest import Manifest
from judou.runtime.segment.flat import engine

SENTENCE, WORDS = "我们明天去图书馆。", ["我们", "明天", "去", "图书馆", "。"]


def test_it_cuts_with_no_heavy_import_and_no_notice():
    code = f"import judou, sys; print(judou.cut({SENTENCE!r}), {{'numpy', 'regex', 'onnxruntime'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-W", "error", "-c", code], text=True) == f"{WORDS} set()\n"


@pytest.mark.parametrize(
    "words",
    [
        "买 Nike 鞋",
        "发 email 给 我",
        "装 Windows 系统",
        "好吃 😂 😂 👍",
        "2031-04-09 ， 2031-04-10",
        "号码 1 ， 2 ， 3",
    ],
)
def test_latin_words_emoji_and_listed_numbers_stand_alone(words):
    assert judou.cut(words.replace(" ", "")) == words.split()


def test_the_command_uses_it_outside_a_workspace(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text(f"{SENTENCE}\n他离开机场\n", "utf-8")
    (tmp_path / "words.txt").write_text("开机\n", "utf-8")
    assert cli("segment", "in.txt", "--dict", "words.txt").out == f"{' '.join(WORDS)}\n他 离开 机场\n"
    assert cli("segment", "in.txt", "--dict", "words.txt", "--force-dict").out.endswith(" 离 开机 场\n")
    assert "图书" in cli("segment", "in.txt", "--search").out.split()
    assert "Name one with --dict" in cli("segment", "in.txt", "--force-dict").err
    assert "Built in: builtin:segmenter, builtin:punctuator" in cli("segment", "in.txt", "--model", "builtin:other").err


def test_with_no_kernel_numpy_gives_the_same_words_after_a_notice(builtin, monkeypatch):
    pickled = pickle.dumps(builtin.with_words(["去图书馆"]))
    monkeypatch.setattr(engine, "_kernel", None)
    with pytest.warns(RuntimeWarning, match="C kernel is not built"):
        assert pickle.loads(pickled).cut(SENTENCE) == ["我们", "明天", "去图书馆", "。"]


def test_its_card_credits_the_sources_and_states_the_licence():
    folder = builtin_folder("builtin:segmenter")
    card = (folder / "README.md").read_text("utf-8")
    assert all(each in card for each in ("CC BY-SA 4.0", "jieba", "THUOCL", "Common Voice", "model-labelled"))
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 15e6


def test_its_gold_is_a_corpus_of_the_starter_criterion():
    folder = builtin_folder("builtin:segmenter").with_name("gold")
    sets = Corpus("segment", folder, Manifest.read(folder)).sets()
    assert {text.criterion for text in sets} == {judou.load("builtin:segmenter").criterion}
    assert sum(text.size for text in sets) > 45_000
