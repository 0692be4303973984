"""Durable first sign-ins, beside webdis on a Redis that syncs before each reply."""

from collections.abc import Iterator
from functools import partial

from ..daybit import CLASSIC_SIGN_IN, Daybit
from ..limits import axum_limits
from ..load import CONNECTIONS, Load, classic_sign_ins, webdis_sign_ins
from ..peers import Redis, Webdis
from ..run import Run
from ..table import RATE, Figure, Line

USERS = 10_000_000


def measure(run: Run) -> Iterator[Line]:
    loads = {
        "daybit": classic_sign_ins([Daybit(run)], USERS),
        "webdis": webdis_sign_ins(Webdis(run, Redis(run, durable=True)), USERS),
        **{name: Load([axum], CLASSIC_SIGN_IN, USERS) for name, axum in axum_limits(run).items()},
    }
    results = run.alternate({name: partial(load.run, run.size(2, 1)) for name, load in loads.items()}, rounds=7)

    name = f"durable sign-ins, {CONNECTIONS} connections"
    daybit, webdis, axum, tuned = (Figure(who, [each.rate for each in rounds]) for who, rounds in results.items())
    yield Line(name, RATE, daybit, webdis, at_least=1.3)
    yield Line(f"{name}, beside the limit", RATE, daybit, axum, at_least=0.7, limit=tuned)
    daybit, webdis, axum, _ = (Figure(who, [each.p99_ms for each in rounds]) for who, rounds in results.items())
    yield Line(f"{name}, p99", "ms", daybit, webdis, at_least=1, limit=axum)
