"""PDDLGym's Minecraft problems, against PDDLGym's own simulator."""

import itertools
import random

import pytest

import simulator
from simulator.planning.planner import Budget
from simulator.planning.task import facts_of
from simulator.planning.uniform import uniform_cost
from simulator.uncertainty.samples import Samples
from simulator.world.loading import locate, pddlgym_folder, pddlgym_problems
from tests.support import needs

pytestmark = needs("pddlgym")
PREDICATES = {
    "at",
    "agentat",
    "inventory",
    "equipped",
    "handsfree",
    "hypothetical",
    "islog",
    "isplanks",
}


def stock():
    return pddlgym_problems("minecraft") + pddlgym_problems("minecraft_test")


class Reference:
    def __init__(self, name):
        core, parser = (pytest.importorskip(f"pddlgym.{part}") for part in ("core", "parser"))
        self.successor, self.check = core.get_successor_state, core.check_goal
        self.domain = parser.PDDLDomainParser(str(pddlgym_folder() / "minecraft.pddl"))
        domain = self.domain
        problem = parser.PDDLProblemParser(
            str(locate(name)), domain.domain_name, domain.types, domain.predicates, domain.actions
        )
        self.state = core.State(
            frozenset(problem.initial_state), frozenset(problem.objects), problem.goal
        )
        self.literals = {}
        for predicate in (domain.predicates[name] for name in domain.actions):
            options = [[o for o in problem.objects if o.var_type == t] for t in predicate.var_types]
            for objects in itertools.product(*options):
                words = " ".join([predicate.name, *(each.name for each in objects)])
                self.literals[f"({words})"] = predicate(*objects)

    def step(self, action):
        self.state = self.successor(
            self.state, self.literals[action], self.domain, inference_mode="csp"
        )

    def atoms(self):
        atoms = (
            (lit.predicate.name, *(v.name for v in lit.variables)) for lit in self.state.literals
        )
        return {atom for atom in atoms if atom[0] in PREDICATES}


def test_418_are_solved_and_12_are_unsolvable():
    statuses = {name: simulator.solve(name).status for name in stock()}
    unsolvable = [name for name, status in statuses.items() if status == "unsolvable"]
    assert (list(statuses.values()).count("solved"), len(unsolvable)) == (418, 12)
    assert "pddlgym:minecraft/problem18" in unsolvable


@pytest.mark.parametrize(
    "part", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 20))]
)
def test_plans_and_random_actions_agree_with_pddlgym(part):
    for name in stock()[part::20]:
        world, rng = simulator.load_world(name, as_written=True), random.Random(name)
        if (plan := simulator.solve(world).plan) is not None:
            reference = Reference(name)
            for action in plan:
                reference.step(action)
            assert reference.check(reference.state, reference.state.goal)
        reference, state = Reference(name), Samples(world, 1).state(0)
        for action in [*(plan or ())[:3], *[None] * 25]:
            useful = [o.action for o in world.task.applicable(state) if "move" not in o.action]
            action = action or rng.choice(rng.choice([useful, []]) or sorted(reference.literals))
            reference.step(action)
            state = world.task.step(state, action) or state
            atoms = (world.task.atoms[fact] for fact in facts_of(state))
            assert {atom for atom in atoms if atom[0] in PREDICATES} == reference.atoms()


@pytest.mark.parametrize(
    "part", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_the_hints_change_no_plans_length(part):
    for name in stock()[part::36]:
        world, rng = simulator.load_world(name, presence=0.6), random.Random(name)
        task, state = world.task, Samples(world, 1, seed=part).state(0)
        for _ in range(rng.randrange(12)):
            options = task.applicable(state)
            chosen = rng.choice([o for o in options if "move" not in o.action] or options)
            state = chosen.outcomes[0].apply(state)
        guided, blind = (
            task.guided_search(state, Budget()),
            uniform_cost(task, state, Budget(work=6000)),
        )
        if blind.status != "gave-up":
            assert (guided.status, len(guided.plan or ())) == (blind.status, len(blind.plan or ()))


def test_the_prior_is_the_thesiss():
    name = "pddlgym:minecraft/problem5"
    assert simulator.infer(name).cells["2,1"] == pytest.approx(
        {"bare": 0.3, "dirt": 0.28, "stone": 0.21, "wood": 0.21}
    )
    kept = simulator.load_world(name, presence=0.5, keep_types=True)
    assert simulator.infer(kept).cells["2,1"] == {"bare": 0.5, "wood": 0.5}
    assert len(simulator.infer(name).cells) == 5  # three of its blocks share a cell


def test_both_spellings_are_read_and_an_operator_is_checked_whole():
    name = "pddlgym:minecraft/problem5"
    world = simulator.load_world(name, as_written=True)
    state, spelt = Samples(world, 1).state(0), []
    for action in simulator.solve(name).plan:
        spelt.append(world.task.operator(state, action).name)
        state = world.task.step(state, action)
    assert spelt[0].count("loc-") == 2
    assert simulator.validate(name, spelt).valid
    assert simulator.validate(name, ["(move loc-0-0 loc-2-2)"]).failed_step == 1
    assert simulator.validate(name, ["(pick log-2)"]).reason == "no log-2 at (0,1)"


@pytest.mark.parametrize(
    ("goal", "optimum"),
    [
        ("(agentat loc-0-2) (at log-2 loc-2-1)", 0.7),
        ("(islog log-2)", 0.21),
        ("(inventory log-2)", 0),
    ],
)
def test_agents_meet_goals_that_no_stock_problem_has(goal, optimum, tmp_path):
    text = locate("pddlgym:minecraft/problem5").read_text().replace("(pick ", "(equip ")
    (tmp_path / "odd.pddl").write_text(f"{text.partition('(:goal')[0]}(:goal (and {goal})))")
    world = simulator.load_world(tmp_path / "odd.pddl", max_steps=6)
    assert simulator.compare(world, ["optimal"], episodes=2).optimum.value == pytest.approx(optimum)
    for sample in range(4):
        won = simulator.run(world, agent="rollout", sample=sample).success
        assert won <= (simulator.solve(world, sample=sample).plan is not None)
