import pytest

import simulator
from tests.support import ROADS, roads

BEST = ("(drive home hill)", "(drive hill port)")


def solve(problem, domain, **options):
    return simulator.solve(simulator.load_world(problem, domain=domain), **options)


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " ; café (naïve)) [sic\n"),
        lambda text: text + "; the end",
        lambda text: text.replace(" ", "\n"),
        lambda text: text.replace(" (", "(").replace(" ?", "?"),
    ],
    ids=["upper case", "byte-order mark", "CRLF", "comments", "last comment", "split", "squeezed"],
)
def test_files_as_people_save_them(change, tmp_path):
    files = roads(tmp_path)
    for path in files:
        path.write_bytes(change(path.read_text()).encode())
    assert solve(*files, optimal=True).plan == BEST


@pytest.mark.parametrize("planner", ["builtin", "pyperplan"])
@pytest.mark.parametrize(
    ("init", "goal", "length"),
    [
        ("", "(at hill)", 1),
        ("", "(not (at home))", 1),
        ("", "(and (at hill) (at hill))", 1),
        ("", "(at home)", 0),
        ("", "(and)", 0),
        ("", "(road home hill)", 0),
        ("", "(and (at hill) (= hill hill) (not (= hill bog)))", 1),
        ("", "(= hill bog)", None),
        ("", "(not (road home hill))", None),
        ("", "(and (at hill) (dirty))", None),
        ("", "(and (at hill) (at bog))", None),
        ("(not (flooded hill))", "(at hill)", 1),
        ("(flooded hill)", "(at hill)", None),
        ("(muddy hill)", "(and (at hill) (not (dirty)))", 2),
    ],
)
def test_goals(init, goal, length, planner, tmp_path):
    result = solve(*roads(tmp_path, init, goal), planner=planner)
    assert result.status == ("unsolvable" if length is None else "solved")
    assert len(result.plan or ()) == (length or 0)


def test_only_comments_may_be_in_another_encoding(tmp_path):
    problem, domain = roads(tmp_path)
    domain.write_bytes(f"; café\n{ROADS}".encode("latin-1"))
    assert solve(problem, domain).plan == BEST
    domain.write_bytes(ROADS.encode("utf-16"))
    with pytest.raises(simulator.InputError, match="not UTF-8"):
        solve(problem, domain)


def test_optimal_minimises_cost_and_the_limit_counts_actions(tmp_path):
    problem, domain = roads(tmp_path, "(muddy hill)")
    assert solve(problem, domain, optimal=True).plan.count("(wash)") == 1
    limited = simulator.load_world(problem, domain=domain, max_steps=2)
    assert simulator.solve(limited, optimal=True).plan == ("(drive home bog)", "(drive bog port)")


def write(folder, actions, objects, init, goal):
    predicates = "(p ?x ?y) (q ?x) (done) (assign ?x)"
    (folder / "d.pddl").write_text(f"(define (domain d) (:predicates {predicates}) {actions})")
    (folder / "p.pddl").write_text(
        f"(define (problem p) (:domain d) (:objects {objects}) (:init {init}) (:goal {goal}))"
    )
    return folder / "p.pddl", folder / "d.pddl"


@pytest.mark.parametrize("planner", ["builtin", "pyperplan"])
def test_the_add_wins(planner, tmp_path):
    action = "(:action go :parameters (?x) :effect (and (q ?x) (not (q ?x)) (done)))"
    files = write(tmp_path, action, "a", "", "(and (q a) (done))")
    assert solve(*files, planner=planner).plan == ("(go a)",)
    assert (
        simulator.score(simulator.load_world(files[0], domain=files[1]), ["go a"], samples=9).value
        == 1
    )


def test_names_that_collide_when_joined(tmp_path):
    action = "(:action go :parameters (?x ?y) :precondition (p ?x ?y) :effect (q ?y))"
    files = write(tmp_path, action, "a a_b b_c c a-b b-c", "(p a b_c) (p a b-c)", "(q c)")
    assert solve(*files).status == "unsolvable"


def test_universal_effects_empty_effects_and_keywords_as_names(tmp_path):
    actions = "(:action wait :effect ())"
    actions += "(:action increase :effect (forall (?x) (when (q ?x) (assign ?x))))"
    files = write(
        tmp_path, actions, "problem b", "(q problem)", "(and (assign problem) (not (assign b)))"
    )
    assert solve(*files).plan == ("(increase)",)


def test_choices_in_init_may_nest_and_overlap(tmp_path):
    init = "(probabilistic 1/2 (q a)) (probabilistic 0.5 (and (done) (probabilistic 0.4 (q a))))"
    problem, domain = write(tmp_path, "(:action wait :effect ())", "a", init, "(q a)")
    world = simulator.load_world(problem, domain=domain)
    assert simulator.score(world, []).value == pytest.approx(1 - 0.5 * 0.8)
    assert simulator.score(world, [], samples=20_000).value == pytest.approx(0.6, abs=0.02)


def test_a_chance_inside_forall_is_drawn_for_each_object(tmp_path):
    action = "(:action try :effect (forall (?x) (when (not (done)) (probabilistic 0.4 (q ?x)))))"
    problem, domain = write(tmp_path, action, "a b c", "", "(and (q a) (q c))")
    world = simulator.load_world(problem, domain=domain)
    assert simulator.score(world, ["(try)"] * 2).value == pytest.approx((1 - 0.6**2) ** 2)
    assert simulator.rank(world).ceiling is None
    problem, domain = write(tmp_path, action, " ".join("abcdefghijklm"), "", "(q a)")
    with pytest.raises(simulator.InputError, match="more than 4,096 outcomes"):
        simulator.load_world(problem, domain=domain)


def test_random_effects(tmp_path):
    action = "(:action try :effect (probabilistic 0.3 (done)))"
    problem, domain = write(tmp_path, action, "a", "", "(done)")
    world = simulator.load_world(problem, domain=domain)
    assert simulator.score(world, ["(try)"] * 2).value == pytest.approx(0.51)
    assert simulator.score(world, ["(try)"] * 2, samples=20_000).value == pytest.approx(
        0.51, abs=0.02
    )
    ranking = simulator.rank(world, on_fail="replan")
    assert (ranking.ceiling, ranking.candidates[0].unseen.value) == (None, pytest.approx(1))
    steps = [len(simulator.run(world, ["(try)"], sample=k).steps) for k in range(20)]
    assert steps == ranking.candidates[0].runs.steps.tolist()


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        (":precondition (dirty)", ":precondition (or (dirty) (at port))", "disjunction", 11),
        (":precondition (dirty)", ":precondition (exists (?t - town) (at ?t))", "existential", 11),
        (":precondition (dirty)", ":precondition (forall (?t - town) (at ?t))", "universal", 11),
        (":precondition (dirty)", ":precondition (> (total-cost) 1)", "numeric condition", 11),
        ("(:action wash", "(:durative-action wash", "durative", 11),
        ("(:action wash", "(:derived (dirty) (at port)) (:action wash", "derived", 11),
        ("(increase (total-cost) 1)", "(decrease (fuel) 1)", "numeric fluent, (fuel)", 12),
        (":precondition (dirty)", ":precondition (drty)", "Did you mean dirty?", 11),
        (":precondition (dirty)", ":precondition (at)", "takes 1 arguments", 11),
        (":precondition (dirty)", ":precondition (at ?x)", "'?x' is not declared", 11),
        ("(?a ?b - town)\n", "(?a ?b - twn)\n", "Did you mean town?", 7),
        (":precondition (dirty)", ":precondtion (dirty)", "unexpected ':precondtion'", 11),
        ("(total-cost) 1))))", "(total-cost) 1)))", "never closed", 1),
        ("(not (dirty))", "(not " * 70 + ")" * 70, "nest deeper", 12),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, cause, line, tmp_path):
    problem, domain = roads(tmp_path)
    domain.write_text(ROADS.replace(old, new))
    with pytest.raises(simulator.InputError) as caught:
        solve(problem, domain)
    assert str(caught.value).startswith(f"{domain}, line {line}: ")
    assert cause in str(caught.value)


def test_swapped_files_and_a_missing_domain_are_named(tmp_path):
    problem, domain = roads(tmp_path)
    with pytest.raises(simulator.InputError, match="swapped"):
        solve(domain, problem)
    with pytest.raises(simulator.InputError, match="'roads', with --domain"):
        solve(problem, None)
