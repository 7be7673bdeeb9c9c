"""The page in a bundle that tells its user what it is, and what it learnt from."""

from pathlib import Path

from judou.corpus.sentences import STARTER_NOTICE
from judou.runtime.spec import Spec
from judou.stages.documents import History

_KINDS = {
    "segment": ("segmenter", "Chinese word segmenter", "cut"),
    "punctuate": ("punctuator", "Vietnamese punctuator", "restore"),
}


def write_model_card(bundle: Path, spec: Spec, history: History, weights: str) -> None:
    name, title, method = _KINDS[spec.task]
    corpora = history.of("validate").summary["corpora"]
    lines = [
        f"# {title}",
        "",
        f"Trained with judou. Use it with `judou.load(FOLDER).{method}(text)`.",
        "",
        f"- Encoder: {history.of(f'train_{name}').settings[name]['encoder']}, whose licence applies too.",
        f"- Weights: ONNX, {weights}.",
        *(
            [f"- Criteria: {', '.join(spec.criteria)}. The default is {spec.default_criterion}."]
            if spec.criteria
            else []
        ),
        "- `bundle.json` has the hashes of the data, the settings, the code and the MLflow runs.",
        "",
        "## Training data",
        "",
        *(f"- {c['name']}: {c['source'] or 'Added by the user.'} Terms: {c['terms'] or 'not given'}." for c in corpora),
        "",
        "Expect lower accuracy on text unlike this. The registered version has the scores.",
        *([STARTER_NOTICE] if any(corpus["starter"] for corpus in corpora) else []),
    ]
    (bundle / "README.md").write_text("\n".join(lines) + "\n", "utf-8")
