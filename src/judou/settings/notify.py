"""The `notify:` block."""

import os

from pydantic import Field, SecretStr, field_serializer

from judou.strict import Strict

URL_VARIABLE = "JUDOU_NOTIFY_URL"


class Notify(Strict):
    """Who is told of a failure, a promotion or a rejection."""

    url: SecretStr | None = Field(
        description=f"A webhook for the runs of this machine; {URL_VARIABLE} wins. It is never shown or stored."
    )

    @field_serializer("url")
    def _left_out(self, _: SecretStr | None) -> None:
        """Settings go into pointers, runs and tags, and whoever has the URL can post."""

    @property
    def receiver(self) -> str:
        """The URL to post to; empty if there is none."""
        return (os.environ.get(URL_VARIABLE) or (self.url.get_secret_value() if self.url else "")).strip()
