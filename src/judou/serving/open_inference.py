"""The bodies of the Open Inference Protocol, with its extension for binary tensors."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json
from starlette.responses import Response

from judou.serving.refusals import Refusal, validating
from judou.serving.versions import LoadedVersion

EXTENSIONS = ("binary_tensor_data", "parameters")
INPUT = "text"
MODEL_PATH, VERSION_PATH = "/v2/models/{name}", "/v2/models/{name}/versions/{version}"

_JSON_LENGTH = "Inference-Header-Content-Length"
_LENGTH = struct.Struct("<I")  # comes before each string of a binary tensor
_EXAMPLE: Any = {"inputs": [{"name": INPUT, "shape": [1], "datatype": "BYTES", "data": ["我们明天去图书馆。"]}]}


class RequestInput(BaseModel):
    """The texts, as a tensor of shape [N] or [N, 1]."""

    name: Literal["text"]
    shape: Annotated[list[Annotated[int, Field(ge=0, strict=True)]], Field(min_length=1, max_length=2)]
    datatype: Literal["BYTES"]
    parameters: dict[str, Any] | None = None
    data: list[Any] | None = None


class RequestOutput(BaseModel):
    """A model has one output, so a request need not name it."""

    name: str
    parameters: dict[str, Any] | None = None


class InferenceRequest(BaseModel):
    """`parameters` holds the model's options, which its metadata lists."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_EXAMPLE]})

    id: str | None = None
    parameters: dict[str, Any] | None = None
    inputs: Annotated[list[RequestInput], Field(min_length=1, max_length=1)]
    outputs: Annotated[list[RequestOutput], Field(max_length=1)] | None = None


@dataclass(frozen=True)
class Inference:
    """A request that has been read."""

    texts: list[str]
    options: dict[str, Any]
    id: str | None
    shape: list[int]
    wants_binary: bool

    @classmethod
    def read(cls, body: bytes, headers: Mapping[str, str], version: LoadedVersion, most: int) -> "Inference":
        """Read a request. Of a binary tensor, no more than one string past `most` is read."""
        end = _json_length(headers.get(_JSON_LENGTH), len(body))
        with validating("The request"):
            request = InferenceRequest.model_validate_json(body[:end])
        [tensor], options = request.inputs, request.parameters or {}
        texts = _texts_of(tensor, body[end:], most)
        if len(texts) <= most and (prod(tensor.shape) != len(texts) or tensor.shape[1:] not in ([], [1])):
            raise Refusal(400, f"The input's data has the shape [{len(texts)}], but its shape is {tensor.shape}.")
        wants_binary = options.pop("binary_data_output", False)
        for output in request.outputs or ():
            if output.name != version.predictor.output:
                raise Refusal(400, f"This model's only output is {version.predictor.output!r}.")
            wants_binary = (output.parameters or {}).get("binary_data", wants_binary)
        return cls(texts, options, request.id, tensor.shape, wants_binary is True)

    def reply(self, version: LoadedVersion, predictions: list[Any]) -> Response:
        """One string for each text. A tensor cannot be ragged, so a prediction that is no string is written as JSON."""
        strings = [each.encode() if isinstance(each, str) else to_json(each) for each in predictions]
        tensor: dict[str, Any] = {"name": version.predictor.output, "datatype": "BYTES", "shape": self.shape}
        reply = {**version.label(), **({} if self.id is None else {"id": self.id}), "outputs": [tensor]}
        if not self.wants_binary:
            tensor["data"] = strings
            return Response(to_json(reply), media_type="application/json")
        binary = b"".join(_LENGTH.pack(len(string)) + string for string in strings)
        tensor["parameters"] = {"binary_data_size": len(binary)}
        head = to_json(reply)
        return Response(head + binary, headers={_JSON_LENGTH: str(len(head))}, media_type="application/octet-stream")


def model_metadata(version: LoadedVersion) -> dict[str, Any]:
    """What the protocol says of a model, and its options with their defaults."""
    return {
        "name": version.name,
        "versions": [version.version],
        "platform": "judou_bundle",
        "inputs": [{"name": INPUT, "datatype": "BYTES", "shape": [-1]}],
        "outputs": [{"name": version.predictor.output, "datatype": "BYTES", "shape": [-1]}],
        "parameters": version.predictor.defaults,
    }


def _json_length(header: str | None, size: int) -> int:
    if header is None:
        return size
    if not (header.isdecimal() and len(header) < 20 and int(header) <= size):
        raise Refusal(400, f"{_JSON_LENGTH} must be a number of bytes, at most the body's {size}.")
    return int(header)


def _texts_of(tensor: RequestInput, binary: bytes, most: int) -> list[str]:
    size = (tensor.parameters or {}).get("binary_data_size")
    if (size is None) == (tensor.data is None):
        raise Refusal(400, "The input must have either `data` or the parameter `binary_data_size`.")
    if (size or 0) != len(binary):
        raise Refusal(400, f"{len(binary)} bytes follow the JSON, which is not the input's `binary_data_size`.")
    if tensor.data is None:
        return list(islice(_unpacked(binary), most + 1))
    texts = [each[0] if isinstance(each, list) and len(each) == 1 else each for each in tensor.data]
    if not all(isinstance(text, str) for text in texts):
        raise Refusal(400, "The input's `data` must hold one string for each text.")
    return texts


def _unpacked(binary: bytes) -> Iterator[str]:
    end = 0
    while end < len(binary):
        start = end + _LENGTH.size
        if start > len(binary) or (end := start + _LENGTH.unpack_from(binary, end)[0]) > len(binary):
            raise Refusal(400, "The binary tensor ends inside a string.")
        try:
            yield binary[start:end].decode()
        except UnicodeDecodeError:
            raise Refusal(400, "A string of the binary tensor is not UTF-8.") from None
