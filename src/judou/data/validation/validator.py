"""Validates a task's corpora, and takes held-out text out of the training sets."""

from dataclasses import dataclass, replace

import numpy as np

from judou.data.corpora import Corpus, corrections_of
from judou.data.sentences import TextSet, sentences_of
from judou.data.validation.consistency import consistency_warnings
from judou.data.validation.corrections import against_the_rules, against_the_terms, settled, uncovered
from judou.data.validation.overlap import SHORTEST_SENTENCE, shared_text
from judou.data.validation.suites import Finding, Suites
from judou.errors import JudouError
from judou.tasks import TASKS
from judou.tasks.checks import DUPLICATE, SHAPE_CHECKS, Check
from judou.tasks.correction import Correction
from judou.tasks.sentence import Sentence, TaskName

_MOSTLY = 0.5  # of a held-out sentence; a set phrase that it shares with training text is no fault of the set
_FEWEST_FOR_LAYOUT = 10  # corrections
_OVERLAP = Check("overlap", "the text also stands in training data", None, tolerated=0.4999)
_DEV_IN_TEST = Check("dev_in_test", "the text also stands in a dev set that chooses the model", None)


class InvalidData(JudouError):
    """The data has errors. It holds their messages, and those of the warnings."""

    def __init__(self, findings: list[Finding]) -> None:
        self.errors = [finding.message for finding in findings if finding.severity == "error"]
        self.warnings = [finding.message for finding in findings if finding.severity == "warning"]
        super().__init__("The data is not valid:\n" + "\n".join(f"  {message}" for message in self.errors))


@dataclass(frozen=True)
class Validated:
    """The sets that passed validation, and what was noticed about them."""

    sets: list[TextSet]
    warnings: list[Finding]
    overlapping: dict[str, int]  # sentences of each train or raw set that are also held out
    corrections: list[Correction]  # less what later ones overrule

    def messages(self, keep_overlap: bool) -> list[str]:
        """The warnings as text, with a line for each set that shares text with dev or test."""
        fate = "kept, as keep_overlap asks" if keep_overlap else "dropped"
        return [finding.message for finding in self.warnings] + [
            f"{name}: {count:,} sentences also stand in a dev or test set, whole or in part, and are {fate}."
            for name, count in self.overlapping.items()
            if count
        ]


def validate(corpora: list[Corpus], keep_overlap: bool) -> Validated:
    """Check the corpora, and return their sets. Raises InvalidData if there is an error.

    Training text that also stands in dev or test is dropped, unless `keep_overlap` is set. Dev and test text that a
    correction covers is always dropped.
    """
    suites = Suites()
    findings = []
    for corpus in corpora:
        for file, sentences in corpus.files:
            findings += check_file(suites, corpus.display_path(file.name), sentences, corpus.task, file.split != "raw")
        for source, corrections in corpus.corrections:
            findings += check_corrections(suites, corpus.display_path(source.name), corrections, corpus.task)
        for path in corpus.unlisted_files():
            findings.append(Finding("warning", "unlisted", f"{path} is not used: corpus.yaml does not list it."))
    raise_errors(findings)

    sets = [text for corpus in corpora for text in corpus.sets()]
    findings += consistency_warnings(sets)
    held_out = [text for text in sets if text.split in ("dev", "test")]
    held_out_sentences = sentences_of(held_out)
    trained = np.zeros(len(held_out_sentences))  # how much of each held-out sentence stands in training text
    kept, overlapping = list(held_out), {}
    for text in sets:
        if text.split in ("train", "raw"):
            shares, held_out_shares = shared_text(text.sentences, held_out_sentences)
            overlapping[text.name] = int(np.count_nonzero(shares))
            if text.split == "train":
                trained = np.maximum(trained, held_out_shares)
            pairs = zip(text.sentences, shares, strict=True)
            kept.append(text.with_sentences(sentence for sentence, share in pairs if keep_overlap or not share))

    drawn_from_train = {f"{corpus.name}/dev" for corpus in corpora if corpus.manifest.dev_from_train}
    deciding = sentences_of(text for text in sets if text.decides)
    ends = np.cumsum([len(text.sentences) for text in held_out], dtype=int)
    for text, shares in zip(held_out, np.split(trained, ends), strict=False):
        check = replace(_OVERLAP, tolerated=1) if text.name in drawn_from_train else _OVERLAP
        faults = {check: (shares >= _MOSTLY).tolist()}
        if text.split == "test":
            faults[_DEV_IN_TEST] = (shared_text(deciding, text.sentences)[1] >= _MOSTLY).tolist()
        findings += suites.run(text.name, text.sentences, faults)
    corrections, disagreements = settled(corrections_of(corpora))
    findings += disagreements + against_the_terms(corpora, corrections)
    for index, text in enumerate(held_out if corrections else ()):
        kept[index] = text.with_sentences(uncovered(text.sentences, corrections))
        if covered := len(text.sentences) - len(kept[index].sentences):
            message = f"{text.name}: corrections cover {covered:,} sentences, which are left out of the scores."
            findings.append(Finding("warning", "corrected", message))
    raise_errors(findings + _missing_sets(corpora, kept))
    return Validated([text for text in kept if text.sentences], findings, overlapping, corrections)


def check_file(suites: Suites, name: str, sentences: list[Sentence], task: TaskName, labelled: bool) -> list[Finding]:
    """Run the checks of each sentence over one file."""
    checks = [*(TASKS[task].label_checks if labelled else ()), TASKS[task].language_check, *SHAPE_CHECKS]
    texts = [" ".join(sentence.words) for sentence in sentences]
    faults = {check: list(map(bool, map(check.is_faulty, sentences, texts))) for check in checks if check.is_faulty}
    return suites.run(name, sentences, faults | {DUPLICATE: _repeats(sentences)})


def check_corrections(suites: Suites, name: str, corrections: list[Correction], task: TaskName) -> list[Finding]:
    """Check one file of corrections. Those that are whole sentences are checked as labelled text, too."""
    checks = [TASKS[task].language_check]
    # A few lines may well all open with a number, or end with a Latin word.
    checks += (check for check in TASKS[task].label_checks if check.warns or len(corrections) >= _FEWEST_FOR_LAYOUT)
    faults = {
        check: [
            (check is checks[0] or all(each.known))
            and bool(check.is_faulty(each.sentence, " ".join(each.sentence.words)))
            for each in corrections
        ]
        for check in checks
        if check.is_faulty
    }
    return suites.run(name, [each.sentence for each in corrections], faults) + against_the_rules(corrections)


def raise_errors(findings: list[Finding]) -> None:
    """Raise InvalidData if any finding is an error."""
    if any(finding.severity == "error" for finding in findings):
        raise InvalidData(findings)


def _repeats(sentences: list[Sentence]) -> list[bool]:
    """Sentences too short to count as overlap do not count here either."""
    first_seen: dict[str, int] = {}
    return [
        first_seen.setdefault("".join(sentence.words), index) != index
        and len(sentence.fingerprint()) // 4 >= SHORTEST_SENTENCE
        for index, sentence in enumerate(sentences)
    ]


def _missing_sets(corpora: list[Corpus], sets: list[TextSet]) -> list[Finding]:
    if not any(corpus.manifest.trains for corpus in corpora):
        return []  # a run leaves such a task out
    filled = [text for text in sets if text.sentences]
    needed = {"train": any(text.split == "train" for text in filled), "dev": any(text.decides for text in filled)}
    names = ", ".join(corpus.name for corpus in corpora)
    return [
        Finding("error", "missing", f"No {split} text is left in {names}. Add more text, or a --{split} file.")
        for split, present in needed.items()
        if not present
    ]
