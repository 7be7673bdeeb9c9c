"""The masked language model whose errors reward a segmentation."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn

from judou.data.sentences import TextSet, can_judge
from judou.errors import JudouError
from judou.models.segmenter.chunks import Chunk, chunk_batches, chunks_of
from judou.models.segmenter.mrt.masks import SpanErrors, all_masks, legal_masks
from judou.models.segmenter.settings import PredictorSettings
from judou.runtime.manifest import TOKENIZER
from judou.runtime.spec import Spec
from judou.runtime.units import character_reader
from judou.text.bmes import Span
from judou.training.batches import batches_by_length, padded, sent
from judou.training.checkpoints import TrainState
from judou.training.encoders import attention_mask, freeze_lowest, load_pretrained
from judou.training.loop import TrainContext, train
from judou.training.processes import own_part, shared_map

Masked = tuple[str, Span]

_SHAPE = "predictor.json"
_SCORING_TOKENS = 4000


class Predictor(nn.Module):
    """A masked language model that guesses the characters of a hidden span from the rest of the sentence."""

    def __init__(self, masked_lm: Any, tokenizer: Tokenizer, spec: Spec, mask_id: int) -> None:
        super().__init__()
        self.masked_lm, self.tokenizer, self.spec, self.mask_id = masked_lm, tokenizer, spec, mask_id
        self._unit = character_reader(tokenizer, spec.unknown_id)

    def forward(self, batch: Sequence[Masked]) -> tuple[Tensor, Tensor]:
        """Mask each text's span. Returns (masked, vocabulary) logits and (masked,) true ids, in reading order."""
        framed = {text: self.spec.frame(list(map(self._unit, text))) for text in {text for text, _ in batch}}
        frames, device = [framed[text] for text, _ in batch], self.masked_lm.device
        ids, filled = padded([ids for ids, _ in frames], device)  # (batch, subwords)
        hidden = np.zeros(ids.shape, bool)
        for row, (_, positions), (_, (start, stop)) in zip(hidden, frames, batch, strict=True):
            row[positions[start] : positions[stop - 1] + 1] = True
        places, masked = sent(np.flatnonzero(hidden), device), ids.masked_fill(sent(hidden, device), self.mask_id)
        attention = attention_mask(self.masked_lm, filled, [len(ids) for ids, _ in frames])
        # The output layer is as costly as two encoder layers, so it sees the masked positions only.
        output = self.masked_lm.get_output_embeddings()
        with output.register_forward_pre_hook(lambda _, inputs: inputs[0].flatten(0, 1)[places]):
            logits = self.masked_lm(input_ids=masked, attention_mask=attention).logits
        return logits.float(), ids.flatten()[places]

    def unit_embeddings(self) -> Tensor:
        """The table of input embeddings, with each row scaled to length 1."""
        return nn.functional.normalize(self.masked_lm.get_input_embeddings().weight.detach(), dim=1)

    @torch.no_grad()
    def span_errors(self, text: str, mask_count: int, unit_embeddings: Tensor) -> SpanErrors:
        """Δ for every span: the expected 1 − cos between the predicted and the true characters' embeddings."""
        errors = np.full((len(text), mask_count), np.nan, np.float32)
        masks, size = all_masks(len(text), mask_count), max(1, _SCORING_TOKENS // len(text))
        deltas = []
        for chunk in (masks[first : first + size] for first in range(0, len(masks), size)):
            logits, true = self([(text, mask) for mask in chunk])
            with torch.autocast(logits.device.type, enabled=False):
                expected = logits.softmax(1) @ unit_embeddings  # (masked, width)
                deltas.append(1 - (expected * unit_embeddings[true]).sum(1))  # (masked,)
        for (start, stop), delta in zip(masks, torch.cat(deltas).cpu().split([b - a for a, b in masks]), strict=True):
            errors[start, stop - start - 1] = delta.mean()
        return errors

    def save(self, folder: Path) -> None:
        """Write the weights, the tokenizer and the spec into a folder."""
        self.masked_lm.save_pretrained(folder)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        (folder / _SHAPE).write_text(json.dumps({"mask_id": self.mask_id, "spec": asdict(self.spec)}), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Predictor":
        """Read a predictor that `save` wrote."""
        shape = json.loads((folder / _SHAPE).read_bytes())
        masked_lm = transformers.AutoModelForMaskedLM.from_pretrained(folder)
        return cls(masked_lm, Tokenizer.from_file(str(folder / TOKENIZER)), Spec(**shape["spec"]), shape["mask_id"])


def train_predictor(
    text: list[TextSet], dev: list[TextSet], settings: PredictorSettings, context: TrainContext
) -> tuple[Predictor, TrainState]:
    """Train the predictor on word-aware masks.

    Its dev score is the share of masked characters that it gets right. The pretrained weights compete too.
    """
    torch.manual_seed(context.seed)
    random = Random(context.seed)
    pretrained = load_pretrained(settings, "segment", masked_lm=True)
    if pretrained.mask_id is None:
        raise JudouError(f"{settings.encoder} has no mask token. Set predictor.encoder to a masked language model.")
    freeze_lowest(pretrained.model, settings.frozen_layers)
    predictor = Predictor(pretrained.model, pretrained.tokenizer, pretrained.spec, pretrained.mask_id)

    def masked(chunk: Chunk) -> Masked:
        return chunk.text, random.choice(legal_masks(chunk.tags, settings.mask_count))

    dev_masks = [masked(chunk) for each in dev for chunk in chunks_of(each, pretrained.spec.window)]
    dev_batches = batches_by_length(dev_masks, lambda example: len(example[0]), settings.batch_tokens, random)
    batches = [list(map(masked, batch)) for batch in chunk_batches(text, pretrained.spec.window, settings, random)]

    def loss_of(batch: list[Masked]) -> Tensor:
        part, weight = own_part(batch, lambda example: example[1][1] - example[1][0])
        return weight * nn.functional.cross_entropy(*predictor(part))

    def hits(some: Sequence[list[Masked]]) -> list[list[bool]]:
        started = [logits.argmax(1) == true for logits, true in map(predictor, some)]
        return [each.tolist() for each in started]

    def accuracy() -> float:
        return (
            100 * torch.tensor([hit for batch in shared_map(hits, dev_batches) for hit in batch]).float().mean().item()
        )

    return predictor, train(
        predictor, batches, loss_of, accuracy, settings, context, can_judge(dev), may_keep_start=True
    )
