"""Where the bearer token comes from. It is never an argument, which every user of the machine could read."""

import os
import re
from pathlib import Path

from judou.errors import JudouError

VARIABLE = "JUDOU_SERVE_TOKEN"


def read_token(file: Path | None) -> bytes | None:
    """The token of the file, or else of the variable, or None. An empty one is an error, and opens nothing."""
    token = file.read_bytes() if file else os.environb.get(VARIABLE.encode())
    if token is None:
        return None
    if not re.fullmatch(rb"[!-~]+", token.strip()):
        raise JudouError(
            f"The token in {file or VARIABLE} must be one word in ASCII, and not empty. "
            "`openssl rand -hex 32` makes one."
        )
    return token.strip()
