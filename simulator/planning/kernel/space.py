"""Everything that one search remembers, so that it can pause, grow and go on."""

from typing import NamedTuple

import numpy as np

from simulator.planning.kernel.heap import new_heap, size
from simulator.planning.kernel.jit import entry, inlined, inner
from simulator.planning.tables import Array

RUNNING, FOUND, EXHAUSTED, OUT_OF_WORK = range(4)
FRESH, PROBED, CLOSED = range(3)

# One path to one state. A state has several where no path beats the others on all that counts.
NODE = np.dtype(
    [
        ("cost", "f8"),
        ("estimate", "f8"),
        ("parent", "i4"),
        ("operator", "i4"),
        ("steps", "i4"),
        ("next", "i4"),  # the node before it in its hash bucket, or -1
        ("turn", "i4"),  # how many nodes were expanded before it, or -1
        ("phase", "i4"),
    ]
)

_COUNTERS = (
    "status",
    "effort",  # about one for each array cell visited
    "pause_at",  # the effort at which to return to Python
    "work",  # the most expansions allowed
    "nodes",
    "expanded",
    "goal",  # the node that ends the plan
    "twin",  # the node, new or old, that stands for the latest state offered
    "current",  # the node being expanded
    "choices",  # how many operators apply in it
    "cursor",  # how many of those were tried
    "operator",  # the latest of them
    "probing",  # whether the expansion only looks for a successor to follow at once
    "best",  # the lowest hFF so far
    "credit",  # the favoured queue is served while this is not negative
    "layer",  # a beam's current depth
    "layer_size",
    "dropped",  # whether a beam left a node out
)
PROGRESS = np.dtype([(name, "i8") for name in _COUNTERS])


class Space(NamedTuple):
    progress: Array  # one PROGRESS record
    nodes: Array
    states: Array  # node -> packed state
    buckets: Array  # hash -> the latest node with it, or -1
    queue: Array  # the open list
    favoured: Array  # a second one, for what preferred operators or good transitions reach
    choices: Array  # the operators that apply in the current node
    child: Array  # the packed state being offered

    @staticmethod
    def of(state: Array, operators: int, capacity: int = 256) -> "Space":
        return Space(
            np.zeros(1, PROGRESS),
            np.empty(capacity, NODE),
            np.empty((capacity, len(state)), np.int64),
            np.full(capacity, -1, np.int32),
            new_heap(capacity + 2 * operators),
            new_heap(capacity + 2 * operators),
            np.empty(operators, np.int64),
            state.copy(),
        )

    def read(self, counter: str) -> int:
        return int(self.progress[counter][0])

    def bytes_used(self) -> int:
        return sum(array.nbytes for array in self)

    def with_room(self) -> "Space":
        """The same search, with any array that is nearly full twice as large."""
        space = self
        if self.read("nodes") + 2 > len(self.nodes):
            buckets = np.full(2 * len(self.buckets), -1, np.int32)
            nodes, states = _doubled(self.nodes), _doubled(self.states)
            _rehash(nodes[: self.read("nodes")], states, buckets)
            space = self._replace(nodes=nodes, states=states, buckets=buckets)
        queue, favoured = (
            _doubled(heap) if heap[0, 0] + len(self.choices) + 4 > len(heap) else heap
            for heap in (self.queue, self.favoured)
        )
        return space._replace(queue=queue, favoured=favoured)


def _doubled(array: Array) -> Array:
    larger = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@inlined
def may_go_on(space: Space) -> bool:
    """Whether the search is unfinished, within its slice of effort, and has room for a step."""
    now, margin = space.progress[0], len(space.choices) + 4
    return bool(
        now.status == RUNNING
        and now.effort < now.pause_at
        and now.nodes + 2 <= len(space.nodes)
        and size(space.queue) + margin <= len(space.queue)
        and size(space.favoured) + margin <= len(space.favoured)
    )


@inner
def bucket_of(state: Array, buckets: Array) -> int:
    mixed = np.uint64(0)
    for word in range(len(state)):
        mixed = (mixed ^ np.uint64(state[word])) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    mixed = mixed * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
    return int(np.int64(mixed) & len(buckets) - 1)


@inner
def same(state: Array, other: Array) -> bool:
    word = 0
    while word < len(state) and state[word] == other[word]:
        word += 1
    return word == len(state)


@entry
def _rehash(nodes: Array, states: Array, buckets: Array) -> None:
    for node in range(len(nodes)):
        bucket = bucket_of(states[node], buckets)
        nodes[node].next, buckets[bucket] = buckets[bucket], node
