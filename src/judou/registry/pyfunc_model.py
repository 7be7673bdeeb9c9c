"""The script that MLflow runs to load a registered version. It is copied into the model, and imports no judou."""

from importlib import import_module
from pathlib import Path
from typing import Any

from mlflow.models import set_model
from mlflow.pyfunc import PythonModel


class JudouModel(PythonModel):
    def load_context(self, context: Any) -> None:
        runtime = import_module(f"{context.model_config['package']}.runtime.bundle")
        model = runtime.load_bundle(Path(context.artifacts["bundle"]))
        self._apply = model.cut_many if isinstance(model, runtime.Segmenter) else model.restore_many

    def predict(self, context: Any, model_input: list[str], params: Any = None) -> list[Any]:
        return list(self._apply(model_input))


set_model(JudouModel())
