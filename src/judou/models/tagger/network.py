"""The network of both models: an encoder, perhaps a BiLSTM, a linear layer and perhaps a CRF."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from judou.errors import JudouError
from judou.models.punctuation.loss import CASE_WEIGHT, case_loss
from judou.models.tagger.bilstm import read_padded
from judou.models.tagger.crf import Crf, bmes_crf
from judou.models.tagger.settings import Head
from judou.runtime.manifest import TOKENIZER
from judou.runtime.spec import Ids, Spec
from judou.runtime.taggers import Model, assemble
from judou.tasks import task_named
from judou.text.casing import CASES
from judou.training.batches import filled_places, padded
from judou.training.encoders import attention_mask

TAGGER_WEIGHTS = "model.safetensors"
_SHAPE = "tagger.json"

Frame = tuple[Ids, Ids]


class Tagger(nn.Module):
    """Scores each tag for each unit of a text: a character for the segmenter, a syllable for the punctuator."""

    rows: Tensor  # token id -> row of the embedding table, which may hold only some of the vocabulary
    # Buffers, so that they stay with the checkpoint on which dev chose them.
    mark_bias: Tensor
    calibration: Tensor

    def __init__(self, encoder: Any, rows: Tensor, tokenizer: Tokenizer, spec: Spec, head: Head) -> None:
        super().__init__()
        self.tokenizer, self.head, self._spec = tokenizer, head, spec
        self.encoder = encoder
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        self.register_buffer("rows", rows)
        self.register_buffer("mark_bias", torch.zeros((), dtype=torch.float32))
        self.register_buffer("calibration", torch.tensor(spec.calibration))
        task = task_named(spec.task)
        width, tags = encoder.config.hidden_size, len(task.tags)
        self.dropout = nn.Dropout(0.1)
        self.lstm = nn.LSTM(width, width // 2, 2, batch_first=True, bidirectional=True) if "bilstm" in head else None
        self.tags = tags
        self.output = nn.Linear(width, tags + CASES * (spec.spellings is not None))
        self.crf = bmes_crf() if task.tags_mark_words else Crf(tags) if "crf" in head else None

    def forward(
        self, ids: Tensor, positions: Tensor, attention: Tensor | None = None, lengths: Tensor | None = None
    ) -> Tensor:
        """Each unit's score for each tag, and perhaps each case. The last two are needed only for padded rows."""
        hidden = self.encoder(input_ids=self.rows[ids], attention_mask=attention)[0]  # (batch, subwords, width)
        hidden = hidden.gather(1, positions[..., None].expand(-1, -1, hidden.shape[-1]))  # (batch, units, width)
        with torch.autocast(ids.device.type, enabled=False):
            hidden = self.dropout(hidden.float())
            if self.lstm is not None:
                hidden = self.lstm(hidden)[0] if lengths is None else read_padded(self.lstm, hidden, lengths)
            return self.output(hidden)  # (batch, units, scores)

    def emissions(self, frames: Sequence[Frame]) -> tuple[Tensor, Tensor]:
        """Pad the frames into a batch. Returns (batch, units, tags) scores and their (batch, units) mask."""
        scores, mask = self.scores(frames)
        return scores[..., : self.tags], mask

    def scores(self, frames: Sequence[Frame]) -> tuple[Tensor, Tensor]:
        """The same, with the scores of the cases after those of the tags."""
        ids, filled = padded([ids for ids, _ in frames], self.rows.device)
        positions, mask = padded([positions for _, positions in frames], self.rows.device)
        attention = attention_mask(self.encoder, filled, [len(ids) for ids, _ in frames])
        return self(ids, positions, attention, torch.tensor([len(positions) for _, positions in frames])), mask

    def nll(self, frames: Sequence[Frame], gold: Sequence[Sequence[int]], cases: Sequence[Any] = ()) -> Tensor:
        """The negative log-likelihood per unit, with that of the cases if their labels are given."""
        scores, mask = self.scores(frames)
        emissions, (tags, _) = scores[..., : self.tags], padded(gold, mask.device)
        units = filled_places(list(map(len, gold)), mask.device)
        if self.crf is None:
            loss = nn.functional.cross_entropy(emissions.flatten(0, 1)[units], tags.flatten()[units])
        else:
            loss = -self.crf(emissions, tags, mask, reduction="token_mean")
        if cases:
            labels = padded(cases, mask.device)[0].flatten()[units]
            loss = loss + CASE_WEIGHT * case_loss(scores.flatten(0, 1)[units][:, self.tags :], labels)
        return loss

    @torch.no_grad()
    def network(self, ids: Ids, positions: Ids) -> NDArray[np.float32]:
        """One window's scores. It stands in for the ONNX session, so that dev is scored with the code that ships."""
        return self.scores([(ids, positions)])[0][0].cpu().numpy()

    @property
    def spec(self) -> Spec:
        """What the runtime needs around the network, with the current CRF scores, mark bias and calibration."""
        spec, crf = (
            replace(self._spec, mark_bias=self.mark_bias.item(), calibration=self.calibration.tolist()),
            self.crf,
        )
        if crf is None:
            return spec.with_no_crf(self.tags)
        start, steps, end = (each.tolist() for each in (crf.start_transitions, crf.transitions, crf.end_transitions))
        return replace(spec, start=start, transitions=steps, end=end)

    def as_model(self) -> Model:
        """The runtime's Segmenter or Punctuator, running on these torch weights."""
        return assemble(self.spec, self.tokenizer, self.network)

    def save(self, folder: Path) -> None:
        """Write the weights, the encoder's config, the tokenizer and the spec into a folder."""
        self.encoder.config.save_pretrained(folder)
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        (folder / _SHAPE).write_text(json.dumps({"head": self.head, "spec": asdict(self._spec)}), "utf-8")
        save_file(
            {name: value.cpu().contiguous() for name, value in self.state_dict().items()}, folder / TAGGER_WEIGHTS
        )

    @classmethod
    def load(cls, folder: Path, default_criterion: str | None = None) -> "Tagger":
        """Read a tagger that `save` wrote, in eval mode, perhaps with another default criterion."""
        shape, weights = json.loads((folder / _SHAPE).read_bytes()), load_file(folder / TAGGER_WEIGHTS)
        encoder = transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(folder))
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        spec = Spec(**shape["spec"] | ({"default_criterion": default_criterion} if default_criterion else {}))
        if spec.criteria and spec.default_criterion not in spec.criteria:
            learnt = ", ".join(spec.criteria)
            raise JudouError(f"No corpus teaches the default_criterion {default_criterion!r}. Set it to: {learnt}.")
        tagger = cls(encoder, weights["rows"].clone(), tokenizer, spec, shape["head"])
        tagger.load_state_dict(weights)
        return tagger.eval()
