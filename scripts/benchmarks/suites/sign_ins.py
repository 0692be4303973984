"""Durable first sign-ins over HTTP, beside SETBIT in Redis's own protocol on a Redis that syncs before each reply."""

from collections.abc import Iterator
from functools import partial

from ..daybit import CLASSIC_SIGN_IN, Daybit
from ..limits import axum_limits
from ..load import CONNECTIONS, Load, classic_sign_ins
from ..peers import Redis
from ..run import Run
from ..table import RATE, Line
from .redis_port import RANDOM_MONTH_KEY, TODAY_OFFSET, Benchmark

USERS = 10_000_000
MANY_CONNECTIONS = 512


def measure(run: Run) -> Iterator[Line]:
    ours, redis = classic_sign_ins([Daybit(run)], USERS), Benchmark(Redis(run, durable=True).port)
    loads = {"daybit": ours, **{name: Load([axum], CLASSIC_SIGN_IN, USERS) for name, axum in axum_limits(run).items()}}
    setbit = ["SETBIT", RANDOM_MONTH_KEY, TODAY_OFFSET, "1"]

    for connections, beside_redis, beside_axum in [(CONNECTIONS, 1, 0.6), (MANY_CONNECTIONS, None, 0.75)]:
        for load in loads.values():
            load.connections = connections
        rates = {name: partial(load.rate, run.size(2, 1)) for name, load in loads.items()}
        rates["Redis"] = partial(redis.rate, setbit, run.size(100_000, 2_000), connections)
        daybit, axum, tuned, theirs = run.compare(rates, rounds=5)
        name = f"durable sign-ins, {connections} connections"
        yield Line(name, RATE, daybit, theirs, at_least=beside_redis)
        yield Line(f"{name}, beside the limit", RATE, daybit, axum, at_least=beside_axum, limit=tuned)
