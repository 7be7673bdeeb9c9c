"""Brings a corpus into a workspace, whole or not at all."""

import filecmp
import io
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

from judou.data.corpora import Corpus, find_corpora
from judou.data.documents import files_in
from judou.data.formats.corrections import read_corrections
from judou.data.formats.reading import Format, read_file
from judou.data.manifest import MANIFEST, CorpusFile, CorrectionFile, Holdout, Manifest
from judou.data.sentences import Split
from judou.data.splits import holdout_share
from judou.data.validation.suites import Finding, Suites
from judou.data.validation.validator import check_corrections, check_file, raise_errors
from judou.errors import JudouError
from judou.plurals import counted
from judou.runtime.segment.entries import file_entries, read_entries
from judou.tasks import TASKS
from judou.tasks.sentence import TaskName
from judou.text.decoding import decode
from judou.workspace import Workspace
from judou.workspace.changing import Change, changing_data

_NAME = re.compile(r"\w[\w.-]{0,63}")
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Addition:
    """A request to add files to a new or an existing corpus."""

    name: str
    task: TaskName
    paths: Mapping[Split, Path]
    manifest: Manifest = field(default_factory=lambda: Manifest(files=[]))  # all but the files and the holdout
    format: Format | None = None
    encoding: str = "utf-8"
    if_present: Literal["refuse", "append", "replace", "refetch"] = "refuse"  # refetch replaces only the same download
    column: str | None = None  # of a table, by its header or its number
    word_list: Path | None = None
    term_list: Path | None = None
    corrections: Path | None = None


def add_corpus(workspace: Workspace, addition: Addition) -> tuple[Corpus, list[str]]:
    """Check the files, copy them into the corpus, and version the data.

    Returns the corpus, with only its new files parsed so far, and what the user should be told.
    """
    if not _NAME.fullmatch(addition.name):
        raise JudouError(f"{addition.name!r} cannot name a corpus. Use up to 64 letters, digits, `_`, `-` and `.`.")
    if "raw" in addition.paths and not TASKS[addition.task].uses_raw_text:
        raise JudouError("The punctuator has no use for raw text. Punctuated prose holds its labels: train on it.")
    if (addition.word_list or addition.term_list) and not TASKS[addition.task].tags_mark_words:
        raise JudouError("Only the segmenter has a use for a list of words or terms. Give --task segment.")
    target = workspace.data / addition.task / addition.name
    verb = {"refuse": "add", "refetch": "fetch"}.get(addition.if_present, addition.if_present)
    with changing_data(workspace, f"{verb} {addition.name}") as change:
        before = find_corpora(workspace.data, addition.task)
        present = next((each.manifest for each in before if each.name == addition.name), None)
        manifest, draft = _first_draft(addition, present), change.scratch / "new"
        if TASKS[addition.task].has_criteria:
            _check_criterion(addition, manifest, before, workspace.settings().default_criterion)
        if manifest.file_names:
            shutil.copytree(target, draft)
        draft.mkdir(exist_ok=True)
        corpus = Corpus(addition.task, target, manifest)
        notes = _take_files(addition, corpus, draft, before)
        if present and (lost := _kinds_of_file(present) - _kinds_of_file(manifest)):
            splits = ", ".join(sorted(lost))
            notes.append(f"{addition.name} no longer has its {splits} files. `judou data history` shows the way back.")
        change.put(draft, target)
        if manifest.trains and not manifest.starter:
            notes += _retire_starter(workspace, change, corpus, before)
        if TASKS[addition.task].has_criteria:
            notes += change.keep_criterion_taught(manifest.criterion)
            followed = change.settings.get("default_criterion", workspace.settings().default_criterion)
            if manifest.trains and manifest.criterion != followed:
                notes.append(
                    f"`cut` and the fast segmenter follow the criterion {followed}. To have them follow "
                    f"{corpus.name}, set `default_criterion: {manifest.criterion}` in judou.yaml."
                )
        has_labels = any(_is_real(each) or each.manifest.corrects for each in [corpus, *before])
        if "raw" in addition.paths and not has_labels:
            notes.append("Raw text has no labels to learn from. Add --terms too, or correct some with `judou review`.")
    return corpus, notes


def _kinds_of_file(manifest: Manifest) -> set[str]:
    others = {"correction": manifest.corrections, "word list": manifest.word_lists, "term": manifest.term_lists}
    return {*(file.split for file in manifest.files), *(kind for kind, files in others.items() if files)}


def _check_criterion(addition: Addition, manifest: Manifest, before: list[Corpus], followed: str) -> None:
    """Text under a criterion that nobody chose, and that `cut` does not follow, would reach no model in use."""
    is_named = "criterion" in addition.manifest.model_fields_set
    if addition.corrections and is_named and not addition.paths and manifest.criterion != followed:
        raise JudouError(f"Corrections follow the criterion in use, which is {followed}. Leave out --criterion.")
    if "train" not in addition.paths or is_named:
        return
    real = [each for each in before if _is_real(each)]
    if any(each.name == addition.name for each in real) or manifest.criterion == followed:
        return
    if following := [each.name for each in real if each.manifest.criterion == followed]:
        raise JudouError(
            f"Which segmentation criterion does {addition.name} follow? The models follow {followed}, as "
            f"{', '.join(following)} does. Give `--criterion {followed}` if your text is cut by the same rules. "
            "If it has rules of its own, give `--criterion NAME`, and set `default_criterion: NAME` in judou.yaml."
        )


def _first_draft(addition: Addition, present: Manifest | None) -> Manifest:
    """The manifest to which the new files are added."""
    name, given = addition.name, addition.manifest.model_copy(deep=True)
    if present is None:
        return given
    if addition.if_present == "refuse":
        raise JudouError(f"The corpus {name} exists. Add to it with --append, or use --replace.")
    if addition.if_present == "refetch" and (present.source != given.source or present.appended):
        raise JudouError(f"The corpus {name} holds files of your own. Rename or remove it first.")
    if "criterion" not in given.model_fields_set and not present.starter:
        given.criterion = present.criterion
    if addition.if_present != "append":
        return given
    if present.starter:
        raise JudouError(f"{name} is starter data, which a real corpus replaces. Give your files another name.")
    if given.criterion != present.criterion and present.trains:
        raise JudouError(f"{name} follows the criterion {present.criterion}. Add another corpus.")
    return present.model_copy(update={"appended": True, "criterion": given.criterion}, deep=True)


def _take_files(addition: Addition, corpus: Corpus, draft: Path, before: list[Corpus]) -> list[str]:
    suites, findings, manifest = Suites(), [], corpus.manifest
    for split, path in addition.paths.items():
        shown = f"{addition.name}/{path.name}" if addition.if_present == "refetch" else str(path)
        file_format, sentences = read_file(
            path, addition.task, addition.format, addition.encoding, shown, split == "raw", addition.column
        )
        for file in (file for file in manifest.files if file.split == split):
            if filecmp.cmp(path, draft / file.name, shallow=False):
                raise JudouError(f"{shown} is in the corpus already, as {corpus.display_path(file.name)}.")
        findings += check_file(suites, shown, sentences, addition.task, labelled=split != "raw")
        if split == "train" and not manifest.trains:
            given = {*addition.paths, *(file.split for file in manifest.files)}
            shares = {held: holdout_share(len(sentences)) for held in ("dev", "test") if held not in given}
            manifest.holdout = Holdout(**shares)
        name = _free_name(draft, path.resolve().name if path.is_dir() else path.name)
        _copy(path, draft / name)
        corpus.parsed[name] = sentences
        manifest.files.append(
            CorpusFile(name=name, split=split, format=file_format, encoding=addition.encoding, column=addition.column)
        )
    if addition.word_list:
        manifest.word_lists.append(_take_word_list(addition.word_list, addition.encoding, draft))
    if addition.term_list:
        manifest.term_lists.append(_take_word_list(addition.term_list, addition.encoding, draft))
        spaced = [repr(word) for word, _ in read_entries(draft / manifest.term_lists[-1]) if len(word.split()) > 1]
        findings += _skipped(spaced, "term", "with a space, where a model always cuts")
    if addition.corrections:
        findings += _take_corrections(addition, addition.corrections, corpus, draft, before, suites)
    raise_errors(findings)
    manifest.write(draft)
    return [f"Warning: {finding.message}" for finding in findings]


def _take_corrections(
    addition: Addition, path: Path, corpus: Corpus, draft: Path, before: list[Corpus], suites: Suites
) -> list[Finding]:
    corrections, unmarked = read_corrections(
        path, addition.task, addition.format, addition.encoding, None, addition.column
    )
    number = 1 + max((file.number for each in before for file in each.manifest.corrections), default=0)
    name = _free_name(draft, path.resolve().name if path.is_dir() else path.name)
    _copy(path, draft / name)
    corpus.parsed_corrections[name] = corrections
    corpus.manifest.corrections.append(
        CorrectionFile(
            name=name, number=number, format=addition.format, encoding=addition.encoding, column=addition.column
        )
    )
    findings = check_corrections(suites, str(path), corrections, addition.task)
    return findings + _skipped(unmarked, "text", "with nothing marked")


def _skipped(skipped: list[str], noun: str, cause: str) -> list[Finding]:
    shown = "; ".join(skipped[:_MOST_SHOWN]) + "; …" * (len(skipped) > _MOST_SHOWN)
    return [Finding("warning", "skipped", f"Skipped {counted(len(skipped), noun)} {cause}: {shown}.")] * bool(skipped)


def _take_word_list(path: Path, encoding: str, draft: Path) -> str:
    """Store it as UTF-8, which every dictionary is, and return its name."""
    if not path.is_file():
        raise JudouError(f"{path} is not a file. Give one word list.")
    text = decode(path.read_bytes(), str(path), encoding, "Name its encoding with --encoding.")
    if not list(file_entries(io.StringIO(text), str(path))):
        raise JudouError(f"{path} has no words.")
    name = _free_name(draft, path.name)
    (draft / name).write_text(text, "utf-8")
    return name


def _copy(source: Path, target: Path) -> None:
    for file in files_in(source) if source.is_dir() else [source]:
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _free_name(folder: Path, name: str) -> str:
    name = re.sub(r"^\.|[\\\ud800-\udfff]", "_", name)
    names = (f"{number}-{name}" if number > 1 else name for number in count(1))
    return next(free for free in names if free != MANIFEST and not (folder / free).exists())


def _retire_starter(workspace: Workspace, change: Change, corpus: Corpus, before: list[Corpus]) -> list[str]:
    notes: list[str] = []
    if any(map(_is_real, before)):
        return notes
    if starters := [each.folder for each in before if each.manifest.starter and each.name != corpus.name]:
        for folder in starters:
            change.remove(folder)
        notes.append(f"{corpus.name} replaces the starter data of the task {corpus.task}.")
    if workspace.settings().profile == "quick":
        change.settings["profile"] = "cpu"
        notes.append("The profile moves from quick to cpu.")
    return notes


def _is_real(corpus: Corpus) -> bool:
    return corpus.manifest.trains and not corpus.manifest.starter
