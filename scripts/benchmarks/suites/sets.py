"""Questions about ranges of days, beside ClickHouse, Redis and one fused pass."""

import time
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

import numpy as np

from ..clickhouse import ClickHouse
from ..data import YESTERDAY, Population, both_densities, days_until, ones, span
from ..daybit import SIGN, Daybit
from ..limits import FusedPass
from ..peers import Redis, retention_cells
from ..run import Run, Timed, check_equal, timed
from ..table import Figure, Line, amount

DAYS = days_until(YESTERDAY, 30)
RETENTION = f"{SIGN}/retention?{span(DAYS)}&cohort=active"
LEADERS = 10
ROLLUP_ROUND_SECONDS = 6


def measure(run: Run) -> Iterator[Line]:
    for population in both_densities(run.size(100_000_000, 2_000_000)):
        with run.part() as part:
            yield from measure_population(part, population)
    for population in both_densities(run.size(20_000_000, 1_000_000)):
        with run.part() as part:
            yield from measure_year(part, population)


def await_rollups(daybit: Daybit) -> float:
    """Gives their bytes, once the last round of the job that makes them has added none."""
    daybit.settle()
    before = -1.0
    while (now := daybit.metric("daybit_rollup_bytes")) != before:
        before = now
        time.sleep(ROLLUP_ROUND_SECONDS)
    return now


def measure_year(run: Run, population: Population) -> Iterator[Line]:
    daybit, year = Daybit(run), days_until(YESTERDAY - timedelta(10), 365)
    ored = {len(days): np.zeros(population.bytes_a_day, np.uint8) for days in (year, year[-30:])}

    def add(day: date, bitmap: bytes) -> None:
        for length, users in ored.items():
            if day >= year[-length]:
                users |= np.frombuffer(bitmap, np.uint8)

    def count_ms(length: int) -> float:
        reply = daybit.count_users(f"{span(year[-length:])}&match=any")
        check_equal(f"the users of {length} days", reply.answer, expected[length])
        return reply.seconds * 1000

    population.load(year, daybit.put_day, add)
    expected = {length: ones(users.tobytes()) for length, users in ored.items()}
    rollup_bytes, about = await_rollups(daybit), f"{amount(population.users)} users, {population.density}"
    long, short = run.compare({f"{length} days": partial(count_ms, length) for length in ored}, rounds=15)
    yield Line(f"OR of 365 days, {about}", "ms", long, short, at_least=0.5)
    of_days = daybit.metric("daybit_memory_bytes") + daybit.metric("daybit_cache_bytes") - rollup_bytes
    share = Figure("daybit", [100 * rollup_bytes / of_days])
    yield Line(f"space that the rollups of a year add, {about}", "%", share, at_most=25)


def measure_population(run: Run, population: Population) -> Iterator[Line]:
    daybit, redis, fused = Daybit(run), Redis(run), FusedPass(run, len(DAYS), population.bytes_a_day)
    clickhouse = ClickHouse(run)
    population.load(DAYS, daybit.put_day, redis.put_day, fused.put_day, clickhouse.put_day)
    clickhouse.finish_loading()
    await_rollups(daybit)
    dense, about = population.dense, f"{amount(population.users)} users, {population.density}"

    for operator, match, days, target in [
        # It is no week of the calendar, so no rollup has it.
        ("AND", "all", DAYS[-7:], 3.5 if dense else 10),
        ("OR", "any", DAYS, 8 if dense else 3),
    ]:
        ours, best, theirs, limit = run.race(
            {
                "daybit": partial(daybit.count_users, f"{span(days)}&match={match}"),
                "ClickHouse": clickhouse.combining(operator, days),
                "Redis": partial(timed, partial(redis.combine, operator, days)),
                "fused pass": partial(fused.count, f"{match} {len(days)}"),
            },
            rounds=15,
        )
        yield Line(f"{operator} of {len(days)} days, {about}", "ms", ours, best, at_least=3)
        yield Line(f"{operator} of {len(days)} days, {about}", "ms", ours, theirs, at_least=target, limit=limit)

    ours, best, theirs, limit = run.race(
        {
            "daybit": lambda: retention(daybit),
            "ClickHouse": clickhouse.retention(DAYS),
            "Redis": lambda: timed(lambda: [redis.retained(*cell) for cell in retention_cells(DAYS)]),
            "fused pass": lambda: fused.ask("retention"),
        },
        rounds=3,
    )
    yield Line(f"30 × 30 retention, {about}", "ms", ours, best, at_least=3 if dense else 6)
    yield Line(f"30 × 30 retention, {about}", "ms", ours, theirs, at_least=50 if dense else 45, limit=limit)

    k = 20 if dense else 3
    ours, limit = run.race(
        {
            "daybit": lambda: daybit.count_users(f"{span(DAYS)}&at_least={k}"),
            "fused pass": lambda: fused.count(f"at-least {k}"),
        },
        rounds=15,
    )
    yield Line(f"at least {k} of 30 days, {about}", "ms", ours, limit, at_least=0.5)

    ours, limit = run.race(
        {"daybit": lambda: leaderboard(daybit), "fused pass": lambda: fused.ask("streaks").map(longest_streaks)},
        rounds=15,
    )
    yield Line(f"streak leaderboard, {about}", "ms", ours, limit, at_least=0.5)


def retention(daybit: Daybit) -> Timed[object]:
    return daybit.ask(RETENTION).map(lambda table: [cell for row in table["cohorts"] for cell in row["retained"]])


def leaderboard(daybit: Daybit) -> Timed[object]:
    reply = daybit.ask(f"{SIGN}/leaderboard?by=streak&limit={LEADERS}")
    return reply.map(lambda board: [leader["value"] for leader in board["leaders"]])


def longest_streaks(users_by_least_length: list[int]) -> list[int]:
    return [sum(users > place for users in users_by_least_length) for place in range(LEADERS)]
