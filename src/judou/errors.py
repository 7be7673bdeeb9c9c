"""The one error that users are meant to read, and the one place that hides passwords."""

import os
import re
from urllib.parse import quote

# Up to the last `@`, since people paste passwords that hold `@` or `/`. A user name alone may be a token.
_USER_INFO = re.compile(r"(?<=://)(?:[^\s/:@]*+:(?P<password>\S*)|[^\s/]+)(?=@)")
_OWN_USER_INFO = re.compile(r"(?:[\w+.-]+://)?+[^:/]*:(?P<password>.*)@")
_SECRET_PARAMETER = re.compile(r"(?i)([?&;][\w-]{0,30}(?:password|passwd|pwd|secret|token|signature|sig)=)[^\s&;'\"]+")


class JudouError(ValueError):
    """A mistake in the input or the set-up. The message names the cause and the way out."""

    def __str__(self) -> str:
        return without_passwords(super().__str__())


class NewerFormat(JudouError):
    """A file that a later judou wrote."""


def without_passwords(message: str) -> str:
    """The message with `…` in place of the user and password of each URI."""
    # The variable is known to be one URI, even with a space in its password or with no scheme.
    own = _OWN_USER_INFO.match(os.environ.get("MLFLOW_TRACKING_URI", ""))
    # A library that cannot parse a URI quotes a piece of it, with no scheme in front.
    for found in [*filter(None, [own]), *_USER_INFO.finditer(message)]:
        if password := found["password"]:
            for piece in (password, quote(password), re.split(r"[/?#@]", password)[0]):
                message = re.sub(rf"(?<=[:'\"]){re.escape(piece)}(?![\w%])", "…", message) if piece else message
    return _SECRET_PARAMETER.sub(r"\1…", _USER_INFO.sub("…", message))
