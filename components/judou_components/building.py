"""Makes a component of a function."""

from collections.abc import Callable
from typing import Any

from kfp import dsl


def component(function: Callable[..., Any], image: str, branch: str = "") -> Any:
    """The image has judou and KFP, so a pod installs nothing.

    The branch goes into the name. KFP would number the twins in order of use, and the name is part of the cache key.
    """
    built = dsl.component(function, base_image=image, install_kfp_package=False, artifact_previews=False)
    built.name = built.component_spec.name = "-".join(filter(None, [function.__name__.replace("_", "-"), branch]))
    return built
