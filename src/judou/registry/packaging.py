"""Wraps a bundle as an MLflow pyfunc that needs neither judou nor torch."""

import hashlib
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow.models import Model, ModelSignature
from mlflow.pyfunc import FLAVOR_NAME, save_model
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import Array, DataType

from judou.runtime.manifest import read_spec
from judou.tasks import task_named

_PACKAGE = Path(__file__).parents[1]
_SCRIPT = Path(__file__).with_name("pyfunc_model.py")
_CARRIED = ("errors.py", "text/**/*", "runtime/**/*")
_NOT_CARRIED = {"__pycache__", "kernel"}  # the built kernel is carried, and its source is not
_REQUIREMENTS = ("mlflow", "numpy", "onnxruntime", "regex", "tokenizers")
_PARAM_TYPES = {bool: DataType.boolean, str: DataType.string}


def save_pyfunc(bundle: Path, target: Path) -> None:
    """Save the pyfunc. The bundle's folder must be named `bundle`: MLflow keeps the name, and the registry needs it."""
    signature = _signature(bundle)
    with TemporaryDirectory() as scratch:
        package = _carry_runtime(Path(scratch))
        save_model(
            str(target),
            python_model=shutil.copy(_SCRIPT, scratch),
            artifacts={"bundle": str(bundle)},
            code_paths=[str(package)],
            model_config={"package": package.name, "params": [param.name for param in signature.params]},
            pip_requirements=[f"{name}=={version(name)}" for name in _REQUIREMENTS],
            uv_project_path=scratch,  # or MLflow copies the working directory's uv.lock and pyproject.toml
        )
    model = Model.load(str(target))
    # MLflow makes the signature from the script's type hints, which cannot depend on the task.
    model.signature.outputs, model.signature.params = signature.outputs, signature.params
    _remove_local_paths(model)
    model.save(str(target / "MLmodel"))


def _signature(bundle: Path) -> ModelSignature:
    spec = read_spec(bundle)
    task = task_named(spec.task)
    output = Array(DataType.string) if task.tags_mark_words else DataType.string
    defaults = dict(task.options) | ({"criterion": spec.default_criterion} if task.has_criteria else {})
    params = [ParamSpec(name, _PARAM_TYPES[type(value)], value) for name, value in defaults.items()]
    return ModelSignature(Schema([ColSpec(DataType.string)]), Schema([ColSpec(output)]), ParamSchema(params))


def _carry_runtime(folder: Path) -> Path:
    """The copy is named by its digest, so it shadows neither an installed judou nor another model's copy."""
    found = (path.relative_to(_PACKAGE) for pattern in _CARRIED for path in _PACKAGE.glob(pattern) if path.is_file())
    files = {name: (_PACKAGE / name).read_bytes() for name in sorted(found) if _NOT_CARRIED.isdisjoint(name.parts)}
    digest = hashlib.sha256(b"".join(name.as_posix().encode() + content for name, content in files.items()))
    package = folder / f"judou_serving_{digest.hexdigest()[:12]}"
    for name, content in files.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_bytes(content)
    (package / "__init__.py").touch()
    return package


def _remove_local_paths(model: Model) -> None:
    """MLflow records where the script and the bundle came from, but loads them from the model's own folder."""
    flavor = model.flavors[FLAVOR_NAME]
    flavor["model_code_path"] = _SCRIPT.name
    for artifact in flavor["artifacts"].values():
        artifact["uri"] = artifact["path"]
