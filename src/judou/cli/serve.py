import os
from pathlib import Path
from typing import Annotated

from typer import Option

from judou.errors import JudouError
from judou.extras import require_serve
from judou.runtime.batching import usable_cores
from judou.serving.limits import Limits
from judou.serving.tokens import VARIABLE, read_token


def serve(
    references: Annotated[
        list[str],
        Option(
            "--model", metavar="[NAME=]REF", help="A registry URI, a bundle folder or a built-in model; repeatable."
        ),
    ],
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    token_file: Annotated[
        Path | None, Option(metavar="FILE", help=f"Require the bearer token in this file. {VARIABLE} does the same.")
    ] = None,
    dictionaries: Annotated[
        list[Path] | None, Option("--dict", metavar="FILE", help="Words to keep whole where they fit; repeatable.")
    ] = None,
    force_dict: Annotated[bool, Option("--force-dict", help="Keep them whole whatever the context.")] = False,
    or_builtin: Annotated[
        bool, Option("--or-builtin", help="Serve the built-in model while a fast model has no champion.")
    ] = False,
    poll: Annotated[float, Option(min=0.05, max=86400, help="Seconds between looks at an alias.")] = 5,
    threads: Annotated[
        int | None, Option(min=1, help="Short requests, and long ones, that a model runs at once; else the cores.")
    ] = None,
    max_body: Annotated[int, Option(min=1, help="Bytes in a request, or in a stream's message.")] = Limits.body_bytes,
    max_batch: Annotated[int, Option(min=1, help="Texts in a request.")] = Limits.batch,
    max_queue: Annotated[int, Option(min=0, help="Short requests, and long ones, that may wait.")] = Limits.queue,
    max_streams: Annotated[int, Option(min=0, help="Open WebSockets.")] = Limits.streams,
    drain: Annotated[int, Option(min=0, help="Seconds to go on taking requests after SIGTERM.")] = 0,
) -> None:
    """Serve models over HTTP. A reference with an alias follows it, with no restart."""
    require_serve()
    if force_dict and not dictionaries:
        raise JudouError("--force-dict changes how a dictionary applies. Name one with --dict.")
    if not host:  # an empty variable in a script would open every address
        raise JudouError("--host is empty. Give 127.0.0.1 for this machine only, or 0.0.0.0 for every address.")
    # The next poll is the retry. MLflow's own patience would hide an outage for minutes.
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    from judou.serving.predictors import Dictionaries
    from judou.serving.references import named_references, open_models
    from judou.serving.server import listen, return_freed_memory, run_server

    token, named = read_token(token_file), named_references(references)
    words = Dictionaries(dictionaries or (), force_dict)
    return_freed_memory()
    models, followers = open_models(named, words, threads or usable_cores(), max_queue, poll, or_builtin)
    with listen(host, port) as listener:
        run_server(listener, models, followers, Limits(max_body, max_batch, max_queue, max_streams), token, drain)
