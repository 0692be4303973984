"""Questions about ranges of days, which no rollup answers, beside Redis and one fused pass."""

from collections.abc import Iterator
from functools import partial

from ..data import YESTERDAY, Population, both_densities, days_until, span
from ..daybit import SIGN, Daybit
from ..limits import FusedPass
from ..peers import Redis, retention_cells
from ..run import Run, Timed, timed
from ..table import Line, amount

DAYS = days_until(YESTERDAY, 30)
RETENTION = f"{SIGN}/retention?{span(DAYS)}&cohort=active"
LEADERS = 10


def measure(run: Run) -> Iterator[Line]:
    for population in both_densities(run.size(100_000_000, 2_000_000)):
        with run.part() as part:
            yield from measure_population(part, population)


def measure_population(run: Run, population: Population) -> Iterator[Line]:
    daybit, redis, fused = Daybit(run), Redis(run), FusedPass(run, len(DAYS), population.bytes_a_day)
    population.load(DAYS, daybit.put_day, redis.put_day, fused.put_day)
    daybit.settle()
    dense, about = population.dense, f"{amount(population.users)} users, {population.density}"

    for operator, match, days, target in [
        ("AND", "all", DAYS[-7:], 3.5 if dense else 10),
        ("OR", "any", DAYS, 8 if dense else 3),
    ]:
        ours, theirs, limit = run.race(
            {
                "daybit": partial(daybit.count_users, f"{span(days)}&match={match}"),
                "Redis": partial(timed, partial(redis.combine, operator, days)),
                "fused pass": partial(fused.count, f"{match} {len(days)}"),
            },
            rounds=15,
        )
        yield Line(f"{operator} of {len(days)} days, {about}", "ms", ours, theirs, at_least=target, limit=limit)

    ours, theirs, limit = run.race(
        {
            "daybit": lambda: retention(daybit),
            "Redis": lambda: timed(lambda: [redis.retained(*cell) for cell in retention_cells(DAYS)]),
            "fused pass": lambda: fused.ask("retention"),
        },
        rounds=3,
    )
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
