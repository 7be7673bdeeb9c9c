import shutil
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tiny
from judou import JudouError
from judou.models.segmenter.training import train_segmenter
from judou.training.batches import batches_by_length, within_budget
from judou.training.loop import train
from judou.training.settings import TrainSettings

FIT = TrainSettings(epochs=1, learning_rate=0.1, batch_tokens=1, warmup=0, weight_decay=0, clip=1, evaluations=4)


def descend(folder, dev_scores, loss_scale=1.0, dev_decides=True, **options):
    """Train one weight for eight steps. Returns the state, the final weight, and the weight at each dev score."""
    model, scores, seen = torch.nn.Linear(1, 1, bias=False), iter(dev_scores), []

    def dev_score():
        seen.append(model.weight.item())
        return next(scores)

    state = train(
        model,
        range(8),
        lambda _: loss_scale * model.weight.sum(),
        dev_score,
        FIT,
        tiny.train_context(folder),
        dev_decides,
        **options,
    )
    return state, model.weight.item(), seen


def test_the_best_dev_checkpoint_is_kept_and_a_finished_training_is_not_repeated(tmp_path):
    state, weight, seen = descend(tmp_path, [1, 3, 2, 3])
    assert (state.best_step, state.best_score, weight) == (4, 3, seen[1])
    assert len(set(seen)) == 4
    assert descend(tmp_path, []) == (state, weight, [])
    (tmp_path / "checkpoints/last.pt").write_bytes(b"rot")
    assert descend(tmp_path, [4, 3, 2, 1])[0].best_step == 2


def test_a_dev_set_too_small_to_judge_by_chooses_no_checkpoint(encoders, tmp_path):
    state, weight, seen = descend(tmp_path / "line", [9, 1, 3, 2, 0], dev_decides=False, may_keep_start=True)
    assert (state.best_step, weight) == (8, seen[-1])
    text, fit = tiny.starter("segment", "train")[0].head(500), tiny.settings(encoders("bert")).segmenter
    always_right = text.with_sentences([text.sentences[0]._replace(words=["好"])])
    _, state = train_segmenter([text], [always_right], fit, tiny.train_context(tmp_path))
    assert state.best_step == state.step > 1


def test_the_starting_weights_can_win(tmp_path):
    state, weight, seen = descend(tmp_path, [9, 1, 2, 3, 4], may_keep_start=True)
    assert (state.best_step, weight) == (0, seen[0])


def test_a_loss_that_is_not_finite_stops_training(tmp_path):
    with pytest.raises(JudouError, match="loss is nan at step 1"):
        descend(tmp_path, [], loss_scale=float("nan"))


def test_the_rate_rises_and_then_falls(tmp_path):
    model, rates = torch.nn.Linear(1, 1), []
    context = tiny.train_context(tmp_path, lambda _, __, metrics: rates.append(metrics.get("learning_rate")))
    train(
        model, range(6), lambda _: model.weight.sum(), lambda: 0, FIT.model_copy(update={"warmup": 0.34}), context, True
    )
    assert [10 * rate for rate in rates if rate] == pytest.approx([1 / 3, 2 / 3, 1, 0.75, 0.5, 0.25])


@pytest.fixture
def fit_segmenter(encoders, tmp_path):
    fit = tiny.settings(encoders("bert"), "segmenter.budget=3000").segmenter
    dev = [text.head(200) for text in tiny.starter("segment", "dev")]

    def run(observe=lambda *_: None, seed=1):
        tagger, _ = train_segmenter(
            tiny.starter("segment", "train"), dev, fit, tiny.train_context(tmp_path, observe, seed)
        )
        shutil.rmtree(tmp_path / "checkpoints")
        return torch.cat([parameter.flatten() for parameter in tagger.parameters()])

    return run


def test_the_seed_decides_the_loss_trace_and_the_weights(fit_segmenter):
    traces = [[], [], []]
    weights = [
        fit_segmenter(lambda _, __, metrics, trace=trace: trace.append(metrics.get("loss")), seed)
        for trace, seed in zip(traces, [1, 1, 2], strict=True)
    ]
    assert traces[0] == traces[1] != traces[2]
    assert weights[0].equal(weights[1]) and not weights[0].equal(weights[2])
    losses = [loss for loss in traces[0] if loss]
    assert losses[-1] < losses[0]


def test_an_interrupted_training_resumes_to_the_same_weights(fit_segmenter):
    def interrupt(step, steps, _):
        if step == steps - 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_segmenter(interrupt)
    taken = []
    resumed = fit_segmenter(lambda step, *_: taken.append(step))
    assert taken[0] > 1
    assert resumed.equal(fit_segmenter())


@given(st.lists(st.integers(1, 50)), st.integers(1, 200))
def test_batches_hold_each_example_once_within_the_token_limit(lengths, tokens):
    batches = batches_by_length(lengths, lambda length: length, tokens, Random(0))
    assert sorted(length for batch in batches for length in batch) == sorted(lengths)
    assert all(len(batch) == 1 or len(batch) * max(batch) <= tokens for batch in batches)


def test_corpora_share_a_budget_and_a_small_one_is_taken_whole():
    chosen = within_budget([["a"] * 100, ["b"] * 4, ["c"] * 100], len, 30, Random(0))
    assert [chosen.count(name) for name in "abc"] == [13, 4, 13]
