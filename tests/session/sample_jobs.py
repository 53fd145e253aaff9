"""Jobs that a worker process can import."""

import os
import time

from simulator.errors import InputError


def answer(value, report):
    report(value)


def chatter(report):
    while True:
        report("stale")
        time.sleep(0.001)


def hang(report):
    report("hanging")
    time.sleep(600)


def refuse(report):
    raise InputError("no such thing.")


def die(report):
    os._exit(1)
