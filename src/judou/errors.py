"""The one error that users are meant to read."""


class JudouError(ValueError):
    """A mistake in the input or the set-up. The message names the cause and the way out."""
