"""A* over bit vectors, guided by the Hamming distance to the nearest goal."""

import heapq
import time
from collections.abc import Callable, Collection, Iterable

from torch import Tensor

from simulator.planning.planner import Budget

Code = tuple[bool, ...]

EXPANSIONS = 5000


def codes_of(bits: Tensor) -> list[Code]:
    return [tuple(row) for row in bits.tolist()]


def astar(
    start: Code,
    goals: Collection[Code],
    successors: Callable[[Code], Iterable[Code]],
    budget: Budget,
) -> list[Code] | None:
    """One action can flip many bits, so the guide overestimates and a path may not be shortest."""

    def distance(code: Code) -> int:
        return min(sum(map(bool.__ne__, code, goal)) for goal in goals)

    deadline, work = budget.deadline(), EXPANSIONS if budget.work is None else budget.work
    paths, frontier, expanded = {start: [start]}, [(0, 0, start)], 0
    while frontier:
        _, steps, code = heapq.heappop(frontier)
        if code in goals:
            return paths[code]
        if expanded >= work or time.monotonic() > deadline:
            break
        if steps >= len(paths[code]) or not budget.allows(steps + 1):  # stale, or out of steps
            continue
        expanded += 1
        for after in successors(code):
            if after not in paths or steps + 2 < len(paths[after]):
                paths[after] = [*paths[code], after]
                heapq.heappush(frontier, (steps + 1 + distance(after), steps + 1, after))
    return None
