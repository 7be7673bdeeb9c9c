"""Opens an MLflow store: a server, or a SQLite file with its artifacts beside it."""

import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from sqlalchemy.exc import NoSuchModuleError, SQLAlchemyError

from judou.errors import JudouError, without_passwords
from judou.workspace import sqlite_uri

EXPERIMENT = "judou"

_SQLITE = "sqlite:///"
_PATH_COLUMNS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "model_versions": ["source", "storage_location"],
}


def database_file(uri: str) -> Path | None:
    """The file of a SQLite tracking URI, or None for any other URI."""
    return Path(unquote(uri.removeprefix(_SQLITE))).resolve() if uri.startswith(_SQLITE) else None


def absolute_uri(uri: str) -> str:
    """The URI with a SQLite file's path made absolute, for a process in another working directory."""
    database = database_file(uri)
    return sqlite_uri(database) if database else uri


def connect(uri: str) -> tuple[MlflowClient, str]:
    """Open the store, and return a client and the id of judou's experiment, which is made if it is missing.

    Two first writers race, so a launcher connects before its stages.
    """
    database = database_file(uri)
    artifacts = database.with_name("artifacts").as_uri() if database else None
    try:
        client = MlflowClient(uri, uri)
        experiment = client.get_experiment_by_name(EXPERIMENT)
        if experiment is None:
            return client, client.create_experiment(EXPERIMENT, artifacts)
        if experiment.lifecycle_stage == "deleted":
            raise JudouError(f"MLflow's experiment {EXPERIMENT!r} is deleted. Use `mlflow experiments restore`.")
    except (ImportError, NoSuchModuleError) as error:
        raise JudouError(
            f"There is no database driver for {uri}: {error}. For PostgreSQL, install judou with its extra `server`, "
            "and start MLFLOW_TRACKING_URI with postgresql+psycopg2://."
        ) from error
    except (MlflowException, SQLAlchemyError) as error:
        raise JudouError(store_fault(error)) from error
    except JudouError:
        raise
    except ValueError as error:
        raise JudouError(f"The tracking URI {uri} cannot be read: {error}. Check MLFLOW_TRACKING_URI.") from error
    if database and artifacts and database.parent.name == ".judou" and experiment.artifact_location != artifacts:
        _follow_move(database, experiment.artifact_location, artifacts)
    return client, experiment.experiment_id


def store_fault(error: BaseException) -> str:
    """A message for an error of MLflow or its database, and an empty string for any other error."""
    if not isinstance(error, MlflowException | SQLAlchemyError):
        return ""
    cause = without_passwords(str(error).partition("\n")[0])
    return f"The MLflow store failed: {cause} Check MLFLOW_TRACKING_URI, and that the tracking server is up."


def store_fault_behind(error: BaseException) -> str:
    """The same, also where another error was raised from the store's."""
    return store_fault(error.__cause__ or error) or store_fault(error)


def _follow_move(database: Path, old: str, new: str) -> None:
    """MLflow stores absolute paths and has no call to change them, so a moved workspace would lose its models."""
    with closing(sqlite3.connect(database)) as connection, connection:
        for table, columns in _PATH_COLUMNS.items():
            for column in columns:
                connection.execute(
                    f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                    f"WHERE instr({column}, :old) = 1",
                    {"old": old, "new": new},
                )
