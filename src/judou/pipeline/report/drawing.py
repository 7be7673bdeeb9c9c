"""Where the page's pictures put things. The templates draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from judou.pipeline.records import Record

PLOT_WIDTH, PLOT_HEIGHT = 240, 100


@dataclass(frozen=True)
class Curve:
    """A metric's values over the steps, as points in a plot."""

    points: list[tuple[float, float]]  # from the plot's top left corner
    low: float
    high: float
    steps: int


@dataclass(frozen=True)
class Node:
    """A stage's place in the picture of the DAG."""

    record: Record
    row: int
    column: int
    parents: list["Node"]
    ancestors: frozenset[str]


def curve_of(values: Sequence[tuple[int, float]], steps: int) -> Curve:
    """Scale (step, value) pairs to fill the plot."""
    low, high = min(value for _, value in values), max(value for _, value in values)
    heights = ((high - value) / (high - low) if high > low else 0.5 for _, value in values)
    places = (step / max(steps, 1) for step, _ in values)
    points = [(round(x * PLOT_WIDTH, 1), round(y * PLOT_HEIGHT, 1)) for x, y in zip(places, heights, strict=True)]
    return Curve(points, low, high, steps)


def graph_of(records: Sequence[Record]) -> list[Node]:
    """Lay the stages out from top to bottom, given their records in the order of their work.

    An edge that a longer path implies is left out.
    """
    nodes: dict[str, Node] = {}
    for record in records:
        inputs = [nodes[name] for name in record.after if name in nodes]
        implied = frozenset(name for node in inputs for name in node.ancestors)
        parents = [node for node in inputs if node.record.name not in implied]
        row = max((node.row + 1 for node in parents), default=0)
        taken = {node.column for node in nodes.values() if node.row == row}
        column = next(each for each in count(min((node.column for node in parents), default=0)) if each not in taken)
        nodes[record.name] = Node(record, row, column, parents, implied | set(record.after))
    return list(nodes.values())
