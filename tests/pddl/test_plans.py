import pytest

import simulator
from simulator.pddl.plans import plan_text, read_plan

TASK = simulator.load_world("meadow").task
PLAN = ("(move loc-3-5)", "(pick wood)")


@pytest.mark.parametrize(
    "text",
    [
        plan_text(PLAN),
        "(move loc-3-5)\n(pick wood)\n; cost = 2 (unit cost)",
        "(move loc-3-5)\n(pick wood)\nPlan cost: 2\n",
        "0.000: (move loc-3-5)  [1.000]\n1.001: (pick wood) [D:1; C:1]\n",
        "step    0: MOVE LOC-3-5\n        1: PICK WOOD\n",
        "1. (move loc-3-5)\n2) (pick wood)",
        "\n\n  ( move\tloc-3-5 )\r\n\r\n(PICK Wood) ; done",
        "(move loc-3-5) (pick wood)",
        "move loc-3-5 (1)\npick wood (1)",
        "SequentialPlan:\n    move(loc-3-5)\n    pick(wood)",
        '["(move loc-3-5)", "(pick wood)"]',
        "[(move loc-3-5), (pick wood)]",
        "move(loc-3-5:static)\npick(wood:item)",
        "(move loc-3-5 loc-3-4)\n(pick wood loc-3-5 n0 n1)",
    ],
)
def test_plans_as_planners_and_people_write_them(text):
    assert read_plan(text, TASK) == PLAN


@pytest.mark.parametrize("text", ["", "\n; cost = 0 (unit cost)\n"])
def test_an_empty_plan(text):
    assert read_plan(text, TASK) == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("(mve loc-3-5)", "Did you mean move?"),
        ("(pick wod)", "Did you mean wood?"),
        ("(move loc-3-50)", "Did you mean loc-3-7?"),
        ("(move loc-3-5 lco-3-4)", "Did you mean loc-3-4?"),
        ("(pick)", "takes one argument"),
        ("(pick wood", "expected an action"),
        ("()", "expected an action"),
    ],
)
def test_a_wrong_action_names_its_line(line, cause):
    with pytest.raises(simulator.InputError) as caught:
        read_plan(f"(pick wood)\n\n{line}", TASK, "my.plan")
    assert str(caught.value).startswith("my.plan, line 3: ")
    assert cause in str(caught.value)
