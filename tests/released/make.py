"""Made the files of this folder. It runs only with the release's own source and tests on PYTHONPATH.

Usage: make.py EMPTY_FOLDER OUTPUT_FOLDER
"""

import gzip
import json
import shutil
import subprocess
import sys
import tarfile
from dataclasses import asdict
from pathlib import Path

import judou
import tiny
from judou.corpus.corpora import find_corpora
from judou.corpus.setting_up import STARTER
from judou.text.bmes import TAGS, tags_of_words
from judou.text.marks import MARKS

NAMES = ("segmenter", "segmenter-fast", "punctuator")
SMALL = ["segmenter.epochs=2", "student.embedding=16", "student.width=24", "student.epochs=8", "punctuator.epochs=4"]
SMALL += ["punctuator.head_learning_rate=0.01", "punctuator.budget=40000", "gate.floor.segment=30"]
SMALL += ["default_criterion=house", "cluster.image=registry.example/judou:1"]


def run(*arguments):
    return subprocess.check_output([sys.executable, "-P", "-m", "judou", *map(str, arguments)], cwd=work, text=True)


def conllu(forms):
    return "".join(f"{n}\t{form}" + "\t_" * 8 + "\n" for n, form in enumerate(forms, 1))


def add(name, task, split, file, lines, *options, encoding="utf-8"):
    content = ("\n".join(lines) + "\n").encode(encoding)
    (root / file).write_bytes(gzip.compress(content) if file.endswith(".gz") else content)
    run("data", "add", name, "--task", task, f"--{split}", root / file, "--encoding", encoding, *options)


def add_chinese():
    news, life, science = (
        [line.split() for line in (STARTER / f"segment/starter-{name}/text.txt").read_text().splitlines()]
        for name in ("news", "life", "science")
    )

    def columns(words):
        return "".join(f"{c}\t{TAGS[tag]}\n" for c, tag in zip("".join(words), tags_of_words(words), strict=True))

    house, more = ["--criterion", "house"], ["--criterion", "house", "--append"]
    add("news", "segment", "train", "words.txt", map(" ".join, news[:300]), *house)
    add("news", "segment", "train", "tagged.txt", (" ".join(f"{w}/n" for w in s) for s in news[300:400]), *more)
    add("news", "segment", "train", "columns.tsv", map(columns, news[400:]), *more)
    add("life", "segment", "train", "life.conllu", map(conllu, life[:400]), "--criterion", "talk")
    add("life", "segment", "train", "life.jsonl", (json.dumps({"words": s}) for s in life[400:]), "--append")
    add("science", "segment", "test", "gbk.txt", map(" ".join, science[:60]), *house, encoding="gbk")
    add("posts", "segment", "raw", "posts.txt.gz", map("".join, science[60:]))


def add_vietnamese():
    (corpus,) = find_corpora(STARTER, "punctuate")
    talk = corpus.files[2][1]
    third, prose = len(talk) // 3, STARTER / "punctuate/starter-prose"
    pairs = [list(zip(each.words, each.labels, strict=True)) for each in talk]
    add("prose", "punctuate", "train", "prose.txt", (prose / "reports.txt").read_text().splitlines())
    add("talk", "punctuate", "train", "talk.txt", (" ".join(pair) for each in pairs[:third] for pair in each))
    forms = ([form for word, label in each for form in (word, MARKS[label]) if form] for each in pairs[third:-third])
    add("talk", "punctuate", "train", "talk.conllu", map(conllu, forms), "--append")
    records = (json.dumps({"words": each.words, "labels": each.labels}) for each in talk[-third:])
    add("talk", "punctuate", "train", "talk.jsonl", records, "--append")


def answers():
    def sentences(task):
        return [sentence for text in tiny.starter(task, "test") for sentence in text.sentences[:30]]

    chinese = ["".join(each.words) for each in sentences("segment")]
    chinese += ["", "一共卖了23,650台，多了7.5%", "写信到lan@example.org吧 👩‍🌾", "这个问题已经解决了" * 30]
    vietnamese = [" ".join(each.words).lower() for each in sentences("punctuate")]
    vietnamese += ["", "GIÁ TĂNG 2,5%", "sao ? thật! tăng 5 % lên", " ".join(vietnamese)]
    found = {}
    for name in NAMES:
        model = judou.load(output / "bundles" / name)
        if name == "punctuator":
            found[name] = {text: model.restore(text, capitalize=True) for text in vietnamese}
        else:
            found[name] = {text: [list(asdict(t).values()) for t in model.tokenize(text)] for text in chinese}
    sets = [text for task in ("segment", "punctuate") for c in find_corpora(work / "data", task) for text in c.sets()]
    found["sets"] = {text.name: [len(text.sentences), text.size] for text in sets}
    found["versions"] = json.loads(run("models", "list", "--json"))
    found["history"] = {name: json.loads(run("models", "history", name, "--json")) for name in NAMES}
    return found


def as_nobody(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False) if "__pycache__" not in member.name else None


root, output = map(Path, sys.argv[1:])
(work := root / "work").mkdir()
run("init")
add_chinese()
add_vietnamese()
for architecture in ("bert", "xlm-roberta"):
    tiny.save_encoder(architecture, work / "encoders" / architecture)
chosen = [*tiny.assignments("encoders/bert", "encoders/xlm-roberta"), *SMALL]
every_key = run("settings", "--profile=quick", *(f"--set={each}" for each in chosen))
(work / "judou.yaml").write_text("format_version: 1\n" + every_key.replace(f"{work}/", ""))
run("run")
run("run", "--task=punctuate", "--set=seed=14")
run("run", "--task=segment", "--set=student.epochs=9")
run("models", "promote", "punctuator", 2, "--why", "to be rolled back")
run("models", "rollback", "punctuator", "--why", "a trial")
run("models", "promote", "segmenter-fast", 2, "--why", "it trained for longer")
(work / "heads.yaml").write_text(
    "format_version: 1\nmodel: punctuator\nseeds: [13]\nsettings: {mrt.search: sample}\n"
    "variants:\n  bilstm: {punctuator.head: bilstm}\nfrozen: [bilstm]\n"
)
run("experiment", "heads.yaml", "--final", "--csv", "results.csv")
subprocess.run([sys.executable, "-m", "dvc", "remote", "add", "--default", "team", "remote"], cwd=work, check=True)
run("pipeline", "publish")
run("clean", "--all")
for name in NAMES:
    run("models", "export", f"models:/{name}@champion", output / "bundles" / name)
(output / "answers.json").write_text(json.dumps(answers(), ensure_ascii=False))
shutil.rmtree(work / ".dvc/tmp")
for log in work.glob(".judou/runs/*/log.txt"):
    log.unlink()
with tarfile.open(output / "workspace.tar.xz", "w:xz") as archive:
    archive.add(work, "work", filter=as_nobody)
