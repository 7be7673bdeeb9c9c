"""The report in Markdown, for the terminal and for a CI job's summary."""

from collections.abc import Sequence

from judou.evaluation.tables import change_table, score_tables
from judou.markdown import markdown_table
from judou.pipeline.graph import stage_named
from judou.pipeline.records import PipelineRun, Record, StageHistory
from judou.pipeline.summaries import Changes, EvaluationSummary, RegistrationSummary

_SHOWN_CHANGES = 5


def markdown_report(pipeline: PipelineRun, branches: Sequence[StageHistory], records: list[Record]) -> str:
    """The table of stages, and then each model's verdict, choices and scores."""
    sections = [
        f"# Run {pipeline.run_id}",
        f"Profile {pipeline.settings.profile}, data {pipeline.data_hash}.",
        "## Stages",
        _stage_table(records, pipeline),
        *(each.reason for each in StageHistory(records=records).skipped()),
        *(section for history in branches for section in _model_sections(history, records)),
    ]
    return "\n\n".join(sections) + "\n"


def _stage_table(records: list[Record], pipeline: PipelineRun) -> str:
    rows = [
        [r.name, "reused" if pipeline.reused(r) else "ran", f"{r.seconds:,.0f}", f"{r.peak_megabytes:,}"]
        for r in records
    ]
    return markdown_table(["stage", "this run", "seconds", "peak MB"], rows, text_columns=2)


def _model_sections(history: StageHistory, records: list[Record]) -> list[str]:
    model, registration = history.records[-1].model, history.summary(RegistrationSummary)
    own = [record for record in records if record.model == model]
    choices = [f"- {record.stage}: {record.summary.headline}." for record in own if stage_named(record.name).reported]
    warnings = [f"- Warning: {warning}" for record in own for warning in record.summary.warnings]
    return [
        f"## {model.name}",
        registration.headline,
        *_gate_table(registration.figures),
        "\n".join(choices + warnings),
        *_changes(registration.changes),
        *score_tables(history.summary(EvaluationSummary).results),
    ]


def _gate_table(figures: dict[str, dict[str, float]]) -> list[str]:
    """Without a comparison, the score table says it all."""
    rows = [[name, *(f"{value:.2f}" for value in row.values())] for name, row in figures.items() if "champion" in row]
    header = ["the gate's F1", "challenger", "champion", "gain", "at least", "at most"]
    return [markdown_table(header, rows)] if rows else []


def _changes(changes: Changes | None) -> list[str]:
    if changes is None:
        return []
    commonest = changes.differences.changes[:_SHOWN_CHANGES]
    return [
        f"Against {changes.against}, {changes.differences.headline}.",
        *([change_table(commonest)] if commonest else []),
    ]
