"""The script that MLflow runs to load a registered version. It is copied into the model, and imports no judou."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

import numpy as np
from mlflow.exceptions import MlflowException
from mlflow.models import set_model
from mlflow.pyfunc import PyFuncModel, PythonModel


class JudouModel(PythonModel):
    """A segmenter or a punctuator, with its options as MLflow params."""

    def load_context(self, context: Any) -> None:
        """Load the bundle with the runtime that the model carries."""
        with _no_bytecode():  # loading imports more
            runtime = import_module(f"{context.model_config['package']}.runtime.bundle")
            self._model = runtime.load_bundle(Path(context.artifacts["bundle"]))
        self._segments = isinstance(self._model, runtime.Segmenter)
        self._params = list(context.model_config["params"])
        _check_requests_first()

    def check_judou_request(self, data: Any, params: Any) -> None:
        """Refuse the params and columns that MLflow would drop."""
        if isinstance(params, dict) and (unknown := [name for name in params if name not in self._params]):
            raise _bad_request(f"Unknown params: {unknown}. This model takes: {', '.join(self._params)}.")
        if (columns := _column_count(data)) > 1:
            raise _bad_request(f"The input has {columns} columns. Send only the one that holds the text.")

    def predict(self, context: Any, model_input: list[str], params: Any = None) -> list[Any]:
        """A list of words, or a punctuated string, for each text."""
        params = params or {}
        try:
            if self._segments:
                model = self._model.with_criterion(params.get("criterion", self._model.criterion))
                return list(model.cut_many(model_input))
            return list(self._model.restore_many(model_input, **params))
        except ValueError as error:
            raise _bad_request(str(error)) from error


def _bad_request(message: str) -> MlflowException:
    return MlflowException.invalid_parameter_value(message)


def _column_count(data: Any) -> int:
    if isinstance(data, dict):
        return len(data)
    if isinstance(data, list):
        return max((len(row) for row in data if isinstance(row, list | tuple | dict | np.ndarray)), default=1)
    shape: tuple[int, ...] = getattr(data, "shape", ())
    return shape[1] if len(shape) > 1 else 1


def _check_requests_first() -> None:
    """MLflow drops what the signature lacks before a model sees it, and has no hook. Other models are unaffected."""
    predict = PyFuncModel.predict
    if getattr(predict, "checks_judou_requests", False):
        return

    @wraps(predict)
    def checked(self: PyFuncModel, data: Any, params: Any = None) -> Any:
        model = getattr(self._model_impl, "python_model", None)
        if hasattr(type(model), "check_judou_request"):
            model.check_judou_request(data, params)  # type: ignore[union-attr]
        return predict(self, data, params)

    checked.checks_judou_requests = True  # type: ignore[attr-defined]
    PyFuncModel.predict = checked


@contextmanager
def _no_bytecode() -> Iterator[None]:
    """Bytecode holds its source's absolute path, and would stay in the model's folder."""
    with suppress(OSError):  # this script's own was written before it ran
        cached = Path(cache_from_source(__file__))
        cached.unlink()
        cached.parent.rmdir()
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


set_model(JudouModel())
