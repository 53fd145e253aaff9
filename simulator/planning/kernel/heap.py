"""A binary heap of rows (key, tie-breaker, item), least first. Row 0 holds the size."""

import numpy as np

from simulator.planning.kernel.jit import inner
from simulator.planning.tables import Array


def new_heap(capacity: int) -> Array:
    heap = np.empty((capacity + 1, 3))
    heap[0] = 0
    return heap


@inner
def size(heap: Array) -> int:
    return int(heap[0, 0])


@inner
def _row(heap: Array, place: int) -> tuple[float, float, float]:
    return heap[place, 0], heap[place, 1], heap[place, 2]


@inner
def _put(heap: Array, place: int, row: tuple[float, float, float]) -> None:
    heap[place, 0], heap[place, 1], heap[place, 2] = row


@inner
def push(heap: Array, key: float, tie: float, item: int) -> None:
    heap[0, 0] += 1
    place, row = size(heap), (key, tie, float(item))
    while place > 1 and row < _row(heap, place >> 1):
        _put(heap, place, _row(heap, place >> 1))
        place >>= 1
    _put(heap, place, row)


@inner
def pop(heap: Array) -> int:
    last = size(heap)
    item, row = int(heap[1, 2]), _row(heap, last)
    heap[0, 0] -= 1
    child = 2
    while child < last:
        if child + 1 < last and _row(heap, child + 1) < _row(heap, child):
            child += 1
        if not _row(heap, child) < row:
            break
        _put(heap, child >> 1, _row(heap, child))
        child <<= 1
    _put(heap, child >> 1, row)
    return item
