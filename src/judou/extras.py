"""A plain install runs bundles. All else needs the extra `train`."""

from importlib.util import find_spec

from judou.errors import JudouError

PIPELINE_PACKAGES = (
    "dvc",
    "great_expectations",
    "grimp",
    "kfp",
    "lxml",
    "mlflow",
    "ruamel",
    "tabulate",
    "torch",
    "transformers",
)
REGISTRY_PACKAGES = ("filelock", "mlflow", "pydantic", "ruamel")


def require_train(what: str, packages: tuple[str, ...] = PIPELINE_PACKAGES) -> None:
    """Say which command to run, if `what` needs packages that are not installed."""
    if missing := [package for package in packages if find_spec(package) is None]:
        raise JudouError(
            f"{what} needs judou's pipeline, and {missing[0]} is not installed. "
            "In judou's source folder, run: pip install '.[train]'"
        )
