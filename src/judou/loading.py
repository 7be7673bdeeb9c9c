"""From a model reference to a bundle."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judou.runtime.bundle import Model, load_bundle


@contextmanager
def bundle_folder(reference: str) -> Iterator[Path]:
    """The folder of a bundle. One that had to be downloaded is gone afterwards."""
    if not reference.startswith("models:"):
        yield Path(reference)
        return
    from judou.registry.tracking import Tracking
    from judou.registry.versions import Registry
    from judou.workspace import nearest_tracking_uri

    registry = Registry(Tracking(nearest_tracking_uri()))
    with registry.bundle(registry.find(reference)) as folder:
        yield folder


def load_model(reference: str) -> Model:
    with bundle_folder(reference) as folder:
        return load_bundle(folder)
