"""What FastAPI cannot work out for the OpenAPI document: the inference routes and the token."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from judou.serving.invocations import InvocationRequest
from judou.serving.open_inference import MODEL_PATH, VERSION_PATH, InferenceRequest

_SCHEMA = "#/components/schemas/{model}"
_STRING = {"type": "string"}
_LABEL = {"model_name": "segmenter-fast", "model_version": "3"}
_INFERRED = _LABEL | {"outputs": [{"name": "words", "datatype": "BYTES", "shape": [1], "data": ['["明天","见"]']}]}
_INVOKED = {"predictions": [["明天", "见"]]} | _LABEL


class ErrorReply(BaseModel):
    """Why a request was refused: 400 if it is wrong, 401, 404, 413 if it is too large, or 429 if the queue is full."""

    error: str


REFUSED: dict[int | str, dict[str, Any]] = {"4XX": {"model": ErrorReply, "description": "Refused"}}


def complete_document(document: dict[str, Any], has_token: bool) -> None:
    """Add them to FastAPI's document, in place."""
    name, version = ({"name": each, "in": "path", "required": True, "schema": _STRING} for each in ("name", "version"))
    model = {"name": "model", "in": "query", "schema": _STRING, "description": "If left out, the first model."}
    document["paths"] = {
        f"{MODEL_PATH}/infer": _post("The Open Inference Protocol", [name], InferenceRequest, _INFERRED),
        f"{VERSION_PATH}/infer": _post(
            "The same, if this version is served", [name, version], InferenceRequest, _INFERRED
        ),
        "/invocations": _post("MLflow's protocol", [model], InvocationRequest, _INVOKED),
        **document["paths"],
    }
    _, bodies = models_json_schema(
        [(InferenceRequest, "validation"), (InvocationRequest, "validation")], ref_template=_SCHEMA
    )
    document["components"]["schemas"] |= bodies["$defs"]
    if has_token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]


def _post(summary: str, parameters: list[Any], body: type[BaseModel], reply: dict[str, Any]) -> dict[str, Any]:
    responses = {
        "200": {"description": "One prediction for each text", "content": {"application/json": {"example": reply}}},
        "4XX": {"description": "Refused", "content": _json_of(ErrorReply)},
    }
    takes = {"required": True, "content": _json_of(body)}
    return {"post": {"summary": summary, "parameters": parameters, "requestBody": takes, "responses": responses}}


def _json_of(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _SCHEMA.format(model=model.__name__)}}}
