"""Small things that many tests share."""

import importlib.util
import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ANSWERS = json.loads((ROOT / "tests" / "answers.json").read_text())
FIXED = [name for name, answer in ANSWERS.items() if "best_fixed" in answer]


def needs(package):
    return pytest.mark.skipif(not importlib.util.find_spec(package), reason=f"needs {package}")


def seeds(quick, slow):
    """The first seeds run by default, and CI runs the rest too."""
    return [*range(quick), *(pytest.param(s, marks=pytest.mark.slow) for s in range(quick, slow))]


ROADS = """(define (domain roads)
  (:requirements :typing :negative-preconditions :conditional-effects :action-costs :equality)
  (:types town)
  (:constants port - town)
  (:predicates (at ?t - town) (road ?a ?b - town) (flooded ?t - town) (muddy ?t - town) (dirty))
  (:functions (total-cost) - number (toll ?a ?b - town) - number)
  (:action drive :parameters (?a ?b - town)
    :precondition (and (at ?a) (road ?a ?b) (not (flooded ?b)) (not (= ?a ?b)))
    :effect (and (not (at ?a)) (at ?b) (when (muddy ?b) (dirty))
                 (increase (total-cost) (toll ?a ?b))))
  (:action wash :parameters () :precondition (dirty)
    :effect (and (not (dirty)) (increase (total-cost) 1))))
"""


def roads(folder, init="", goal="(and (at port) (not (dirty)))"):
    """From home to the port: straight for 9, by the hill for 2, or by the bog for 4."""
    ways = [("home", "port", 9), ("home", "hill", 1), ("hill", "port", 1), ("home", "bog", 2)]
    ways += [("bog", "port", 2), ("hill", "home", 1)]
    facts = " ".join(f"(road {a} {b}) (= (toll {a} {b}) {toll})" for a, b, toll in ways)
    (folder / "roads.pddl").write_text(ROADS)
    (folder / "trip.pddl").write_text(
        f"(define (problem trip) (:domain roads) (:objects home hill bog - town)\n"
        f"(:init (at home) {facts}\n{init})\n(:goal {goal}) (:metric minimize (total-cost)))"
    )
    return folder / "trip.pddl", folder / "roads.pddl"
