"""The fast segmenter's network: tables of characters and n-grams, a few convolutions, and one logit for each gap."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from judou.models.fast_segmenter.settings import StudentSettings
from judou.runtime.segment.fast_decoder import FastDecoder, LogOdds, StudentSpec
from judou.runtime.segment.ngrams import Ngrams, Rows
from judou.runtime.segment.segmenter import Segmenter


class Student(nn.Module):
    def __init__(self, ngrams: Ngrams, spec: StudentSpec, settings: StudentSettings) -> None:
        super().__init__()
        self.ngrams, self.spec = ngrams, spec
        self.table = nn.Embedding(ngrams.row_count, settings.embedding)
        nn.init.normal_(self.table.weight, std=0.1)
        widths = [ngrams.order * settings.embedding] + [settings.width] * settings.layers
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, settings.width) for width in widths[:-1])
        self.output = nn.Linear(settings.width, 1)

    def activations(self, rows: Tensor) -> Iterator[Tensor]:
        """Each convolution reads three positions, so it is one shorter at each end."""
        hidden = self.table(rows).flatten(1)  # (positions, order × embedding)
        for convolution in self.convolutions:
            hidden = convolution(torch.cat([hidden[:-2], hidden[1:-1], hidden[2:]], 1)).relu()  # (positions, width)
            yield hidden

    def forward(self, rows: Tensor) -> Tensor:
        *_, hidden = self.activations(rows)
        return self.output(hidden)[:, 0].float()

    @torch.no_grad()
    def network(self, rows: Rows) -> LogOdds:
        return self(torch.from_numpy(rows).to(self.table.weight.device)).cpu().numpy()

    def as_model(self) -> Segmenter:
        return Segmenter(FastDecoder(self.spec, self.ngrams, self.network))
