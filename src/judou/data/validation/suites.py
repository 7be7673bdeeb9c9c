"""Runs checks as Great Expectations suites. Data Docs are not used: they leave users' text unescaped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations import ExpectColumnValuesToBeInSet, ExpectTableRowCountToBeBetween

from judou.tasks.checks import Check
from judou.tasks.sentence import Sentence


@dataclass(frozen=True)
class Finding:
    """An error or a warning about the data, with the name of the check that found it."""

    severity: Literal["error", "warning"]
    check: str
    message: str


class Suites:
    """Turns the results of checks on sentences into findings, through Great Expectations."""

    def __init__(self) -> None:
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("corpora").add_dataframe_asset("sentences")
        self._batches = asset.add_batch_definition_whole_dataframe("all")

    def run(self, name: str, sentences: list[Sentence], faults: Mapping[Check, Sequence[bool]]) -> list[Finding]:
        """Judge one file or set, given which of its sentences fail each check."""
        checks = {check.name: check for check in faults}
        expectations = [ExpectTableRowCountToBeBetween(min_value=1)]
        for check in faults:
            clean = {"column": check.name, "value_set": [False]}
            if check.warns:
                expectations.append(ExpectColumnValuesToBeInSet(**clean, severity="warning"))
            if check.tolerated < 1:
                expectations.append(ExpectColumnValuesToBeInSet(**clean, mostly=1 - check.tolerated))
        frame = pd.DataFrame({check.name: column for check, column in faults.items()}, dtype=bool)
        batch = self._batches.get_batch({"dataframe": frame})
        findings: dict[str, Finding] = {}
        for result in batch.validate(gx.ExpectationSuite("sentences", expectations=expectations)).results:
            if result.success:
                continue
            if "column" not in result.expectation_config.kwargs:
                return [Finding("error", "empty", f"{name} holds no sentence.")]
            check = checks[result.expectation_config.kwargs["column"]]
            first = sentences[result.result["partial_unexpected_index_list"][0]]
            message = (
                f"{first.place}: {check.problem} ({first.glimpse()!r}; "
                f"{result.result['unexpected_count']:,} of {len(sentences):,} sentences in {name})."
            )
            if result.expectation_config.severity.value == "critical":
                findings[check.name] = Finding("error", check.name, message)
            findings.setdefault(check.name, Finding("warning", check.name, message))
        return [findings[name] for name in checks if name in findings]
