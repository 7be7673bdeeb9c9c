"""The bodies of MLflow's `/invocations`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json
from starlette.responses import Response

from judou.serving.refusals import validating
from judou.serving.versions import LoadedVersion


class InvocationRequest(BaseModel):
    """`params` holds the model's options, which its metadata lists."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"inputs": ["我们明天去图书馆。"]}]})

    inputs: Annotated[list[str], Field(fail_fast=True)]
    params: dict[str, Any] | None = None


@dataclass(frozen=True)
class Invocation:
    """A request that has been read."""

    texts: list[str]
    options: dict[str, Any]

    @classmethod
    def read(cls, body: bytes, headers: Mapping[str, str], version: LoadedVersion, most: int) -> "Invocation":
        """Read a request, as JSON whatever its headers say."""
        with validating('The request, which should be like {"inputs": ["text"], "params": {}},'):
            request = InvocationRequest.model_validate_json(body)
        return cls(request.inputs, request.params or {})

    def reply(self, version: LoadedVersion, predictions: list[Any]) -> Response:
        """MLflow's reply, and the version that made it."""
        return Response(to_json({"predictions": predictions, **version.label()}), media_type="application/json")
