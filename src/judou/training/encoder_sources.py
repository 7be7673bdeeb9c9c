"""Where a pretrained encoder comes from: a hub name at a revision, or a local folder."""

import hashlib
import re
from pathlib import Path

from judou.errors import JudouError

_COMMIT = re.compile(r"[0-9a-f]{40}")


def split_encoder(encoder: str) -> tuple[str, str | None]:
    """The name and the revision in `name@revision`. The revision is None if there is none."""
    name, at, revision = encoder.rpartition("@")
    return (name, revision) if at and not Path(encoder).is_dir() else (encoder, None)


def is_local_folder(encoder: str) -> bool:
    """Whether the encoder is a folder of this machine, and not a name on the hub."""
    name = split_encoder(encoder)[0]
    return name.startswith(("/", ".", "~")) or Path(name).is_dir()


def pin_encoder(encoder: str) -> str:
    """The encoder as `name@revision`, where the revision is a commit on the hub or the digest of a folder's files."""
    name, revision = split_encoder(encoder)
    if (folder := Path(name).expanduser()).is_dir():
        if not (folder / "config.json").is_file():
            raise JudouError(f"The encoder folder {folder} has no config.json. Make it with `save_pretrained`.")
        digest = hashlib.sha256()
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            with path.open("rb") as file:
                digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
        return f"{folder.resolve()}@{digest.hexdigest()[:16]}"
    if revision and _COMMIT.fullmatch(revision):
        return encoder
    from huggingface_hub import hf_hub_download

    try:
        return f"{name}@{Path(hf_hub_download(name, 'config.json', revision=revision)).parent.name}"
    except (OSError, ValueError) as error:
        raise unavailable(name, error) from error


def unavailable(name: str, error: Exception) -> JudouError:
    """The error to raise for an encoder that cannot be loaded."""
    cause = str(error).strip().partition("\n")[0]
    return JudouError(f"Cannot load the encoder {name}: {cause} Check the name and the network, or set a local folder.")
