"""The registered models: their versions, aliases and bundles."""

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from mlflow.artifacts import download_artifacts
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from judou.errors import JudouError, without_passwords
from judou.registry.tracking import Run, Tracking

CHAMPION, CHALLENGER = "champion", "challenger"
BUNDLE_IN_MODEL = "artifacts/bundle"

_REFERENCE = re.compile(r"models:/(?P<name>[\w.-]+)(?:@(?P<alias>[\w-]+)|/(?P<number>\d+|latest))")


@dataclass(frozen=True)
class Version:
    """One version of a registered model."""

    name: str
    number: int
    aliases: list[str]
    tags: dict[str, str]
    run_id: str
    source: str
    created: str  # in ISO format

    @property
    def uri(self) -> str:
        return f"models:/{self.name}/{self.number}"


class Registry:
    """Reads and changes MLflow's model registry."""

    def __init__(self, tracking: Tracking) -> None:
        self._tracking, self._client = tracking, tracking.client

    def versions(self, name: str) -> list[Version]:
        """A model's versions, oldest first.

        MLflow's search leaves aliases out, and gives a number as an int on SQLite but as a str over HTTP.
        """
        models = self._client.search_registered_models(f"name = '{name}'")
        if not models:
            return []
        aliases = {alias: int(number) for alias, number in models[0].aliases.items()}
        found = {int(each.version): each for each in self._client.search_model_versions(f"name = '{name}'")}
        return [
            Version(
                name,
                n,
                sorted(a for a in aliases if aliases[a] == n),
                dict(v.tags),
                v.run_id,
                v.source,
                _time(v.creation_timestamp),
            )
            for n, v in sorted(found.items())
        ]

    def champion(self, name: str) -> Version | None:
        """The version that has the alias `champion`, if any has."""
        return next((version for version in self.versions(name) if CHAMPION in version.aliases), None)

    def find(self, reference: str) -> Version:
        """The version that `models:/NAME@ALIAS` or `models:/NAME/VERSION` names."""
        parts = _REFERENCE.fullmatch(reference)
        if parts is None:
            raise JudouError(f"{reference!r} is not a registry URI. Write models:/NAME@ALIAS or models:/NAME/VERSION.")
        for version in reversed(self.versions(parts["name"])):
            if parts["alias"] in version.aliases or parts["number"] in ("latest", str(version.number)):
                return version
        raise JudouError(f"The registry has no {reference}. `judou models list` shows what it has; `judou run` trains.")

    def bundle(self, version: Version) -> AbstractContextManager[Path]:
        """The folder of a version's bundle, for use in a `with` block."""
        return self._folder(f"{version.source}/{BUNDLE_IN_MODEL}")

    def model(self, version: Version) -> AbstractContextManager[Path]:
        """The folder of a version's pyfunc, which holds the bundle, for use in a `with` block."""
        return self._folder(version.source)

    @contextmanager
    def _folder(self, uri: str) -> Iterator[Path]:
        """In place if it is on this machine, else a temporary download."""
        if uri.startswith("file:"):
            yield Path(url2pathname(urlparse(uri).path))
            return
        with TemporaryDirectory() as scratch:
            yield Path(download_artifacts(uri, dst_path=scratch, tracking_uri=self._tracking.uri))

    def metrics(self, version: Version) -> dict[str, Any]:
        """The scores that were logged when a version was registered."""
        return dict(self._client.get_run(version.run_id).data.metrics) if version.run_id else {}

    def run_settings(self, version: Version) -> dict[str, str]:
        """The settings of the pipeline's run that made a version, as text by dotted key."""
        return dict(self._client.get_run(version.tags["pipeline_run"]).data.params)

    def add(self, name: str, model: Path, run: Run, tags: Mapping[str, str]) -> Version:
        """Store a pyfunc's folder in the run, and register it as a new version."""
        if not self._client.search_registered_models(f"name = '{name}'"):
            self._client.create_registered_model(name)
        masked = {key: without_passwords(value) for key, value in tags.items()}
        added = self._client.create_model_version(name, run.log_folder(model, "model"), run.id, masked)
        return self.find(f"models:/{name}/{added.version}")

    def size(self, version: Version) -> int:
        """The bytes that a version's files take."""
        files, folders, total = self._files(version), [""], 0
        for folder in folders:  # which grows
            for entry in files.list_artifacts(folder or None):
                folders += [entry.path] if entry.is_dir else []
                total += entry.file_size or 0
        return total

    def delete(self, version: Version) -> None:
        """Delete a version, and then its files, which MLflow would leave. Its run and scores stay."""
        self._client.delete_model_version(version.name, str(version.number))
        self._files(version).delete_artifacts()

    def _files(self, version: Version) -> Any:
        return get_artifact_repository(version.source, tracking_uri=self._tracking.uri)

    def set_tag(self, version: Version, key: str, value: str) -> None:
        """Set a tag on a version, with any password hidden."""
        self._client.set_model_version_tag(version.name, str(version.number), key, without_passwords(value))

    def delete_tag(self, version: Version, key: str) -> None:
        """Remove a tag from a version."""
        self._client.delete_model_version_tag(version.name, str(version.number), key)

    def model_tags(self, name: str) -> dict[str, str]:
        """The tags of the registered model itself; none if it does not exist."""
        models = self._client.search_registered_models(f"name = '{name}'")
        return dict(models[0].tags) if models else {}

    def set_model_tag(self, name: str, key: str, value: str) -> None:
        """Set a tag on the registered model itself."""
        self._client.set_registered_model_tag(name, key, value)

    def set_alias(self, version: Version, alias: str) -> None:
        """Move an alias to this version."""
        self._client.set_registered_model_alias(version.name, alias, str(version.number))

    def delete_alias(self, name: str, alias: str) -> None:
        """Leave a model with no version of this alias."""
        self._client.delete_registered_model_alias(name, alias)


def _time(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")
