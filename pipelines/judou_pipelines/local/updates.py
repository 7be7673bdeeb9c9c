"""Narrows an update to the models that have something to learn, since each stage takes seconds to start."""

from collections.abc import Callable

from judou.data.past_versions import past_corpora
from judou.errors import JudouError
from judou.models.base import Branch
from judou.pipeline.plans import parents_for
from judou.pipeline.run_spec import RunSpec
from judou.registry.versions import Registry

_NOTHING = (
    "An update learns corrections and terms, and there are none. Add some with `judou data add --corrections` or "
    "`--terms`. `judou run --no-update` trains on everything else."
)


def narrowed(spec: RunSpec, registry: Registry, say: Callable[[str], None]) -> RunSpec:
    """The spec with the parents of those models. It is an error if there is none."""
    parents, learners, notes = parents_for(spec, registry), list[Branch](), list[str]()
    for task in spec.tasks:
        with past_corpora(spec.store, spec.data_hash, task) as corpora:
            manifests = [corpus.manifest for corpus in corpora]
        if not any(each.corrects for each in manifests):
            continue
        models = [stage.model for stage in spec.stages if stage.continues and stage.model.task.name == task]
        able = [model for model in models if model.has_word_list or any(each.corrections for each in manifests)]
        learners += (model.branch for model in able if model.branch in parents)
        notes += (
            f"The {m.name} has no word list, and ignores terms."
            for m in models
            if m.branch in parents and m not in able
        )
        if able and not any(model.branch in parents for model in able):
            notes.append(
                f"The {able[-1].name} has no champion to continue. It needs a full run: `judou run --no-update`."
            )
    if not learners:
        raise JudouError(" ".join(notes) or _NOTHING)
    for note in notes:
        say(note)
    return spec.model_copy(update={"parents": {branch: parents[branch] for branch in learners}})
