"""Tells `notify.url` how a run ended, in one message of the form that Slack's webhooks take."""

import html
import json
from collections.abc import Callable
from urllib.request import Request, urlopen

from judou.pipeline.endings import Ending

_SECONDS = 10


def message_for(launch: str, ending: Ending | None, where: str) -> str | None:
    """The message, or None if there is nothing new. `ending` is None where MLflow could not be asked."""
    if ending is None:
        lines = [f"judou's run {launch} has ended, and MLflow does not answer. It has probably failed."]
    elif ending.failure:
        lines = [f"judou's run {launch} failed.", ending.failure.told(public=True), *ending.news]
    elif ending.news:
        lines = [f"judou's run {launch} has finished.", *ending.news]
    else:
        return None
    return "\n".join([*lines, where])


def send(url: str, message: str, say: Callable[[str], None]) -> None:
    """Post the message. A fault is only said, and by its kind alone, since an error may quote the URL."""
    body = json.dumps({"text": html.escape(message, quote=False)}).encode()  # Slack reads <…> as a link or a mention
    if not url.startswith(("http://", "https://")):
        say("Warning: no message was sent, since notify.url does not start with https:// or http://.")
        return
    try:
        urlopen(Request(url, body, {"Content-Type": "application/json"}), timeout=_SECONDS).close()
    except Exception as error:  # no receiver may fail a run
        say(f"Warning: notify.url did not take the message ({getattr(error, 'code', type(error).__name__)}).")
