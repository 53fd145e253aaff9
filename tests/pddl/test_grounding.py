"""The grounder against a plain interpreter of the lifted problem."""

import random
from itertools import pairwise, product

import pytest

from simulator.errors import InputError, LimitError
from simulator.pddl.grounding import ground
from simulator.pddl.reading import read_domain, read_problem
from simulator.planning.lifted import bind, text_of
from simulator.planning.task import facts_of

DOMAIN = """
(define (domain post)
  (:requirements :adl :action-costs :probabilistic-effects)
  (:types place thing - object parcel van - thing)
  (:constants depot - place)
  (:predicates (at ?t - thing ?p - place) (in ?x - parcel ?v - van) (road ?a ?b - place)
               (shut ?p - place) (dented ?x - parcel) (alarm))
  (:functions (total-cost) (length ?a ?b - place))
  (:action drive :parameters (?v - van ?a ?b - place)
    :precondition (and (at ?v ?a) (road ?a ?b) (not (shut ?b)) (not (= ?a ?b)) (not (alarm)))
    :effect (and (not (at ?v ?a)) (at ?v ?b) (increase (total-cost) (length ?a ?b))
                 (forall (?x - parcel) (when (and (in ?x ?v) (not (dented ?x))) (dented ?x)))))
  (:action load :parameters (?x - parcel ?v - van ?p - place)
    :precondition (and (at ?x ?p) (at ?v ?p))
    :effect (and (not (at ?x ?p)) (in ?x ?v) (probabilistic 0.25 (alarm))))
  (:action mend :parameters (?x - parcel ?v - van)
    :precondition (and (at ?v depot) (in ?x ?v)) :effect (not (dented ?x)))
  (:action circle :parameters (?v - van ?p - place)
    :precondition (and (road ?p ?p) (at ?v ?p)) :effect (and (not (at ?v ?p)) (at ?v ?p)))
  (:action calm :parameters (?x - thing) :effect (and (not (alarm)) (increase (total-cost) 0.5))))
"""


def problem_of(domain, objects, init, goal="(and)", rest=""):
    rules = read_domain(domain)
    text = f"""(define (problem p) (:domain {rules.name}) (:objects {objects})
               (:init {init}) (:goal {goal}) {rest})"""
    return read_problem(text, rules, "p.pddl")


def post_problem(seed):
    chance = random.Random(seed)
    places = ["depot", *(f"p{number}" for number in range(11))]
    roads = {*pairwise(places)}
    roads |= {(chance.choice(places), chance.choice(places)) for _ in range(seed)}
    init = [
        f"(road {a} {b}) (= (length {a} {b}) {chance.randint(0, 8) / 2})" for a, b in sorted(roads)
    ]
    init += [f"(at {thing} {chance.choice(places[:4])})" for thing in ("x", "y", "v", "w")]
    init += [f"(shut {chance.choice(places[5:])})"]
    objects = f"{' '.join(places[1:])} - place x y - parcel v w - van"
    goal, metric = "(and (in x v) (not (dented x)))", "(:metric minimize (total-cost))"
    return problem_of(DOMAIN, objects, " ".join(init), goal, metric)


def interpret(problem, state):
    """Each applicable operator's name, with its cost and its (chance, next state) pairs."""

    def bindings(parameters, outer):
        for objects in product(*(problem.members[kind] for _, kind in parameters)):
            yield outer | dict(zip((name for name, _ in parameters), objects, strict=True))

    def holds(literals, binding):
        def true(atom):
            return atom[1] == atom[2] if atom[0] == "=" else atom in state

        yes, no = ([true(bind(atom, binding)) for atom in side] for side in literals)
        return all(yes) and not any(no)

    def after(changes, binding):
        adds, deletes = set(), set()
        for change in changes:
            for inner in bindings(change.parameters, binding):
                if holds(change.when, inner):
                    adds |= {bind(atom, inner) for atom in change.literals.true}
                    deletes |= {bind(atom, inner) for atom in change.literals.false}
        return state - deletes | adds

    return {
        text_of((schema.name, *binding.values())): (
            sum(
                problem.values[bind(c, binding)] if isinstance(c, tuple) else c
                for c in schema.costs
            ),
            [(chance, after(changes, binding)) for chance, changes in schema.outcomes],
        )
        for schema in problem.domain.schemas
        for binding in bindings(schema.parameters, {})
        if holds(schema.precondition, binding)
    }


@pytest.mark.parametrize("seed", range(6))
def test_random_walks_match_the_interpreter(seed):
    problem, chance = post_problem(seed), random.Random(seed)
    task = ground(problem)

    def atoms(state):
        return {*task.statics, *(task.atoms[fact] for fact in facts_of(state))}

    state = task.initial
    for _ in range(50):
        operators = task.applicable(state)
        assert interpret(problem, atoms(state)) == {
            each.name: (each.cost, [(o.chance, atoms(o.apply(state))) for o in each.outcomes])
            for each in operators
        }
        eager = [each for each in operators if not each.name.startswith("(calm")]
        state = chance.choice(chance.choice([*eager, operators[-1], operators[0]]).outcomes).apply(
            state
        )


def test_a_label_names_several_operators_and_full_names_still_work():
    task = ground(post_problem(0), {"drive": (2,)})
    assert {each.name for each in task.candidates("(drive p4)", -1)} == {
        "(drive v p3 p4)",
        "(drive w p3 p4)",
    }
    assert task.candidates("(drive v p3 p4)", -1)[0] in task.candidates("(drive p4)", -1)


def test_a_long_corridor_is_grounded_to_its_end():
    domain = """(define (domain line) (:predicates (at ?a) (next ?a ?b))
      (:action go :parameters (?a ?b) :precondition (and (at ?a) (next ?a ?b))
        :effect (and (not (at ?a)) (at ?b))))"""
    cells = [f"c{number}" for number in range(2000)]
    links = " ".join(f"(next {a} {b})" for a, b in pairwise(cells))
    task = ground(problem_of(domain, " ".join(cells), f"(at c0) {links}", "(at c3)"))
    assert len(task.operators) == 1999
    assert {task.atoms[fact][1] for fact in facts_of(task.relevant)} == set(cells[:4])


def test_atoms_too_wide_for_a_machine_word():
    variables = " ".join(f"?v{number}" for number in range(12))
    domain = f"""(define (domain wide) (:predicates (p {variables}) (q {variables}))
      (:action a :parameters ({variables}) :precondition (p {variables})
        :effect (q {variables})))"""
    names = [f"o{number}" for number in range(200)]
    row = " ".join(names[-12:])
    task = ground(problem_of(domain, " ".join(names), f"(p {row})", f"(q {row})"))
    assert task.goal.holds(task.step(task.initial, f"(a {row})"))


def test_an_exploding_schema_is_refused():
    domain = """(define (domain big) (:predicates (p ?a))
      (:action a :parameters (?a ?b ?c ?d ?e ?f) :effect (p ?a)))"""
    with pytest.raises(LimitError, match="more than"):
        ground(problem_of(domain, " ".join(f"o{number}" for number in range(300)), ""))


def test_a_missing_cost_is_named():
    objects, metric = "a - place v - van", "(:metric minimize (total-cost))"
    with pytest.raises(InputError, match=r"no value to \(length depot a\)"):
        ground(problem_of(DOMAIN, objects, "(at v depot) (road depot a)", rest=metric))
