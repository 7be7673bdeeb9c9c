"""The page in a bundle that tells its user what it is, and what it learnt from."""

from pathlib import Path

from judou.corpus.sentences import STARTER_NOTICE
from judou.evaluation.known_words import FEWEST_SENTENCES
from judou.lineage import public_encoder
from judou.runtime.spec import Spec
from judou.runtime.student_cutter import StudentSpec
from judou.settings.schema import Branch
from judou.stages.documents import History

_KINDS = {
    "segment": ("Chinese word segmenter", "cut", "segmenter", "Encoder"),
    "fast": ("Fast Chinese word segmenter", "cut", "segmenter", "Its teacher's encoder"),
    "punctuate": ("Vietnamese punctuator", "restore", "punctuator", "Encoder"),
}
_KNOWN_WORDS = (
    "`known_words.npy`: hashes of training words, which can be found by guessing. It has no number and no address, and "
    f"a word of three or more characters only if {FEWEST_SENTENCES} or more sentences have it."
)
_NGRAMS = (
    "`ngrams.npz`: the characters, and hashes of the pairs, that the text has twice or more. All digits count as one "
    f"character, and so do all Latin letters. A longer n-gram needs {FEWEST_SENTENCES} sentences that have it."
)
_TOKENIZER = "`tokenizer.json`: the encoder's own vocabulary, with nothing added."
_HOLDS = {"segment": [_TOKENIZER, _KNOWN_WORDS], "fast": [_NGRAMS, _KNOWN_WORDS], "punctuate": [_TOKENIZER]}


def write_model_card(bundle: Path, branch: Branch, spec: Spec | StudentSpec, history: History, weights: str) -> None:
    title, method, tagger, encoder = _KINDS[branch]
    reads_raw = branch == "fast" or any("adaptation" in record.settings for record in history.records)
    corpora = [each for each in history.of("validate").summary["corpora"] if each["trains"] or reads_raw]
    pinned = history.of(f"train_{tagger}").settings[tagger]["encoder"]
    criteria = f"- Criteria: {', '.join(spec.criteria)}. The default is {spec.default_criterion}."
    lines = [
        f"# {title}",
        "",
        f"Trained with judou. Use it with `judou.load(FOLDER).{method}(text)`.",
        "",
        f"- {encoder}: {public_encoder(pinned)}, whose licence applies too.",
        f"- Weights: ONNX, {weights}.",
        *([criteria] if spec.criteria else []),
        "- `bundle.json` has the hashes of the data, the settings, the code and the MLflow runs.",
        "",
        "## Training data",
        "",
        *(f"- {c['name']}: {c['source'] or 'Added by the user.'} Terms: {c['terms'] or 'not given'}." for c in corpora),
        "",
        "Expect lower accuracy on text unlike this. The registered version has the scores.",
        *([STARTER_NOTICE] if any(corpus["starter"] for corpus in corpora) else []),
        "",
        "## What it holds of that text",
        "",
        "The bundle holds no sentence, file name or path. Beside the weights it holds:",
        "",
        *(f"- {each}" for each in _HOLDS[branch]),
    ]
    (bundle / "README.md").write_text("\n".join(lines) + "\n", "utf-8")
