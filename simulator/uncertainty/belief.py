"""What an agent knows, and how an observation changes it."""

from collections.abc import Iterable
from typing import NamedTuple

from simulator.errors import LimitError
from simulator.planning.task import Action, State
from simulator.uncertainty.branching import MAX_BRANCHES, by_odds
from simulator.uncertainty.world import Case, World


class Observation(NamedTuple):
    view: int  # the facts in sight
    facts: int  # those of them that hold
    applied: bool = True  # the last action
    done: bool = False  # the goal holds


class Belief(NamedTuple):
    """Weighted cases, likeliest first. With sight there is always exactly one."""

    cases: tuple[tuple[Case, float], ...]
    left: int | None  # steps

    @property
    def case(self) -> Case:
        return self.cases[0][0]

    @property
    def state(self) -> State:
        return self.cases[0][0].state


def observe(world: World, state: State, failed: Action | None = None) -> Observation:
    """All that a state shows to an agent."""
    view = world.view(state, failed)
    return Observation(view, state & view, failed is None, world.task.goal.holds(state))


def prior_belief(world: World) -> Belief:
    """The belief before the first look."""
    return Belief(((world.start, 1.0),), world.max_steps)


def update(world: World, belief: Belief, action: Action | None, seen: Observation) -> Belief:
    """The belief after an action, or after a mere look. What is seen always wins."""
    brancher, cases = by_odds(world), list(belief.cases)
    if action is not None:
        tried = (each for case in cases for each in brancher.attempt(*case, action))
        cases = [(case, mass) for case, mass, applied in tried if applied == seen.applied] or cases
    fitting = [e for e in cases if not (e[0].state ^ seen.facts) & seen.view & ~e[0].hidden]
    cases = [(_overlaid(world, case, seen), mass) for case, mass in fitting or cases]
    if not world.sighted:
        judged = (each for case in cases for each in brancher.judge(*case))
        cases = [(case, mass) for case, mass, done in judged if done == seen.done] or cases
    return Belief(_normalised(cases), _after(belief, action))


def outcomes(
    world: World, belief: Belief, action: Action | None
) -> list[tuple[float, Belief, bool]]:
    """Each belief that may follow, with its chance and whether the goal is reached.

    With no action, these are the results of the first look.
    """
    brancher = by_odds(world)
    alike: dict[tuple[int, bool, bool], list[tuple[Case, float]]] = {}
    for case, mass in belief.cases:
        tried = [(case, mass, True)] if action is None else brancher.attempt(case, mass, action)
        for after, share, applied in tried:
            view = world.view(after.state, None if applied else action)
            for shown in brancher.reveal(after, share, view):
                for final, part, done in brancher.judge(*shown):
                    key = (final.state & view, applied, done)
                    alike.setdefault(key, []).append((final, part))
    left = _after(belief, action)
    return [
        (sum(mass for _, mass in cases), Belief(_normalised(cases), left), done)
        for (_, _, done), cases in alike.items()
    ]


def useful_actions(world: World, belief: Belief) -> list[Action]:
    """The actions that may apply."""
    return list(
        dict.fromkeys(
            operator.action
            for case, _ in belief.cases
            for operator in world.task.choices(case.state | case.hidden)
            if not case.state & operator.precondition.forbids
        )
    )


def _after(belief: Belief, action: Action | None) -> int | None:
    return belief.left if belief.left is None or action is None else belief.left - 1


def _overlaid(world: World, case: Case, seen: Observation) -> Case:
    """A sighting that the prior calls impossible is believed, but is no evidence about others."""
    evidence = case.evidence
    for index in world.prior.sites_in(case.hidden & seen.view):
        if world.prior.family(index).linked:
            mask = world.prior.sites[index].mask
            masks = world.prior.sites[index].masks
            shown = seen.facts & mask
            for value, chance in enumerate(world.odds(index, evidence)):
                if chance > 0 and masks[value] & mask == shown:
                    evidence = world.prior.learn(evidence, index, value)
                    break
    return Case(case.state & ~seen.view | seen.facts, case.hidden & ~seen.view, evidence)


def _normalised(cases: Iterable[tuple[Case, float]]) -> tuple[tuple[Case, float], ...]:
    merged: dict[Case, float] = {}
    for case, mass in cases:
        merged[case] = merged.get(case, 0) + mass
    if len(merged) == 1:
        return ((case, 1.0),)
    if len(merged) > MAX_BRANCHES:
        raise LimitError(f"the agent would have to keep over {MAX_BRANCHES:,} cases in mind.")
    total = sum(merged.values())
    ordered = sorted(merged.items(), key=lambda pair: (-round(pair[1] / total, 12), pair[0]))
    return tuple((case, float(f"{mass / total:.12g}")) for case, mass in ordered)
