"""What judou keeps in a DVC remote beside the data."""

import os


def in_remote(remote: str, name: str) -> str:
    """The address of one of judou's own files or folders."""
    return f"{remote.rstrip('/')}/judou/{name}"


def outputs_in(remote: str) -> str:
    """Where KFP puts the outputs of a cluster's stages."""
    return in_remote(remote, "outputs")


def checkpoints_of(store: str, key: str) -> str:
    """The folder or URL for a stage's checkpoints.

    It is named by the key and lies outside KFP's output folder, so that a retry finds it. A pod's is beside the data.
    """
    return f"{os.environ.get('JUDOU_CHECKPOINTS') or in_remote(store, 'checkpoints')}/{key}"


def pruned_mark(remote: str, key: str) -> str:
    """The file that `judou clean` writes anew each time it deletes the outputs of this key."""
    return in_remote(remote, f"pruned/{key}")
