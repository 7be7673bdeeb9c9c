"""A plain install runs bundles. `judou serve` needs the extra `serve`, and all else the extra `train`."""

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
SERVER_PACKAGES = ("fastapi", "fastapi_offline", "httptools", "prometheus_client", "uvicorn", "uvloop", "websockets")


def require_train(what: str, packages: tuple[str, ...] = PIPELINE_PACKAGES) -> None:
    """Say which command to run, if `what` needs packages that are not installed."""
    if missing := [package for package in packages if find_spec(package) is None]:
        raise JudouError(
            f"{what} needs judou's pipeline, and {missing[0]} is not installed. "
            "In judou's source folder, run: pip install '.[train]'"
        )


def require_serve() -> None:
    """Say which command to run, if the server's packages are not installed."""
    if missing := [package for package in SERVER_PACKAGES if find_spec(package) is None]:
        raise JudouError(
            f"`judou serve` needs {missing[0]}, which is not installed. "
            "In judou's source folder, run: pip install '.[serve]'"
        )
