from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judou.cli.console import print_json, say
from judou.cli.options import AsJson, Column, Encoding, ModelReference
from judou.data.formats.reading import Format
from judou.tasks import task_named


def evaluate(
    file: Annotated[Path, Argument(help="Labelled text, in a format that `data add` reads.")],
    model: ModelReference,
    criterion: Annotated[str | None, Option(help="The learnt criterion to score; the default one if left out.")] = None,
    file_format: Annotated[Format | None, Option("--format", help="Found from the file if left out.")] = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    as_json: AsJson = False,
) -> None:
    """Score a model on a labelled file. Scores run from 0 to 100."""
    from judou.data.formats.reading import read_file
    from judou.data.sentences import TextSet
    from judou.data.validation.suites import Suites
    from judou.data.validation.validator import check_file, raise_errors
    from judou.evaluation.records import Result
    from judou.evaluation.results import results_on
    from judou.evaluation.tables import score_tables
    from judou.loading import bundle_folder
    from judou.runtime.manifest import read_spec
    from judou.runtime.segment.segmenter import known_criterion

    with bundle_folder(model) as bundle:
        spec = read_spec(bundle)
        chosen = known_criterion(criterion, spec.criteria) if criterion else spec.default_criterion
        task = task_named(spec.task).name
        _, sentences = read_file(file, task, file_format, encoding, column=column)
        findings = check_file(Suites(), str(file), sentences, task, labelled=True)
        raise_errors(findings)
        for finding in findings:
            say(f"Warning: {finding.message}")
        [[result]] = results_on(bundle, [TextSet(file.name, "dev", chosen, sentences=sentences)])
    if as_json:
        print_json(result.scores)
    else:
        print(*score_tables([Result(file.name, result.scores)]), sep="\n\n")
