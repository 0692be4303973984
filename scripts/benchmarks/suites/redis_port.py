"""The Redis port under redis-benchmark, beside a Redis that syncs before each reply."""

import csv
import itertools
import socket
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import redis

from .. import tools
from ..data import SEED, TODAY, YESTERDAY, Population, days_until
from ..daybit import SIGN, Daybit
from ..peers import Redis, key
from ..run import Run, Timed, check_equal
from ..server import HOST
from ..table import RATE, Figure, Line, amount
from ..tools import BenchError

USERS = 10_000_000
# redis-benchmark pads its random numbers to 12 digits, which Redis refuses as an offset. So they name the user of a
# key for each user and month. The pattern takes the five zeros that all have, which leaves most ids plain numbers.
MONTH_PATTERN = "month:00000{user}:{yyyyMM}"
RANDOM_MONTH_KEY = f"month:__rand_int__:{TODAY:%Y%m}"
TODAY_OFFSET = str(TODAY.day - 1)


class DaybitWithPort(Daybit):
    def __init__(self, run: Run, pattern: str) -> None:
        super().__init__(run)
        self.call("PUT", SIGN, redis_views=[{"pattern": pattern, "first_offset": 0}])

    def prepare(self) -> None:
        # HTTP's port is held meanwhile, so that it is not picked twice.
        with socket.create_server((HOST, self.port)), socket.create_server((HOST, 0)) as probe:
            self.redis_port: int = probe.getsockname()[1]
        self.client: Any = redis.Redis(HOST, self.redis_port, socket_timeout=300)

    def command(self) -> list[str | Path]:
        return [*super().command(), "--redis-listen", f"{HOST}:{self.redis_port}"]


class Benchmark:
    """redis-benchmark, which fails if a reply is an error. Its rounds draw the same users for every server."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.seeds = itertools.count(SEED)

    def rate(self, command: list[str], requests: int, connections: int, pipeline: int = 1, users: int = USERS) -> float:
        flags = {"-p": self.port, "-n": requests, "-c": connections, "-P": pipeline, "-r": users}
        words = [str(word) for flag in {"-h": HOST, "--seed": next(self.seeds), **flags}.items() for word in flag]
        report = tools.output(tools.redis_server().with_name("redis-benchmark"), *words, "--csv", *command)
        return float(next(csv.DictReader(report.splitlines()))["rps"])


def measure(run: Run) -> Iterator[Line]:
    parts: list[Callable[[Run], Iterator[Line]]] = [
        partial(sign_ins, connections=64, pipeline=1, requests=run.size(100_000, 2_000), target=1.1),
        partial(sign_ins, connections=16, pipeline=32, requests=run.size(400_000, 5_000), target=1.5),
        reads,
        combinations,
        memory,
    ]
    for measure_part in parts:
        with run.part() as part:
            yield from measure_part(part)


def benchmarks(daybit: DaybitWithPort, peer: Redis) -> dict[str, Benchmark]:
    return {"daybit": Benchmark(daybit.redis_port), "Redis": Benchmark(peer.port)}


def sign_ins(run: Run, connections: int, pipeline: int, requests: int, target: float) -> Iterator[Line]:
    daybit, peer, rounds = DaybitWithPort(run, MONTH_PATTERN), Redis(run, durable=True), 5
    command = ["SETBIT", RANDOM_MONTH_KEY, TODAY_OFFSET, "1"]
    ours, theirs = run.compare(
        {
            name: partial(each.rate, command, requests, connections, pipeline)
            for name, each in benchmarks(daybit, peer).items()
        },
        rounds,
    )
    # Each connection may have had a pipeline under way when a round ended.
    signed, keys = daybit.signed_today(), peer.client.dbsize()
    if abs(signed - keys) > len(ours.samples) * connections * pipeline:
        raise BenchError(f"The commands that made {keys} keys in Redis signed in {signed} users")
    piped = f" with pipelines of {pipeline}" if pipeline > 1 else ""
    yield Line(f"SETBIT on a view, {connections} connections{piped}", RATE, ours, theirs, at_least=target)


def load_months(daybit: DaybitWithPort, peer: Redis, users: int, days: list[date], user_form: str) -> int:
    """Gives both the same dense history, which Redis holds in a key for each user and month. Returns how many keys."""
    population = Population(users)
    population.load(days, daybit.put_day)
    for month, days_of_month in itertools.groupby(days, lambda day: f"{day:%Y%m}"):
        signed = np.zeros((users, 32), np.uint8)
        for day in days_of_month:
            signed[:, day.day - 1] = np.unpackbits(np.frombuffer(population.bitmap(day), np.uint8))
        strings = np.packbits(signed, axis=1)
        for first in range(0, users, 1_000):
            batch = enumerate(strings[first : first + 1_000], first)
            peer.client.mset({f"month:{user_form.format(user)}:{month}": string.tobytes() for user, string in batch})
        last = f"month:{user_form.format(users - 1)}:{month}"
        ours, theirs = (each.client.execute_command("BITFIELD_RO", last, "GET", "u32", 0) for each in (daybit, peer))
        check_equal(last, ours, theirs)
    daybit.settle()
    return int(peer.client.dbsize())


def reads(run: Run) -> Iterator[Line]:
    users = run.size(1_000_000, 10_000)
    # As in MONTH_PATTERN. The tenth of the ids that still start with a zero are text ids, which have no sign-ins here.
    zeros = "0" * (12 - len(str(users - 1)))
    daybit, peer = DaybitWithPort(run, f"month:{zeros}{{user}}:{{yyyyMM}}"), Redis(run, durable=True)
    load_months(daybit, peer, users, days_until(TODAY, TODAY.day), zeros + "{}")
    for name, command in [
        ("GETBIT", ["GETBIT", RANDOM_MONTH_KEY, TODAY_OFFSET]),
        ("BITFIELD GET of a month", ["BITFIELD", RANDOM_MONTH_KEY, "GET", f"u{TODAY.day}", "0"]),
    ]:
        ours, theirs = run.compare(
            {
                who: partial(each.rate, command, run.size(200_000, 2_000), connections=64, users=users)
                for who, each in benchmarks(daybit, peer).items()
            },
            rounds=5,
        )
        yield Line(f"{name} on a view, 64 connections", RATE, ours, theirs, at_least=1)


def combinations(run: Run) -> Iterator[Line]:
    population, days = Population(run.size(100_000_000, 2_000_000)), days_until(YESTERDAY, 7)
    daybit, peer = DaybitWithPort(run, "sign:{yyyyMMdd}"), Redis(run, durable=True)
    population.load(days, daybit.put_day, peer.put_day)
    daybit.settle()

    def combine(benchmark: Benchmark, client: Any) -> Timed[object]:
        # redis-benchmark counts whole milliseconds, so the quicker command is repeated more often.
        steps = [(["BITOP", "AND", "result", *map(key, days)], 10), (["BITCOUNT", "result"], 200)]
        seconds = sum(1 / benchmark.rate(command, requests, connections=1) for command, requests in steps)
        return Timed(client.bitcount("result"), seconds)

    clients = {"daybit": daybit.client, "Redis": peer.client}
    ours, theirs = run.race(
        {name: partial(combine, each, clients[name]) for name, each in benchmarks(daybit, peer).items()}, rounds=5
    )
    name = f"BITOP AND and BITCOUNT of 7 views of {amount(population.users)} bits"
    yield Line(name, "ms", ours, theirs, at_least=1)


def memory(run: Run) -> Iterator[Line]:
    users, days = run.size(1_000_000, 10_000), days_until(TODAY, run.size(TODAY.timetuple().tm_yday, TODAY.day))
    daybit, peer = DaybitWithPort(run, "month:{user}:{yyyyMM}"), Redis(run, durable=True)
    daybit.settle()
    servers = {"daybit": daybit, "Redis": peer}
    empty = {name: server.resident_bytes() for name, server in servers.items()}
    keys = load_months(daybit, peer, users, days, "{}")
    ours, theirs = (Figure(name, [(each.resident_bytes() - empty[name]) / keys]) for name, each in servers.items())
    yield Line(f"resident memory per key of a user's month, {amount(keys)} keys", "B", ours, theirs, at_least=10)
