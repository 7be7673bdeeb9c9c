"""How the processes of one training, one for each GPU, share its work. A lone process takes all of it.

Every process runs the same code from the same seed, so all know the same batches.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from torch import distributed

Item = TypeVar("Item")
Result = TypeVar("Result")


class Place(NamedTuple):
    """Which of how many processes this is. The first writes the checkpoints."""

    rank: int
    processes: int


def place() -> Place:
    """This process's place."""
    if distributed.is_available() and distributed.is_initialized():
        return Place(distributed.get_rank(), distributed.get_world_size())
    return Place(0, 1)


def own_part(batch: Sequence[Item], size: Callable[[Item], int]) -> tuple[Sequence[Item], float]:
    """This process's examples of a batch, and the weight of their loss, which is a mean over `size`.

    DDP averages over the processes, so with these weights the gradient is that of the whole batch.
    """
    rank, processes = place()
    own = batch[rank::processes]
    # A process with no example must still take the step with the others.
    return own or batch[:1], processes * sum(map(size, own)) / sum(map(size, batch))


def from_all(value: Item) -> list[Item]:
    """Each process's value. Every process must call this."""
    values: list[Any] = [value] * place().processes
    if len(values) > 1:
        distributed.all_gather_object(values, value)
    return values


def shared_map(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """Each process works on its part of the items, and all get every item's result. Every process must call this."""
    rank, processes = place()
    parts = from_all(work(items[rank::processes]))
    return [parts[index % processes][index // processes] for index in range(len(items))]
