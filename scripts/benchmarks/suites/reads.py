"""The reads that rollups answer, beside bare axum, and beside Redis computing the same counts."""

from collections.abc import Iterator
from functools import partial

from ..data import TODAY, Population, days_until
from ..daybit import SIGN, Daybit
from ..limits import axum_limits
from ..load import Load
from ..peers import Redis, key
from ..run import Run, check_equal, timed
from ..table import RATE, Line, amount

MONTH = days_until(TODAY, 30)
WEEK = MONTH[-7:]
WEEK_OPERATORS = {"signAllWeek": "AND", "signInWeek": "OR"}
PATHS = {
    "isSign": "/redis/bit/isSign/{user}",
    "todayCount": "/redis/bit/todayCount",
    "signAllWeek": "/redis/bit/signAllWeek",
    "signInWeek": "/redis/bit/signInWeek",
    "stats": f"{SIGN}/stats",
}


def measure(run: Run) -> Iterator[Line]:
    users = run.size(100_000_000, 1_000_000)
    daybit, redis = Daybit(run), Redis(run)
    servers = {"daybit": daybit, **axum_limits(run)}
    Population(users).load(MONTH, daybit.put_day, redis.put_day)
    daybit.settle()
    check_answers(daybit, redis, users)

    seconds = run.size(1000, 300) / 1000
    for route, path in PATHS.items():
        loads = {name: partial(Load([server], path, users).rate, seconds) for name, server in servers.items()}
        ours, axum, tuned = run.compare(loads, rounds=5)
        yield Line(f"`{route}`, {amount(users)} users", RATE, ours, axum, at_least=0.9, limit=tuned)

    for route, operator in WEEK_OPERATORS.items():
        load = Load([daybit], PATHS[route], users)
        contestants = {"daybit": partial(load.rate, seconds), "Redis": partial(redis_rate, redis, operator)}
        ours, theirs = run.compare(contestants, rounds=3)
        yield Line(f"`{route}`, beside BITOP {operator} + BITCOUNT", RATE, ours, theirs, at_least=100)


def redis_rate(redis: Redis, operator: str, calls: int = 10) -> float:
    # Redis runs one command at a time, and these take milliseconds, so more clients would not raise its rate.
    return calls / timed(lambda: [redis.combine(operator, WEEK) for _ in range(calls)]).seconds


def check_answers(daybit: Daybit, redis: Redis, users: int) -> None:
    for user in range(0, users, users // 100 + 1):
        signed = "已签到" in daybit.send("GET", PATHS["isSign"].format(user=user)).decode()
        check_equal(f"isSign/{user}", signed, bool(redis.client.getbit(key(TODAY), user)))
    check_equal("todayCount", daybit.signed_today(), redis.count(TODAY))
    for route, operator in WEEK_OPERATORS.items():
        check_equal(route, daybit.classic_count(route), redis.combine(operator, WEEK))
    stats = {
        "day": str(TODAY),
        "today": redis.count(TODAY),
        "all_7_days": redis.combine("AND", WEEK),
        "any_7_days": redis.combine("OR", WEEK),
        "any_30_days": redis.combine("OR", MONTH),
        "all_month": redis.combine("AND", MONTH),
        "any_month": redis.combine("OR", MONTH),
    }
    reply = daybit.call("GET", PATHS["stats"])
    check_equal("stats", {field: reply[field] for field in stats}, stats)
