"""The delete relaxation, as rules over literals: a literal once reached stays reached.

Each effect is a rule. Two literals follow the facts' own: START, which rules with no other need
wait for, and GOAL, which the last rule gives once the goal's literals are reached.
"""

from typing import NamedTuple

import numpy as np

from simulator.planning.kernel.jit import inner, lowest_bit
from simulator.planning.kernel.transitions import is_true
from simulator.planning.tables import Array, Rows, Tables


class Relaxation(NamedTuple):
    needs: Rows  # rule -> literals
    gives: Rows  # rule -> literals
    triggers: Rows  # literal -> the rules that need it
    operators: Array  # rule -> operator; the goal's rule has one of its own, after the rest
    negated: Array  # the negative literals that some rule needs

    @staticmethod
    def of(tables: Tables, goal: list[int], facts: int, useful: Array) -> "Relaxation":
        """Only the rules of the operators marked useful ever fire."""
        start, count = 2 * facts, len(tables.costs)
        operators = tables.effect_owners()
        last = len(operators)
        inherited = tables.preconditions.take(operators)
        rules = np.r_[inherited.owners(), tables.conditions.owners(), np.full(len(goal), last)]
        needed = np.r_[inherited.items, tables.conditions.items, np.array(goal, np.uint32)]
        free = np.flatnonzero(np.bincount(rules, minlength=last + 1) == 0)
        needs = Rows.grouped(np.r_[rules, free], np.r_[needed, np.full(len(free), start)], last + 1)
        triggers = needs.inverse(start + 2)
        operators = np.append(operators, count).astype(np.uint32)
        triggers = triggers.where(np.append(useful, True)[operators[triggers.items]])
        wanted = triggers.sizes() > 0
        given = tables.changes.where(wanted[tables.changes.items])
        gives = Rows(
            np.append(given.starts, given.starts[-1] + np.uint32(1)),
            np.append(given.items, np.uint32(start + 1)),
        )
        negated = 2 * np.flatnonzero(wanted[1:start:2]) + 1
        return Relaxation(needs, gives, triggers, operators, negated)

    def literal_count(self) -> int:
        return len(self.triggers.starts) - 1


@inner
def list_given(relaxation: Relaxation, state: Array, found: Array) -> int:
    """Put the literals that hold from the outset at the start of `found`, and count them."""
    found[0] = len(relaxation.triggers.starts) - 3
    count = 1
    for word in range(len(state)):
        bits = state[word]
        while bits:
            found[count] = 2 * (64 * word + lowest_bit(bits))
            count += 1
            bits &= bits - 1
    for literal in relaxation.negated:
        if is_true(state, literal):
            found[count] = literal
            count += 1
    return count
