import pytest
import torch

from judou.models.tagger.bilstm import read_mirrored, read_packed


@pytest.mark.parametrize("read", [read_mirrored, read_packed])
def test_padded_rows_give_the_states_and_gradients_of_each_row_alone(read):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(6, 3, 2, batch_first=True, bidirectional=True)
    hidden, lengths = torch.randn(4, 7, 6, requires_grad=True), torch.tensor([3, 7, 1, 6])
    together = read(lstm, hidden, lengths)[torch.arange(7) < lengths[:, None]]
    alone = torch.cat([lstm(row[:length])[0] for row, length in zip(hidden, lengths, strict=True)])
    torch.testing.assert_close(together, alone)
    pull, inputs = torch.randn_like(alone), [hidden, *lstm.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(states, inputs, pull) for states in (together, alone)))
