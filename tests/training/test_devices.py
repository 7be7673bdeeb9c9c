"""What can be checked of a GPU's paths without one. `benchmarks/gpu.py` checks the rest."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch

import tiny
from judou import JudouError
from judou.evaluation.counts import mean_f1
from judou.models.fast_punctuator.export import onnx_graph
from judou.models.fast_punctuator.network import PAIR_WIDTH, WORD_WIDTH, Reader
from judou.models.segmenter.chunks import chunks_of
from judou.models.segmenter.mrt.predictor import Predictor
from judou.models.segmenter.training import new_segmenter, nll_of
from judou.models.tagger.crf import bmes_crf, log_likelihoods
from judou.models.tagger.read_ahead import dev_scorer, frames_read, scores_of
from judou.text.bmes import tags_of_words
from judou.training import devices, loop
from judou.training.batches import padded
from judou.training.encoders import load_pretrained
from judou.training.settings import TrainSettings


def test_a_pod_that_cannot_see_its_gpu_names_the_image_or_the_driver(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert not devices.has_gpu()
    monkeypatch.setenv("JUDOU_NEEDS_GPU", "1")
    for cuda, remedy in [(None, "Use the CUDA image"), ("13.0", "driver 580 or newer")]:
        monkeypatch.setattr(torch.version, "cuda", cuda)
        with pytest.raises(JudouError, match=remedy) as raised:
            devices.accelerator_for("auto")
        assert ("image" in str(raised.value)) == (cuda is None)


def test_a_gpu_older_than_the_kernels_is_named():
    built = ["sm_75", "sm_80", "sm_100", "sm_120", "compute_120"]
    assert "Tesla V100 has compute capability 7.0" in (fault := devices.old_gpu_fault("Tesla V100", (7, 0), built))
    assert "7.5 (Turing)" in fault
    assert not any(devices.old_gpu_fault("new", each, built) for each in [(7, 5), (8, 9), (12, 0)])


def test_the_gpus_crf_sum_is_pytorch_crfs():
    torch.manual_seed(0)
    crf, emissions = bmes_crf().double(), torch.randn(3, 5, 4, dtype=torch.double, requires_grad=True)
    tags, mask = padded(list(map(tags_of_words, [["ab", "cde"], ["a"], ["a", "bc"]])), emissions.device)
    ours, theirs = log_likelihoods(crf, emissions, tags, mask), crf(emissions, tags, mask, reduction="none")
    torch.testing.assert_close(ours, theirs)
    pull, inputs = torch.randn_like(ours), [emissions, *crf.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(each, inputs, pull) for each in (ours, theirs)))


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "electra"])
def test_a_step_reads_no_value_back_from_the_device(encoders, architecture, monkeypatch):
    """Tensors on `meta` have no values, so whatever would wait for a GPU raises."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # `meta` has none
    settings, batch = tiny.settings(encoders(architecture)), chunks_of(tiny.starter("segment", "train")[0], 4)[:3]
    batch[0] = batch[0]._replace(words=["好"])
    loss_of = nll_of(tagger := new_segmenter(settings.segmenter, ["starter"]))  # once, before the steps
    tagger.to("meta").train()
    pretrained = load_pretrained(settings.predictor, "segment", masked_lm=True)
    predictor = Predictor(pretrained.model, pretrained.tokenizer, pretrained.spec, pretrained.mask_id).to("meta")
    loss_of(batch).backward()
    torch.nn.functional.cross_entropy(*predictor([(chunk.text, (0, 1)) for chunk in batch])).backward()
    assert all(each.get_input_embeddings().weight.grad.is_meta for each in (tagger.encoder, pretrained.model))


def test_autocast_reaches_neither_the_fast_punctuators_lstm_nor_its_graph():
    graph = onnx_graph(reader := Reader(5, 5))
    with torch.autocast("cpu", torch.bfloat16):
        _, memory = reader.read(torch.randn(12, 2, WORD_WIDTH + PAIR_WIDTH), None)
        assert onnx_graph(reader) == graph
    assert [each.dtype for each in memory] == [torch.float32] * 2


def test_losses_that_are_read_in_bursts_are_all_reported_and_a_bad_one_is_never_saved(tmp_path, monkeypatch):
    fit = TrainSettings(epochs=1, learning_rate=0.1, batch_tokens=1, warmup=0, weight_decay=0, clip=1, evaluations=2)

    def reports(name, scales):
        model, seen = torch.nn.Linear(1, 1, bias=False), []
        torch.nn.init.ones_(model.weight)
        context = tiny.train_context(tmp_path / name, lambda *report: seen.append(report))
        loop.train(model, scales, lambda scale: scale * model.weight.sum(), lambda: 0, fit, context, True)
        return seen

    one_by_one = reports("each", [1] * 10)
    monkeypatch.setitem(loop.STEPS_BETWEEN_REPORTS, "cpu", 3)
    assert reports("bursts", [1] * 10) == one_by_one and len(one_by_one) == 12
    with pytest.raises(JudouError, match="loss is nan at step 4"):
        reports("bad", [1, 1, 1, float("nan"), *[1] * 6])
    assert not (tmp_path / "bad").exists()


def test_dev_is_read_in_a_few_batches_and_scores_as_it_does_window_by_window(encoders):
    torch.manual_seed(0)
    tagger = new_segmenter(tiny.settings(encoders("bert"), "segmenter.window=16").segmenter, ["starter"]).eval()
    dev = [text.head(400) for text in tiny.starter("segment", "dev")]
    frames = frames_read(tagger, lambda model: mean_f1(model, dev))
    for frame, scores in zip(frames, scores_of(tagger, frames), strict=True):
        np.testing.assert_allclose(scores, tagger.network(*frame), atol=1e-5)
    expected, calls = mean_f1(tagger.as_model(), dev), []
    tagger.register_forward_hook(lambda *_: calls.append(1))
    assert dev_scorer(tagger, dev)() == expected and len(calls) == 1 < len(frames)
