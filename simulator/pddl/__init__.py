"""PDDL and plan text, in and out."""
