"""The fast segmenter's network: a sum of table rows for each gap, one hidden layer over three gaps, and a logit."""

import torch
from torch import Tensor, nn

from judou.runtime.segment.flat.features import Vocabulary
from judou.runtime.segment.flat.weights import HIDDEN, WIDTH


class Student(nn.Module):
    """The flat network in floats, for training."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.table = nn.EmbeddingBag(vocabulary.row_count, WIDTH, mode="sum")
        nn.init.normal_(self.table.weight, std=0.03)
        self.hidden = nn.Linear(3 * WIDTH, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)

    def layers(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The activation of each gap, and the hidden sums of all but the first and the last."""
        active = self.table(rows).relu()  # (gaps, width)
        return active, self.hidden(torch.cat([active[:-2], active[1:-1], active[2:]], 1))

    def forward(self, rows: Tensor) -> Tensor:
        return self.output(self.layers(rows)[1].relu())[:, 0].float()
