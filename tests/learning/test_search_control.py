"""Learned search control, on a one-way river where each lock needs a key from upstream."""

import json
import random
from functools import cache, reduce
from itertools import product

import numpy as np
import pytest
from msgspec import structs

from simulator.cli.main import main
from simulator.errors import InputError
from simulator.learning.beam import method as beam
from simulator.learning.classifier import method as classifier
from simulator.learning.control.course import Course
from simulator.learning.control.graphs import expand_fully
from simulator.learning.control.model import VERDICTS, Fork, Ranking, Tree
from simulator.learning.features.program import Program
from simulator.learning.features.reader import FAR
from simulator.learning.features.terms import Term
from simulator.learning.heuristic import method as heuristic
from simulator.pddl.grounding import ground
from simulator.pddl.reading import read_domain, read_problem
from simulator.planning.planner import Budget, Status
from simulator.planning.search import GREEDY
from simulator.planning.searcher import Searcher
from simulator.planning.tables import unpack
from simulator.planning.task import facts_of
from simulator.planning.uniform import uniform_cost
from simulator.uncertainty.samples import Samples
from simulator.world.generators import generate
from simulator.world.grid import grid_world
from simulator.world.loading import load_world
from simulator.world.scene import cell_of

pytestmark = pytest.mark.slow  # the kernels take longer to compile than these take to run

DOMAIN = """
(define (domain river) (:requirements :typing) (:types reach key lock)
  (:predicates (boat ?r - reach) (flows ?a ?b - reach) (mouth ?r - reach)
               (ashore ?k - key ?r - reach) (aboard ?k - key) (open ?l - lock))
  (:action drift :parameters (?a ?b - reach) :precondition (and (boat ?a) (flows ?a ?b))
    :effect (and (not (boat ?a)) (boat ?b)))
  (:action take :parameters (?k - key ?r - reach) :precondition (and (boat ?r) (ashore ?k ?r))
    :effect (and (not (ashore ?k ?r)) (aboard ?k)))
  (:action unlock :parameters (?l - lock ?k - key ?r - reach)
    :precondition (and (boat ?r) (mouth ?r) (aboard ?k))
    :effect (and (not (aboard ?k)) (open ?l))))
"""


def river_text(length, keys, locks, seed=0, tidal=False):
    chance = random.Random(seed)
    kinds = {"reach": length + 1, "key": keys, "lock": locks}
    objects = [f"{kind[0]}{n} - {kind}" for kind, count in kinds.items() for n in range(count)]
    init = [f"(flows r{n} r{n + 1})" for n in range(length)]
    init += [f"(flows r{n + 1} r{n})" for n in range(length) if tidal]
    init += [f"(ashore k{n} r{chance.randrange(length)})" for n in range(keys)]
    goal = " ".join(f"(open l{n})" for n in range(locks))
    return f"""(define (problem river-{seed}) (:domain river) (:objects {" ".join(objects)})
      (:init (boat r0) (mouth r{length}) {" ".join(init)}) (:goal (and {goal})))"""


def river(*sizes):
    return ground(read_problem(river_text(*sizes), read_domain(DOMAIN), "river.pddl"))


def small_rivers():
    return [(3 + seed % 4, 2 + seed % 3, 2 + seed % 2, seed) for seed in range(18)]


@cache
def course():
    return Course.of([(task, task.initial) for task in (river(*each) for each in small_rivers())])


def solves(task, state, result):
    return task.goal.holds(reduce(task.step, result.plan, state))


def test_labels_match_uniform_cost_search():
    task = river(4, 3, 2, 1)
    graph = expand_fully(task, task.initial)
    plans = [uniform_cost(task, unpack(state), Budget()).plan for state in graph.states]
    assert graph.distances.tolist() == [-1 if plan is None else len(plan) for plan in plans]
    sources, targets, labels = graph.transitions()
    assert set(labels) == {0, 1, 2}
    for source, target, label in zip(sources, targets, labels, strict=True):
        nearer = plans[target] is not None and len(plans[target]) < len(plans[source])
        assert VERDICTS[label] == (
            "unsolvable" if plans[target] is None else "good" if nearer else "bad"
        )


def denote(terms, task, state):
    """Each term's value, from its definition."""
    now = {*task.statics, *(task.atoms[fact] for fact in facts_of(state))}
    now |= {(f"-{kind}", name) for kind, names in task.problem.members.items() for name in names}
    goal = set(task.problem.goal.true)
    views = {"now": now, "goal": goal, "achieved": now & goal, "wrong": now - goal}
    views["pending"] = goal - now
    meanings = []
    for term in terms:
        parts = [meanings[part] for part in term.parts]
        if term.kind == "atoms":
            atoms = [atom[1:] for atom in views[term.view] if atom[0] == term.predicate]
            meaning = {tuple(atom[place] for place in term.places) for atom in atoms}
        elif term.kind in ("and", "minus"):
            meaning = parts[0] & parts[1] if term.kind == "and" else parts[0] - parts[1]
        else:
            layers = [parts[1]]
            for _ in task.problem.objects:
                allowed = layers[-1] & parts[3] if term.kind == "distance" else layers[-1]
                layers.append({(a,) for a, b in parts[0] if (b,) in allowed})
            meaning = layers[1] if term.kind == "some" else set().union(*layers[1:])
            if term.kind == "distance":
                meaning = next((n for n, layer in enumerate(layers) if layer & parts[2]), FAR)
        meanings.append(meaning)
    return [each if isinstance(each, int) else len(each) for each in meanings]


def test_every_generated_feature_matches_its_definition():
    terms, task = course().pool(course().graphs, relaxed=False).terms, river(6, 4, 3, 99)
    assert {term.kind for term in terms} == {"atoms", "and", "minus", "some", "reach", "distance"}
    states = np.random.default_rng(0).permutation(expand_fully(task, task.initial).states)[:12]
    expected = [denote(terms, task, unpack(state)) for state in states]
    assert Program(terms).values(task, states, states).tolist() == expected


def test_features_see_the_relaxed_plan_of_the_anchor():
    task = river(5, 1, 1, 0)
    graph = expand_fully(task, task.initial)
    states = np.array([graph.states[graph.distances == left][0] for left in (7, 6)])
    program = Program([Term("atoms", (), "boat", "added", (0,))])
    assert program.values(task, states, states[[0, 0]]).tolist() == [[5], [4]]


@pytest.mark.parametrize("verdict", VERDICTS)
def test_search_is_complete_whatever_the_model_says(verdict):
    terms = (Term("atoms", (), "aboard", "now", (0,)),)
    tree = Tree(terms, (Fork(0, "rises", "unsolvable", verdict),))
    model = course().model("classifier", tree, Ranking(terms, (9.0,), -1))
    variants = product(classifier.COMBINATIONS, (False, True))
    planners = [classifier.planner(model, *each) for each in variants]
    solvable, unsolvable = river(5, 4, 4), river(5, 3, 4)
    for planner in (*planners, heuristic.planner(model), beam.planner(model, 1)):
        for budget in (Budget(), Budget(13), Budget(optimal=True)):
            result = planner.plan(solvable, solvable.initial, budget)
            assert solves(solvable, solvable.initial, result)
            assert planner.plan(unsolvable, unsolvable.initial, budget).status == Status.UNSOLVABLE
        assert planner.plan(solvable, solvable.initial, Budget(12)).status == Status.UNSOLVABLE


def test_a_classifier_trained_small_solves_what_hff_cannot():
    task, budget = river(20, 16, 16, 7), Budget(work=1000)
    assert Searcher(strategy=GREEDY).plan(task, task.initial, budget).status == Status.GAVE_UP
    trained = classifier.fit(course())
    result = classifier.planner(trained.model).plan(task, task.initial, budget)
    assert solves(task, task.initial, result)
    assert "Skipped 3 as unsolvable" in trained.notes[0]


@pytest.mark.parametrize("method", [heuristic, beam])
def test_a_learned_ranking_beats_hff_in_the_same_search(method):
    def starts(all_sizes):
        return [(task, task.initial) for task in (river(*each, True) for each in all_sizes)]

    trials = starts((12, 8, 8, seed) for seed in range(4))
    model = method.fit(Course.of(starts(small_rivers()), trials=trials)).model
    model = structs.replace(model, tree=Tree())  # so that no lookahead does the work
    learned, plain = (
        [
            method.planner(each).plan(*start, Budget())
            for start in starts((14, 9, 9, seed) for seed in range(4))
        ]
        for each in (model, structs.replace(model, ranking=Ranking()))
    )
    assert all(result.status == Status.SOLVED for result in learned)
    assert sum(each.expanded for each in learned) < sum(each.expanded for each in plain)


def test_tasks_too_large_to_expand_are_skipped_with_a_note():
    large, small = ((task, task.initial) for task in (river(30, 30, 20, 5), river(3, 2, 2)))
    assert "too large to expand" in Course.of([large, small]).notes[0]
    with pytest.raises(InputError, match=r"no task to learn from.*river-5"):
        Course.of([large])


def test_the_ready_made_model_beats_hff_on_a_large_world():
    world = grid_world(generate("open field", 30, 30, 5, 3, letter="W", planks=3, home=True))
    task, state, planner = world.task, Samples(world, 1).state(0), classifier.ready_made()
    trace = planner.trace(task, state, Budget())
    assert solves(task, state, trace.result)
    assert (
        2 * trace.result.expanded < Searcher(strategy=GREEDY).plan(task, state, Budget()).expanded
    )
    cells = [cell_of(name) for name in trace.objects("agent-at")]
    assert (cells[0], len(cells)) == (world.agent_cell(state), trace.result.expanded)
    verdicts = planner.verdicts(task, state)
    assert set(verdicts) == {operator.action for operator in task.applicable(state)}
    assert set(verdicts.values()) == {"good", "bad"}


def test_a_world_makes_its_own_training_samples():
    world = load_world("meadow")
    trained = classifier.train([world], seed=3)
    assert trained.model.domain == "hedgecraft"
    samples, planner = Samples(world, 8), classifier.planner(trained.model)
    for state in map(samples.state, range(8)):
        budget = Budget(world.max_steps)
        expected = world.task.guided_search(state, budget).status
        assert planner.plan(world.task, state, budget).status == expected


def test_the_commands_train_a_model_and_solve_with_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "large.pddl").write_text(river_text(20, 16, 16))
    names = [f"p{sizes[-1]}.pddl" for sizes in small_rivers()]
    for name, sizes in zip(names, small_rivers(), strict=True):
        (tmp_path / name).write_text(river_text(*sizes))
    train = ["train", "classifier", *names, "--domain", "domain.pddl", "-o"]
    assert [main([*train, output]) for output in (names[3], "large.pddl", ".")] == [2, 2, 2]
    assert main([*train, "first.json"]) == main([*train, "second.json"]) == 0
    assert (tmp_path / "first.json").read_text() == (tmp_path / "second.json").read_text()
    assert "held out" in capsys.readouterr().out
    solve = ["solve", "large.pddl", "--domain", "domain.pddl", "--json"]
    assert main([*solve, "--planner", "classifier", "--model", "first.json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["plan"]) == 20 + 16 + 16
