"""Wraps a bundle as an MLflow pyfunc that needs neither judou nor torch."""

import hashlib
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow.models import ModelSignature
from mlflow.pyfunc import save_model
from mlflow.types import ColSpec, Schema
from mlflow.types.schema import Array, DataType

from judou.runtime.bundle import read_manifest

_PACKAGE = Path(__file__).parents[1]
_CARRIED = ("errors.py", "text/*.py", "runtime/*.py")
_REQUIREMENTS = ("mlflow", "numpy", "onnxruntime", "regex", "tokenizers")


def save_pyfunc(bundle: Path, target: Path) -> None:
    """The folder must be named `bundle`: MLflow keeps the name, and the registry looks for it."""
    segments = read_manifest(bundle)["spec"]["task"] == "segment"
    output = Array(DataType.string) if segments else DataType.string
    with TemporaryDirectory() as scratch:
        package = _carry_runtime(Path(scratch))
        save_model(
            str(target),
            python_model=str(Path(__file__).with_name("pyfunc_model.py")),
            artifacts={"bundle": str(bundle)},
            code_paths=[str(package)],
            model_config={"package": package.name},
            pip_requirements=[f"{name}=={version(name)}" for name in _REQUIREMENTS],
            signature=ModelSignature(Schema([ColSpec(DataType.string)]), Schema([ColSpec(output)])),
        )


def _carry_runtime(folder: Path) -> Path:
    """The copy is named by its digest, so it shadows neither an installed judou nor another model's copy."""
    sources = sorted(path for pattern in _CARRIED for path in _PACKAGE.glob(pattern))
    package = folder / f"judou_serving_{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:12]}"
    for source in sources:
        copy = package / source.relative_to(_PACKAGE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    (package / "__init__.py").touch()
    return package
