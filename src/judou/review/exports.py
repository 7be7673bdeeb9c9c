"""Writes the picked texts with the model's answers, in forms that `data add --corrections` reads back."""

import json
from collections.abc import Callable, Sequence
from typing import Any, Literal

from judou.data.formats.annotations import COMPLETE
from judou.tasks.base import Draft, Task
from judou.tasks.correction import Span
from judou.text.marks import LABELS

ReviewFormat = Literal["text", "label-studio", "doccano"]
Picked = Sequence[tuple[str, Draft]]

_NO_MARK = LABELS[0]


def label_studio_template(task: Task) -> str:
    """The labelling set-up of a Label Studio project that shows these tasks."""
    labels = "".join(f'<Label value="{tag}"/>' for tag in task.span_tags if tag != _NO_MARK)
    style = "<Style>.htx-highlight { margin-right: 0.5em }</Style>"  # or neighbouring words look like one
    return f'<View>{style}<Labels name="label" toName="text">{labels}</Labels><Text name="text" value="$text"/></View>'


def _text(task: Task, picked: Picked) -> str:
    return "".join(f"{draft.sentence.labelled()}\n" for _, draft in picked)


def _doccano(task: Task, picked: Picked) -> str:
    records = (_fields(task, text) | {"label": _spans(draft)} for text, draft in picked)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _label_studio(task: Task, picked: Picked) -> str:
    """The answers are predictions, which become an annotation only when a person submits them."""
    tasks = [
        {
            "data": _fields(task, text),
            "predictions": [{"model_version": "judou", "result": [_region(text, span) for span in _spans(draft)]}],
        }
        for text, draft in picked
    ]
    return json.dumps(tasks, ensure_ascii=False, indent=1) + "\n"


def _fields(task: Task, text: str) -> dict[str, Any]:
    return {"text": text} | ({COMPLETE: True} if _NO_MARK in task.span_tags else {})


def _spans(draft: Draft) -> list[Span]:
    return [span for span in draft.spans if span.tag != _NO_MARK]


def _region(text: str, span: Span) -> dict[str, Any]:
    value = {"start": span.start, "end": span.stop, "text": text[span.start : span.stop], "labels": [span.tag]}
    return {"id": f"at{span.start}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}


WRITERS: dict[ReviewFormat, Callable[[Task, Picked], str]] = {
    "text": _text,
    "label-studio": _label_studio,
    "doccano": _doccano,
}
