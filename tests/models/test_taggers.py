"""Each architecture with each head: it trains, survives saving, and exports to an ONNX graph that agrees with torch."""

from random import Random

import numpy as np
import onnx
import pytest
import torch
from safetensors.torch import load_file
from torch import nn

import tiny
from judou import JudouError
from judou.data.sentences import TextSet
from judou.models.punctuator.training import Stream, train_punctuator, training_windows
from judou.models.segmenter.training import train_segmenter
from judou.models.tagger.export import check_against_torch, export_int8, export_onnx, probe_frames
from judou.models.tagger.network import Tagger
from judou.runtime.taggers import assemble, onnx_network
from judou.tasks.punctuate.sentence import PunctuatedSentence
from judou.tasks.segment.sentence import SegmentedSentence
from judou.text.marks import LABELS
from judou.training.encoder_sources import pin_encoder


def cued_text(split, sentences):
    """A comma follows each `nhưng`, and a full stop each `rồi`: any working head learns that."""
    random, plain = Random(split), ["tôi", "đi", "nhà", "mua", "sách", "nhưng"]
    rows = [[*random.choices(plain, k=random.randint(3, 8)), "rồi"] for _ in range(sentences)]
    labels = {"nhưng": "COMMA", "rồi": "PERIOD"}
    return [
        TextSet(
            "cued",
            split,
            sentences=[PunctuatedSentence(row, [labels.get(w, "O") for w in row], "f", 1) for row in rows],
        )
    ]


def fit_punctuator(encoder, folder, *more):
    changes = ["learning_rate=0.001", "head_learning_rate=0.02", "batch_tokens=16", "window=16"]
    fit = tiny.settings(encoder, *(f"punctuator.{each}" for each in changes), *more).punctuator
    return train_punctuator(cued_text("train", 250), cued_text("dev", 10), fit, tiny.train_context(folder))


@pytest.mark.parametrize("head", ["linear", "crf", "bilstm", "bilstm-crf"])
@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "electra"])
def test_punctuator(encoders, tmp_path, architecture, head):
    tagger, state = fit_punctuator(encoders(architecture), tmp_path, f"punctuator.head={head}")
    assert state.best_score > 90
    assert (tagger.lstm is not None, tagger.crf is not None) == ("bilstm" in head, "crf" in head)

    frames = probe_frames(tagger)
    padded, mask = tagger.emissions(frames)
    for row, kept, frame in zip(padded.detach(), mask, frames, strict=True):
        np.testing.assert_allclose(row[kept], tagger.network(*frame), atol=1e-4)

    tagger.save(tmp_path)
    loaded = Tagger.load(tmp_path)
    assert loaded.spec == tagger.spec
    export_onnx(loaded, tmp_path / "fp32.onnx")
    assert check_against_torch(tagger, tmp_path / "fp32.onnx", frames) < 1e-3
    export_int8(loaded, cued_text("dev", 10), tmp_path / "int8.onnx", mixes=True)
    assert check_against_torch(loaded, tmp_path / "fp32.onnx", frames) < 1e-3  # levelling kept the function
    for weights in ("fp32.onnx", "int8.onnx"):
        model = assemble(loaded.spec, loaded.tokenizer, onnx_network(tmp_path / weights))
        assert model.restore("tôi mua sách nhưng đi nhà rồi") == "tôi mua sách nhưng, đi nhà rồi."


def test_a_new_bilstm_head_expects_each_mark_as_often_as_the_text_has_it(encoders, tmp_path):
    unmoved = ["punctuator.learning_rate=1.0e-9", "punctuator.head_learning_rate=1.0e-9", "punctuator.budget=50"]
    tagger, _ = fit_punctuator(encoders("bert"), tmp_path, "punctuator.head=bilstm", *unmoved)
    labels = [label for sentence in cued_text("train", 250)[0].sentences for label in sentence.labels]
    scores = torch.cat([torch.from_numpy(tagger.network(*frame)) for frame in probe_frames(tagger)])
    shares = [labels.count(label) / len(labels) for label in LABELS]
    assert scores.softmax(-1).mean(0).tolist() == pytest.approx(shares, abs=0.05)


def test_int8_bears_a_channel_that_dwarfs_the_others(encoders, tmp_path):
    tagger, _ = fit_punctuator(encoders("bert"), tmp_path)
    frames = probe_frames(tagger)
    exact = np.concatenate([tagger.network(*frame) for frame in frames])
    for layer in tagger.encoder.encoder.layer:  # the same function, with one channel 1,000 higher on the way
        layer.attention.output.LayerNorm.bias.data[0] += 1000
        layer.intermediate.dense.bias.data -= 1000 * layer.intermediate.dense.weight.data[:, 0]
        layer.output.dense.bias.data[0] -= 1000
    export_int8(tagger, cued_text("dev", 10), tmp_path / "int8.onnx", mixes=True)
    network = onnx_network(tmp_path / "int8.onnx")
    assert np.abs(np.concatenate([network(*frame) for frame in frames]) - exact).mean() < 0.05


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "electra"])
def test_every_linear_layer_is_multiplied_in_integers(encoders, tmp_path, architecture):
    tagger, _ = fit_punctuator(encoders(architecture), tmp_path, "punctuator.budget=50")
    linear_layers = sum(isinstance(module, nn.Linear) for module in tagger.modules())
    export_int8(tagger, cued_text("dev", 10), tmp_path / "int8.onnx", mixes=True)
    operators = [node.op_type for node in onnx.load(tmp_path / "int8.onnx").graph.node]
    assert operators.count("MatMulInteger") == linear_layers


def test_an_export_that_differs_from_torch_is_refused(encoders, tmp_path):
    tagger, _ = fit_punctuator(encoders("bert"), tmp_path, "punctuator.budget=50")
    export_onnx(tagger, tmp_path / "model.onnx")
    tagger.output.bias.data += 0.1
    with pytest.raises(JudouError, match=r"differs from torch by 0\.1"):
        check_against_torch(tagger, tmp_path / "model.onnx", probe_frames(tagger))


def test_frozen_layers_keep_their_pretrained_weights_and_other_scripts_are_dropped(encoders, tmp_path):
    tagger, _ = fit_punctuator(encoders("bert"), tmp_path, "punctuator.frozen_layers=1", "punctuator.budget=200")
    pretrained, now = load_file(encoders("bert") / "model.safetensors"), tagger.encoder.state_dict()
    names = [f"encoder.layer.{index}.output.dense.weight" for index in (0, 1)]
    assert [now[name].equal(pretrained[f"bert.{name}"]) for name in names] == [True, False]
    row = {token: tagger.rows[tagger.tokenizer.token_to_id(token)] for token in ("[UNK]", "我", "người")}
    assert row["我"] == row["[UNK]"] != row["người"]


def test_training_windows_tile_the_text_and_start_elsewhere_each_epoch():
    stream, random = Stream([(1,), (1, 2), (1, 2, 3)] * 40, [0] * 120, [0] * 120), Random(0)
    epochs = [training_windows(stream, 16, random) for _ in range(5)]
    for excerpts in epochs:
        assert [index for excerpt in excerpts for index in range(120)[excerpt.words]] == list(range(120))
        assert max(excerpt.subwords for excerpt in excerpts) <= 16
    assert len({excerpts[1].words.start for excerpts in epochs}) > 1


def test_one_segmenter_learns_two_criteria_that_disagree(encoders, tmp_path):
    cuts = {"coarse": ["北京大学", "很", "大"], "fine": ["北京", "大学", "很", "大"]}
    sets = [
        TextSet(name, "train", name, sentences=[SegmentedSentence(words, [], "f", 1)] * 300)
        for name, words in cuts.items()
    ]
    fit = tiny.settings(encoders("bert"), "segmenter.batch_tokens=48", "segmenter.epochs=2").segmenter
    tagger, _ = train_segmenter(sets, [text.head(1) for text in sets], fit, tiny.train_context(tmp_path))
    model = tagger.as_model()
    assert {name: model.with_criterion(name).cut("北京大学很大") for name in cuts} == cuts
    assert model.criterion == "coarse"


def test_the_heads_train_under_bf16_autocast(encoders, tmp_path):
    tagger, _ = fit_punctuator(encoders("bert"), tmp_path, "punctuator.head=bilstm-crf", "punctuator.budget=200")
    frames = probe_frames(tagger)[:2]
    gold = [[0] * len(positions) for _, positions in frames]
    with torch.autocast("cpu", torch.bfloat16):
        loss = tagger.nll(frames, gold)
    loss.backward()
    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(tagger.nll(frames, gold).item(), rel=0.05)


def test_a_local_encoder_is_pinned_by_its_content(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    first = pin_encoder(str(tmp_path))
    assert pin_encoder(first) == first
    (tmp_path / "model.safetensors").write_text("other weights")
    assert pin_encoder(str(tmp_path)) != first


def test_an_encoder_that_cannot_be_had_is_named():
    with pytest.raises(JudouError, match="Cannot load the encoder no-such/encoder"):
        pin_encoder("no-such/encoder")
