"""The stage outputs and checkpoints that a cluster's runs leave in the remote, and which of them can go.

KFP's cache entries cannot be deleted, and it hands on a cached output without looking. So before an output goes, a mark
is written for its key. `resolve` puts the mark into the stage's plan, and KFP's cache then misses.
"""

import json
from collections import Counter
from contextlib import suppress
from itertools import islice
from uuid import uuid4

from mlflow.exceptions import MlflowException

from judou import storage
from judou.errors import JudouError
from judou.models import MODEL_NAMES
from judou.pipeline.places import in_remote, outputs_in, pruned_mark
from judou.pipeline.records import KEY_TAGS, RECORD
from judou.registry.tracking import Run, Tracking
from judou.registry.versions import Registry
from judou_pipelines.cluster.backend import NAME, Backend
from judou_pipelines.space import Survey, Usage

_RECENT_RUNS = 20  # a stage that none of them planned is out of use


def survey_bucket(remote: str, backend: Backend, tracking: Tracking, everything: bool) -> Survey:
    """The remote's outputs, checkpoints and data. A task's folder is RUN/TASK, and holds its output and its log."""
    outputs, checkpoints = f"{outputs_in(remote)}/{NAME}", in_remote(remote, "checkpoints")
    files = storage.sizes_in(outputs)
    tasks, saved = _by_folder(files, depth=2), _by_folder(storage.sizes_in(checkpoints), depth=1)
    keys: dict[str, set[str]] = {task: set() for task in tasks}
    for name in (name for name in files if name.endswith(f"/out/{RECORD}")):
        keys[_folder_of(name, depth=2)] |= _key_in(f"{outputs}/{name}")
    recent = [] if everything else [run.id for run in islice(backend.runs(), _RECENT_RUNS)]
    kept = set() if everything else _keys_in_use(tracking, recent)
    stale = [task for task in tasks if not keys[task] & kept and task.partition("/")[0] not in recent[:1]]
    stale_checkpoints = saved.keys() - kept

    def prune() -> None:
        _refuse_while_running(backend)
        for key in {key for task in stale for key in keys[task]}:
            storage.write_bytes(pruned_mark(remote, key), uuid4().hex.encode())
        _refuse_while_running(backend)  # one that has started since may have been planned without the marks
        for folder in [f"{outputs}/{task}" for task in stale] + [f"{checkpoints}/{key}" for key in stale_checkpoints]:
            storage.remove_folder(folder)

    usages = [
        Usage("stage outputs", tasks.total(), sum(tasks[task] for task in stale)),
        Usage("checkpoints", saved.total(), sum(saved[key] for key in stale_checkpoints)),
        Usage("versions of the data", sum(storage.sizes_in(f"{remote.rstrip('/')}/files").values())),
    ]
    return Survey(usages, prune)


def _keys_in_use(tracking: Tracking, recent: list[str]) -> set[str]:
    """Each stage's latest key, and the keys of the runs that made a version with an alias."""
    runs = filter(None, map(tracking.pipeline_run, reversed(recent)))
    kept = set({name: key for run in runs for name, key in _planned(run).items()}.values())
    for version in (each for name in MODEL_NAMES for each in Registry(tracking).versions(name) if each.aliases):
        with suppress(KeyError, MlflowException):  # judou did not make it, or its run was deleted
            kept |= set(_planned(tracking.run(version.tags["pipeline_run"])).values())
    return kept


def _planned(run: Run) -> dict[str, str]:
    return {name: key for name, key in run.tags().items() if name.startswith(KEY_TAGS)}


def _key_in(address: str) -> set[str]:
    """Read as plain JSON, since another version of judou may have written it. An uncached stage has no key."""
    content = storage.read_bytes(address) or b""
    with suppress(ValueError, LookupError):
        return set(filter(None, [json.loads(content)["records"][-1]["key"]]))
    return set()


def _by_folder(sizes: dict[str, int], depth: int) -> Counter[str]:
    totals = Counter[str]()
    for name, size in sizes.items():
        if name.count("/") >= depth:
            totals[_folder_of(name, depth)] += size
    return totals


def _folder_of(name: str, depth: int) -> str:
    return "/".join(name.split("/")[:depth])


def _refuse_while_running(backend: Backend) -> None:
    for run in (run for run in backend.runs() if not run.has_ended):
        raise JudouError(f"The run {run.id} may need these outputs, so nothing is deleted. Clean once it has ended.")
