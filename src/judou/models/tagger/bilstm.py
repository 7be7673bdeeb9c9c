"""A BiLSTM over padded rows, in which no unit sees the padding."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def read_padded(lstm: nn.LSTM, hidden: Tensor, lengths: Tensor) -> Tensor:
    """Run the BiLSTM over padded rows, in the way that is faster on their device. `lengths` is on the CPU.

    On a CPU, packed rows miss torch's fused kernel, and train three times slower.
    """
    return (read_packed if hidden.is_cuda else read_mirrored)(lstm, hidden, lengths)


def read_packed(lstm: nn.LSTM, hidden: Tensor, lengths: Tensor) -> Tensor:
    """Run the BiLSTM through torch's packed sequences."""
    packed = pack_padded_sequence(hidden, lengths, batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(lstm(packed)[0], batch_first=True)[0]


def read_mirrored(lstm: nn.LSTM, hidden: Tensor, lengths: Tensor) -> Tensor:
    """Run the BiLSTM one direction at a time, with no packing.

    The backward direction reads each row's units in reverse, so its padding still comes last.
    """
    rows, units, _ = hidden.shape
    opposite = (lengths[:, None] - 1 - torch.arange(units)) % units
    start = hidden.new_zeros(1, rows, lstm.hidden_size)

    def mirrored(states: Tensor) -> Tensor:
        return states.gather(1, opposite[..., None].expand_as(states))

    def read(states: Tensor, weights: list[nn.Parameter]) -> Tensor:
        return torch.lstm(
            states,
            (start, start),
            tuple(weights),
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=lstm.training,
            bidirectional=False,
            batch_first=True,
        )[0]

    for forward, backward in zip(lstm.all_weights[::2], lstm.all_weights[1::2], strict=True):
        hidden = torch.cat([read(hidden, forward), mirrored(read(mirrored(hidden), backward))], -1)
    return hidden
