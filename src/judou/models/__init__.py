"""A folder for each model, with its settings, network, loss, training and export."""

from judou.errors import JudouError
from judou.models.base import Branch, ModelKind
from judou.models.fast_punctuator import FAST_PUNCTUATOR
from judou.models.fast_segmenter import FAST_SEGMENTER
from judou.models.punctuator import PUNCTUATOR
from judou.models.segmenter import SEGMENTER

MODELS: dict[Branch, ModelKind] = {
    model.branch: model for model in (SEGMENTER, FAST_SEGMENTER, PUNCTUATOR, FAST_PUNCTUATOR)
}
MODEL_NAMES = [model.name for model in MODELS.values()]


def model_named(name: str) -> ModelKind:
    """The model that has this name in the registry."""
    if name not in MODEL_NAMES:
        raise JudouError(f"There is no model {name!r}. Choose from: {', '.join(MODEL_NAMES)}.")
    return next(model for model in MODELS.values() if model.name == name)
