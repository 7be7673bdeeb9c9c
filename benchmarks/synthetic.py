"""What the benchmarks of the stages share, so that they download nothing: a random encoder, random text and a run."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

BASE = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12, "intermediate_size": 3072}
TINY = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


def in_new_process(work: Callable[..., Result], *arguments: Any) -> Result:
    """As a stage is run. A child starts with its parent's peak memory, so the parent imports nothing heavy."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def save_encoder(folder: Path, shape: dict[str, int]) -> None:
    """A BERT with random weights, and a vocabulary about as large as Chinese BERT's."""
    import torch
    import transformers

    letters = [chr(code) for code in (*range(0x21, 0x7F), *range(0xC0, 0x1B1), *range(0x1EA0, 0x1EFA))]
    special, ideographs = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"], map(chr, range(0x4E00, 0xA000))
    tokens = [*special, *letters, *(f"##{letter}" for letter in letters), *"，。", *ideographs]
    transformers.logging.disable_progress_bar()
    vocabulary = {token: index for index, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)


def random_lines(characters: int) -> Iterator[str]:
    """Lines of 10 to 60 words of the open lists, drawn by their frequency. Few of their long runs recur."""
    import numpy as np

    from judou.models.fast_segmenter.word_lists import open_words

    levels, random = open_words(), np.random.default_rng(0)
    words, weights = np.array(list(levels), object), np.exp(np.array(list(levels.values())) / 1.7)
    while True:
        ends = random.integers(10, 61, 10_000).cumsum()
        for line in np.split(random.choice(words, ends[-1], p=weights / weights.sum()), ends[:-1]):
            yield (text := "".join(line) + "。")
            if (characters := characters - len(text)) <= 0:
                return


def planned(workspace: Path, encoder: Path, assignments: list[str]) -> dict[str, tuple[str, dict[str, str]]]:
    """Each stage's plan and inputs, for a run on the workspace's data with this encoder."""
    from judou.pipeline.plans import plan_run
    from judou.pipeline.selecting import current_run_spec
    from judou.workspace import Workspace

    own = Workspace(workspace)
    encoders = [f"{block}.encoder={encoder}" for block in ("segmenter", "predictor", "punctuator")]
    spec = current_run_spec(own, own.settings(assignments=["default_criterion=starter", *encoders, *assignments]))
    pairs = zip(spec.stages, plan_run(spec), strict=True)
    return {stage.name: (plan.model_dump_json(), dict(stage.inputs)) for stage, plan in pairs}


def run(workspace: Path, outputs: Path, name: str, plan: str, inputs: dict[str, str]) -> dict[str, Any]:
    """Run one stage on the outputs of those before it. Returns its record."""
    from judou.pipeline.execution import run_stage
    from judou.pipeline.records import StageHistory
    from judou.workspace import Workspace

    os.environ["MLFLOW_TRACKING_URI"] = Workspace(workspace).tracking_uri
    os.environ["JUDOU_CHECKPOINTS"] = str(outputs / "checkpoints")
    with redirect_stdout(StringIO()):  # its events
        run_stage(plan, {parameter: outputs / source for parameter, source in inputs.items()}, outputs / name)
    return StageHistory.read(outputs / name).records[-1].model_dump()
