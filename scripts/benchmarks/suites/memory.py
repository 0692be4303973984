"""Bytes of memory for each user: a year of history, with ids of each kind."""

import uuid
from collections.abc import Iterator
from datetime import date

import numpy as np
from pyroaring import BitMap

from ..data import SEED, YESTERDAY, Population, both_densities, days_until
from ..daybit import SIGN, Daybit
from ..peers import Redis, key
from ..run import Run, check_equal
from ..table import Figure, Line, amount

YEAR = 365
UUID_TEXT_BYTES = 36


def measure(run: Run) -> Iterator[Line]:
    days = days_until(YESTERDAY, run.size(YEAR, 30))
    for population in both_densities(run.size(10_000_000, 1_000_000)):
        with run.part() as part:
            yield counted_ids(part, population, days)
    with run.part() as part:
        yield random_ids(part, days)
    with run.part() as part:
        yield scattered_ids(part, days)
    with run.part() as part:
        yield dictionary(part)


def counted_ids(run: Run, population: Population, days: list[date]) -> Line:
    daybit, redis = Daybit(run), Redis(run)
    daybit.settle()
    servers = {"daybit": daybit, "Redis": redis}
    empty = {name: server.resident_bytes() for name, server in servers.items()}

    def put_day(day: date, bitmap: bytes) -> None:
        redis.put_day(day, bitmap)
        check_equal(f"users on {day}", daybit.put_day(day, bitmap), redis.count(day))

    population.load(days, put_day)
    daybit.settle()
    scale = YEAR / len(days) / population.users
    ours, theirs = (Figure(name, [(each.resident_bytes() - empty[name]) * scale]) for name, each in servers.items())
    name = f"resident memory per user and year, {amount(population.users)} users, {population.density}"
    return Line(name, "B", ours, theirs, at_most=52 if population.dense else 15)


def random_ids(run: Run, days: list[date]) -> Line:
    random = np.random.default_rng(SEED)
    ids = random.choice(2**32, run.size(100_000, 10_000), replace=False)
    daybit, redis = Daybit(run), Redis(run)
    daybit.settle()
    empty = daybit.resident_bytes()
    for day in days:
        # As a Redis string, each of these days would be 512 MiB.
        signed = BitMap(ids[random.random(len(ids)) < 0.75].tolist())
        check_equal(f"users on {day}", daybit.put_day(day, signed.serialize(), form="roaring"), len(signed))
    daybit.settle()
    ours = Figure("daybit", [(daybit.resident_bytes() - empty) * YEAR / len(days) / len(ids)])

    # A string's size depends on its highest bit alone, and a year of them fits in few machines.
    redis.client.setbit(key(YESTERDAY), int(ids.max()), 1)
    theirs = Figure(f"Redis, one day × {YEAR}", [redis.client.strlen(key(YESTERDAY)) * YEAR / len(ids)])
    name = f"resident memory per user and year, {amount(len(ids))} random 32-bit ids"
    return Line(name, "B", ours, theirs, at_most=2000)


def scattered_ids(run: Run, days: list[date]) -> Line:
    ids = np.random.default_rng(SEED).choice(2**32, run.size(300_000, 30_000), replace=False)

    def bytes_per_user_and_year(kind: str) -> Figure:
        daybit, random = Daybit(run, numeric_ids=kind), np.random.default_rng(SEED)
        daybit.settle()
        empty = daybit.resident_bytes()
        for day in days:
            signed = BitMap(ids[random.random(len(ids)) < 0.25].tolist())
            check_equal(f"users on {day}", daybit.put_day(day, signed.serialize(), form="roaring"), len(signed))
        daybit.settle()
        return Figure(kind, [(daybit.resident_bytes() - empty) * YEAR / len(days) / len(ids)])

    name = f"resident memory per user and year, {amount(len(ids))} random ids, `--numeric-ids scattered`"
    return Line(name, "B", bytes_per_user_and_year("scattered"), bytes_per_user_and_year("dense"), at_most=100)


def dictionary(run: Run) -> Line:
    batches, batch_users = run.size(20, 2), 50_000
    random = np.random.default_rng(SEED)
    daybit = Daybit(run)
    # The allocator's count, since the pages that requests passed through would outweigh so small a figure.
    empty = daybit.metric("daybit_memory_bytes")
    for _ in range(batches):
        rows = [{"user": str(uuid.UUID(bytes=random.bytes(16))), "day": str(YESTERDAY)} for _ in range(batch_users)]
        reply = daybit.call("POST", f"{SIGN}/sign-ins", sign_ins=rows)
        check_equal("UUIDs added", reply["added"], batch_users)
    daybit.settle()
    users = batches * batch_users
    beyond_text = (daybit.metric("daybit_memory_bytes") - empty) / users - UUID_TEXT_BYTES
    name = f"allocated memory per UUID beyond its text, {amount(users)} users"
    return Line(name, "B", Figure("daybit", [beyond_text]), at_most=16)
