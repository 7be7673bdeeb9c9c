"""The page in a bundle that tells its user what it is, and what it learnt from."""

from collections.abc import Sequence
from pathlib import Path

from judou.data.sentences import STARTER_NOTICE
from judou.lineage import public_encoder
from judou.models.base import ModelKind
from judou.models.cards import CORRECTIONS_NOTE, PROFILE_NOTE
from judou.pipeline.records import StageHistory
from judou.pipeline.summaries import AdaptationSummary, CorpusCredit, DataSummary
from judou.runtime.manifest import AnySpec


def write_model_card(
    bundle: Path, model: ModelKind, spec: AnySpec, history: StageHistory, weights: str, credits: Sequence[str]
) -> None:
    """Write the bundle's README.md."""
    reads_raw = model.learns_from_raw_text or history.find(AdaptationSummary) is not None
    corpora = [each for each in history.summary(DataSummary).corpora if each.trains or each.corrects or reads_raw]
    encoder = public_encoder(history.encoders.get(model.encoder_block, ""))
    lines = [
        f"# {model.card.title}",
        "",
        f"Trained with judou. Use it with `judou.load(FOLDER).{model.task.method}(text)`.",
        "",
        *([f"- {model.card.encoder_role}: {encoder}, whose licence applies too."] if encoder else []),
        f"- Weights: {weights}.",
        *(
            [f"- Criteria: {', '.join(spec.criteria)}. The default is {spec.default_criterion}."]
            if spec.criteria
            else []
        ),
        "- `bundle.json` has the hashes of the data, the settings, the code and the MLflow runs.",
        "",
        "## Training data",
        "",
        *map(credit_line, corpora),
        *(f"- {credit}" for credit in credits),
        "",
        "Expect lower accuracy on text unlike this. The registered version has the scores.",
        *([STARTER_NOTICE] if any(corpus.starter for corpus in corpora) else []),
        "",
        "## What it holds of that text",
        "",
        "The bundle holds no sentence, file name or path. Beside the weights it holds:",
        "",
        *(f"- {each}" for each in (*model.card.holds, PROFILE_NOTE)),
        *(["", CORRECTIONS_NOTE] if any(corpus.corrects for corpus in corpora) else []),
    ]
    (bundle / "README.md").write_text("\n".join(lines) + "\n", "utf-8")


def credit_line(corpus: CorpusCredit) -> str:
    """A corpus's item in the card's list of sources."""
    return f"- {corpus.name}: {corpus.source or 'Added by the user.'} Terms: {corpus.terms or 'not given'}."
