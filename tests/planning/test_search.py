import random

import pytest

from simulator.planning import search as module
from simulator.planning.ground import GroundTask
from simulator.planning.kernel.best_first import Strategy
from simulator.planning.lifted import Domain, Literals, Problem
from simulator.planning.planner import Budget, Status
from simulator.planning.search import BLIND, GREEDY, PREFERRED, search
from simulator.planning.task import ALWAYS, Condition, Effect, Operator, Outcome, mask_of
from simulator.planning.uniform import uniform_cost

STRATEGIES = [BLIND, GREEDY, PREFERRED, Strategy(lookahead=True)]


def task_of(facts, operators, goal):
    problem = Problem("p", Domain("d", {}, {}, {}, (), ""), {}, (), Literals())
    return GroundTask(problem, [(f"f{fact}",) for fact in range(facts)], operators, goal)


def operator(name, needs=(), add=(), delete=(), cost=1):
    outcomes = (Outcome((Effect(add, delete),)),)
    return Operator(f"({name})", Condition(needs), outcomes, cost, f"({name})")


def random_task(seed):
    """Nine live facts spread over three words, with every feature that the search supports."""
    chance = random.Random(seed)
    live = chance.sample(range(150), 9)

    def some(most):
        return tuple(chance.sample(live, chance.randint(0, most)))

    def effect(when):
        return Effect(some(2), some(2), when)

    operators = []
    for number in range(chance.randint(0, 25)):
        extra = [effect(Condition(some(1), some(1))) for _ in range(seed % 3)]
        outcomes = (Outcome((effect(ALWAYS), *extra)),)
        cost = chance.choice([0, 0.1, 0.25, 1, 1, 3.7])
        name = f"(o{number})"
        operators.append(Operator(name, Condition(some(2), some(1)), outcomes, cost, name))
    wanted = chance.sample(live, chance.randint(0, 6))
    goal = Condition(tuple(wanted[:4]), tuple(wanted[4:]))
    return task_of(150, operators, goal), mask_of(some(4))


def cost_of(task, state, plan):
    cost = 0
    for action in plan:
        cost += task.operator(state, action).cost
        state = task.step(state, action)
    assert task.goal.holds(state)
    return cost


def hard_and_unsolvable(switches):
    """Many switches to turn on, and two goals that each undo the other."""
    operators = [operator(f"on{fact}", add=(fact,)) for fact in range(2, switches + 2)]
    operators += [operator("a", add=(0,), delete=(1,)), operator("b", add=(1,), delete=(0,))]
    return task_of(switches + 2, operators, Condition(tuple(range(switches + 2))))


@pytest.mark.parametrize("max_steps", [None, 0, 2, 3, 5])
def test_agrees_with_uniform_cost_search_on_random_tasks(max_steps):
    statuses = set()
    for seed in range(200):
        task, state = random_task(seed)
        expected = uniform_cost(task, state, Budget(max_steps))
        statuses.add(expected.status)
        results = [search(task, state, Budget(max_steps), each) for each in STRATEGIES]
        best = search(task, state, Budget(max_steps, optimal=True))
        for result in (*results, best):
            assert result.status == expected.status, seed
            if result.plan is not None:
                assert Budget(max_steps).allows(len(result.plan))
                assert cost_of(task, state, result.plan) >= 0
        if expected.plan is not None:
            assert best.optimal
            assert cost_of(task, state, best.plan) == pytest.approx(
                cost_of(task, state, expected.plan)
            ), seed
    assert statuses == {Status.SOLVED, Status.UNSOLVABLE}


def test_a_step_limit_makes_the_dear_short_plan_optimal():
    chain = [operator(f"s{fact}", (fact,), (fact + 1,), (fact,), 0.5) for fact in range(4)]
    task = task_of(5, [*chain, operator("jump", (0,), (2,), (0,), 9)], Condition((4,)))
    assert len(search(task, 1, Budget(optimal=True)).plan) == 4
    assert search(task, 1, Budget(3, optimal=True)).plan == ("(jump)", "(s2)", "(s3)")
    assert search(task, 1, Budget(2, optimal=True)).status == Status.UNSOLVABLE


def test_additive_costs_past_the_last_bucket_still_give_a_plan():
    steps = [operator(f"s{f}", (f, f + 1), (f + 2,)) for f in range(90)]  # Fibonacci costs
    assert len(search(task_of(92, steps, Condition((91,))), 3, Budget()).plan) == 90


def test_the_space_grows_until_unsolvability_is_proven():
    result = search(hard_and_unsolvable(10), 0, Budget())
    assert (result.status, result.expanded) == (Status.UNSOLVABLE, 3 * 2**10)


def test_each_limit_has_its_own_status(monkeypatch):
    task = hard_and_unsolvable(40)
    worked = search(task, 0, Budget(work=50))
    assert (worked.status, worked.expanded) == (Status.GAVE_UP, 50)
    assert search(task, 0, Budget(seconds=0.01)).status == Status.TIMEOUT
    assert search(task, 0, Budget(), Strategy(width=2)).status == Status.GAVE_UP
    monkeypatch.setattr(module, "DEFAULT_EFFORT", 10**6)
    assert "work budget" in search(task, 0, Budget()).note
    monkeypatch.setattr(module, "MAX_BYTES", 10**5)
    assert "memory limit" in search(task, 0, Budget(seconds=60)).note


def test_expanded_states_are_recorded_in_order():
    line = [operator(f"s{fact}", (fact,), (fact + 1,), (fact,)) for fact in range(70)]
    for strategy in STRATEGIES:
        record = []
        search(task_of(71, line, Condition((70,))), 1, Budget(), strategy, record=record)
        assert record == [1 << fact for fact in range(70)]


def test_a_detour_is_taken_out_of_the_plan():
    """The relaxed plan fetches the key first, though the only way on loses it and finds another."""
    here, there, key, done = range(4)
    operators = [
        operator("fetch", (here,), (key,)),
        operator("cross", (here,), (there,), (here, key)),
        operator("find", (there,), (key,)),
        operator("open", (there, key), (done,)),
    ]
    record = []
    result = search(task_of(4, operators, Condition((done,))), 1, Budget(), record=record)
    assert record[1] == mask_of((here, key))
    assert result.plan == ("(cross)", "(find)", "(open)")
