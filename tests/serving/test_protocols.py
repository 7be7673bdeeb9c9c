"""Both protocols give the library's answers. NVIDIA's Triton client speaks the Open Inference Protocol for us."""

import json
import struct
from dataclasses import asdict

import numpy as np
import pytest
from tritonclient.http import InferenceServerClient, InferInput, InferRequestedOutput
from tritonclient.utils import InferenceServerException

CHINESE = ["他在图书馆借了23,650本书", "", " \t", '出发🚴‍♀️吧\n"12"\\', "007", "这个问题已经解决了" * 130]
VIETNAMESE = ["mai em đi học không", "", "GIÁ TĂNG 2,5%, rồi", "hôm nay trời mưa " * 70]
INFER = "/v2/models/segmenter/infer"


@pytest.fixture
def triton(server):
    with InferenceServerClient(server.address) as client:
        yield client


@pytest.fixture
def headers(server):
    return {"Authorization": f"Bearer {server.token}"}


def tensor(texts, binary=True):
    array = np.array(texts, object)
    return InferInput("text", list(array.shape), "BYTES").set_data_from_numpy(array, binary)


def inference(**changes):
    return {"inputs": [{"name": "text", "shape": [1], "datatype": "BYTES", "data": ["明天见"]} | changes]}


def test_triton_reads_health_and_metadata(triton, headers):
    assert triton.is_server_live() and triton.is_server_ready()
    assert "binary_tensor_data" in triton.get_server_metadata(headers)["extensions"]
    metadata = triton.get_model_metadata("fixed", "1", headers)
    assert (metadata["versions"], metadata["inputs"]) == (["1"], [{"name": "text", "datatype": "BYTES", "shape": [-1]}])
    asked = [("punctuator", ""), ("fixed", "1"), ("fixed", "2"), ("other", "")]
    assert [triton.is_model_ready(*each, headers) for each in asked] == [True, True, False, False]


@pytest.mark.parametrize("binary_in", [True, False])
@pytest.mark.parametrize("binary_out", [True, False, None])
def test_triton_gets_the_words(triton, headers, builtin, binary_in, binary_out):
    outputs = None if binary_out is None else [InferRequestedOutput("words", binary_out)]
    result = triton.infer("fixed", [tensor(CHINESE, binary_in)], "1", outputs, "seven", headers=headers)
    assert list(map(json.loads, result.as_numpy("words"))) == list(map(builtin.cut, CHINESE))
    assert {"model_name": "fixed", "model_version": "1", "id": "seven"}.items() <= result.get_response().items()
    assert ("data" in result.get_output("words")) == (binary_out is False)


def test_triton_sends_a_column_and_options_and_reads_an_error(triton, headers, punctuator):
    column = tensor([[text] for text in VIETNAMESE])
    result = triton.infer("punctuator", [column], headers=headers, parameters={"capitalize": True})
    assert result.as_numpy("text").tolist() == [[punctuator.restore(text, True).encode()] for text in VIETNAMESE]
    with pytest.raises(InferenceServerException, match="This model takes: capitalize"):
        triton.infer("punctuator", [column], headers=headers, parameters={"search": True})


def predictions(client, model, texts, **params):
    """They are the same by either protocol."""
    reply = client.post(f"/invocations?model={model}", json={"inputs": texts, "params": params}).json()
    body = inference(shape=[len(texts), 1], data=[[text] for text in texts]) | {"parameters": params}
    other = client.post(f"/v2/models/{model}/infer", json=body).json()
    assert (reply["model_name"], reply["model_version"]) == (model, other["model_version"])
    for prediction, string in zip(reply["predictions"], other["outputs"][0]["data"], strict=True):
        assert prediction == (string if isinstance(prediction, str) else json.loads(string))
    return reply["predictions"]


@pytest.mark.parametrize("texts", [CHINESE[:1], CHINESE, []])
def test_a_segmenters_options(client, builtin, segmenter, texts):
    assert predictions(client, "segmenter", texts) == list(map(builtin.cut, texts))
    assert predictions(client, "segmenter", texts, search=True) == list(map(builtin.cut_for_search, texts))
    for search in (False, True):
        tokens = [list(map(asdict, builtin.tokenize(text, search=search))) for text in texts]
        assert predictions(client, "segmenter", texts, offsets=True, search=search) == tokens
    for name in segmenter.criteria:
        tokens = [list(map(asdict, segmenter.with_criterion(name).tokenize(text))) for text in texts[:1]]
        assert predictions(client, "large", texts[:1], criterion=name, offsets=True) == tokens


@pytest.mark.parametrize("options", [{}, {"capitalize": True, "final_mark": False}])
def test_a_punctuators_options(client, punctuator, options):
    restored = list(punctuator.restore_many(VIETNAMESE, **options))
    assert predictions(client, "punctuator", VIETNAMESE, **options) == restored
    [detailed] = predictions(client, "punctuator", VIETNAMESE[:1], marks=True, **options)
    marks = punctuator.label(words := VIETNAMESE[0].split(), options.get("final_mark", True))
    assert detailed["text"] == restored[0]
    assert detailed["marks"] == [{"word": word} | asdict(mark) for word, mark in zip(words, marks, strict=True)]


def test_invocations_go_to_the_first_model(client):
    assert client.post("/invocations", json={"inputs": ["明天见"]}).json()["model_name"] == "segmenter"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/invocations", b"{", 400, "Invalid JSON"),
        ("/invocations", b'{"inputs": ["\xff"]}', 400, "Invalid JSON"),
        ("/invocations", {"inputs": ["\ud800"]}, 400, "Invalid JSON"),
        ("/invocations", b'{"inputs": ' + b"[" * 40_000, 400, "Invalid JSON"),
        ("/invocations", {"inputs": ["a", 1.5]}, 400, "`inputs.1`: Input should be a valid string"),
        ("/invocations", {"inputs": ["a"], "param": {}}, 400, "`param`"),
        ("/invocations", {"inputs": ["a"], "params": {"capitalize": True}}, 400, "takes: offsets, search, criterion"),
        ("/invocations", {"inputs": ["a"], "params": {"search": "no"}}, 400, "true or false"),
        ("/invocations", {"inputs": ["a"], "params": {"criterion": "none"}}, 400, "It knows: "),
        ("/invocations", {"inputs": ["a"] * 21}, 413, "more than 20 texts"),
        ("/invocations", {"inputs": ["a" * 50_000]}, 413, "more than 50,000 bytes"),
        ("/invocations?model=other", {"inputs": ["a"]}, 404, "There are: segmenter, segmenter-fast"),
        (INFER, {"inputs": []}, 400, "`inputs`"),
        (INFER, inference(name="words"), 400, "should be 'text'"),
        (INFER, inference(datatype="FP32"), 400, "should be 'BYTES'"),
        (INFER, inference(shape=[2]), 400, "its shape is [2]"),
        (INFER, inference(shape=[1, 2], data=["a", "b"]), 400, "its shape is [1, 2]"),
        (INFER, inference(data=[7]), 400, "one string for each text"),
        (INFER, inference(data=None), 400, "either `data` or"),
        (INFER, inference(shape=[21], data=["a"] * 21), 413, "more than 20 texts"),
        (INFER, inference() | {"outputs": [{"name": "text"}]}, 400, "only output is 'words'"),
        ("/v2/models/fixed/versions/2/infer", inference(), 404, "Version 1 is"),
        ("/v1/models/segmenter:predict", inference(), 404, "/docs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_request_is_told_its_cause(client, path, body, status, cause):
    reply = client.post(path, content=body if isinstance(body, bytes) else json.dumps(body))
    assert reply.status_code == status and cause in reply.json()["error"]


@pytest.mark.parametrize(
    ("binary", "size", "length", "status", "cause"),
    [
        (b"\1\0", 2, None, 400, "ends inside a string"),
        (struct.pack("<I", 9) + b"a", 5, None, 400, "ends inside a string"),
        (struct.pack("<I", 1) + b"\xff", 5, None, 400, "not UTF-8"),
        (bytes(4), 5, None, 400, "4 bytes follow"),
        (bytes(4), 4, "-1", 400, "must be a number"),
        (bytes(4), 4, "9999", 400, "must be a number"),
        (bytes(400), 400, None, 413, "more than 20 texts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_binary_tensor_is_told_its_cause(client, binary, size, length, status, cause):
    head = json.dumps(inference(data=None, parameters={"binary_data_size": size})).encode()
    reply = client.post(
        INFER, content=head + binary, headers={"Inference-Header-Content-Length": length or str(len(head))}
    )
    assert reply.status_code == status and cause in reply.json()["error"]
