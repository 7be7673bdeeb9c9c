"""Finds a list of words in a text, at all positions at once.

An Aho-Corasick package hands over each match as a Python tuple; here the matches stay in arrays.
"""

import numpy as np
from numpy.typing import NDArray

from ...text.codes import Codes, codes_of

Indices = NDArray[np.intp]

_CODE_BITS = 21
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_EMPTY = -1


class Trie:
    """A node is a slot of one hash table, whose key is the parent's slot and a code point."""

    def __init__(self, listed: list[str], limits: NDArray[np.float32]) -> None:
        lengths = np.fromiter(map(len, listed), np.intp, len(listed))
        codes, places = codes_of("".join(listed)), lengths.cumsum() - lengths
        self._bits = (4 * len(codes) + 1).bit_length()  # mostly empty, so that most searches end at the first slot
        self._keys = np.full(1 << self._bits, _EMPTY, np.int64)
        self._limits = np.full(len(self._keys), np.inf, np.float32)  # no edge passes that of a node that ends no word
        self._has_child = np.zeros(len(self._keys) + 1, bool)
        self._root = len(self._keys)
        nodes = np.full(len(listed), self._root)
        while len(nodes):
            self._has_child[nodes] = True
            nodes = self._insert(nodes << _CODE_BITS | codes[places])
            self._limits[nodes[lengths == 1]] = limits[lengths == 1]
            onward = lengths > 1
            nodes, places, lengths, limits = nodes[onward], places[onward] + 1, lengths[onward] - 1, limits[onward]

    def longest(self, codes: Codes, edges: NDArray[np.floating]) -> Indices:
        """At each position, the length of the longest word whose two edges are above its limit; else 0.

        `edges` has a score for the gap before each character, and one for the end.
        """
        lengths = np.zeros(len(codes), np.intp)
        codes = np.append(codes, (1 << _CODE_BITS) - 1)  # in no word, so every walk ends
        places, depth = np.flatnonzero(edges[:-1] > -np.inf), 0
        keys = codes.take(places) | (self._root << _CODE_BITS)
        while len(places):
            found, nodes = self._find(keys)
            places = places.take(found)
            weaker = np.minimum(edges.take(places - depth), edges.take(places + 1))
            lengths[places.compress(weaker > self._limits.take(nodes)) - depth] = depth + 1
            onward = np.flatnonzero(self._has_child.take(nodes))
            places, depth = places.take(onward) + 1, depth + 1
            keys = nodes.take(onward) << _CODE_BITS | codes.take(places)
        return lengths

    def _home(self, keys: Indices) -> Indices:
        return (keys.view(np.uint64) * _SCATTER >> np.uint64(64 - self._bits)).view(np.int64)

    def _insert(self, keys: Indices) -> Indices:
        slots, waiting = self._home(keys), np.arange(len(keys))
        while len(waiting):
            vacant = waiting[self._keys[slots[waiting]] == _EMPTY]
            self._keys[slots[vacant]] = keys[vacant]  # of rivals for a slot, one wins
            waiting = waiting[self._keys[slots[waiting]] != keys[waiting]]
            slots[waiting] = (slots[waiting] + 1) % len(self._keys)
        return slots

    def _find(self, keys: Indices) -> tuple[Indices, Indices]:
        """Which of the keys are present, and their slots."""
        slots = self._home(keys)
        held = self._keys.take(slots)
        waiting = np.flatnonzero((held != keys) & (held != _EMPTY))
        while len(waiting):
            slots[waiting] = (slots[waiting] + 1) % len(self._keys)
            held[waiting] = next_held = self._keys.take(slots[waiting])
            waiting = waiting[(next_held != keys[waiting]) & (next_held != _EMPTY)]
        found = np.flatnonzero(held == keys)
        return found, slots.take(found)
