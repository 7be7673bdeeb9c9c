"""Parses and validates a task's corpora."""

from pathlib import Path

from judou.data.corpora import Corpus, find_corpora
from judou.data.corrections import save_corrections, save_terms
from judou.data.sentences import save_sets
from judou.data.validation import validator
from judou.data.word_lists import save_word_lists
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import CorpusCredit, DataSummary, SetSize
from judou.plurals import counted


def validate(stage: StageContext, data: Path) -> DataSummary:
    """Write the valid sets, with held-out text taken out of the training ones, and the corrections and word lists."""
    corpora = find_corpora(data, stage.plan.model.task.name)
    valid = validator.validate(corpora, stage.settings.keep_overlap)
    save_sets(valid.sets, stage.output)
    save_word_lists((file for corpus in corpora for file in (*corpus.word_lists, *corpus.term_lists)), stage.output)
    save_terms((file for corpus in corpora for file in corpus.term_lists), stage.output)
    save_corrections(valid.corrections, stage.output)
    warnings = valid.messages(stage.settings.keep_overlap)
    stage.run.log_metrics({f"{text.name}/size": text.size for text in valid.sets})
    corrections = f" and {counted(len(valid.corrections), 'correction')}" if valid.corrections else ""
    return DataSummary(
        headline=f"{len(valid.sets)} sets{corrections}; warnings: {len(warnings)}",
        warnings=warnings,
        sets=[SetSize(name=t.name, criterion=t.criterion, sentences=len(t.sentences), size=t.size) for t in valid.sets],
        corpora=[_credit(each) for each in corpora if each.manifest.teaches],
    )


def _credit(corpus: Corpus) -> CorpusCredit:
    about = corpus.manifest
    return CorpusCredit(
        name=corpus.name,
        trains=about.trains,
        corrects=about.corrects,
        source=about.source,
        terms=about.terms,
        starter=about.starter,
    )
