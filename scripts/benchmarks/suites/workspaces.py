"""Many workspaces in one process: what they take, how fast one opens, and what one costs the others."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..data import YESTERDAY, days_until
from ..daybit import SIGN, Daybit
from ..load import SignIns
from ..postgres import Postgres
from ..run import Run, check_equal, timed, wait_until
from ..stalls import stall_line
from ..table import RATE, Figure, Line, amount
from .streaks import JSON_SIGN_IN

KEY = "key-of-the-benchmark"
USERS = 10_000_000
SPREAD = 8
OFFICE = json.dumps({"sign_ins": [{"user": f"e{user}", "day": str(day)} for user in range(100) for day in days_until(YESTERDAY, 5)]})


def make(daybit: Daybit, name: str) -> Daybit:
    daybit.call("PUT", f"/v1/workspaces/{name}")
    return daybit.within(name)


def await_closing(daybit: Daybit) -> None:
    wait_until("idle workspaces to close", lambda: daybit.metric("daybit_open_workspaces") == 0, pause_seconds=0.2)


def peaks(daybit: Daybit, offices: list[Daybit], seconds: float, connections: Callable[[], int]) -> tuple[int, int]:
    """Each office signs somebody in, evenly over that time. Gives the most threads, and the most connections."""

    def call(turn: int) -> None:
        time.sleep(max(0, started + turn * seconds / 1_000 - time.monotonic()))
        offices[turn % len(offices)].send("POST", f"{SIGN}/users/e{turn % 100}/sign-in")

    started, most = time.monotonic(), (0, 0)
    with ThreadPoolExecutor(10) as pool:
        calls = [pool.submit(call, turn) for turn in range(1_000)]
        while not calls[-1].done():
            most = max(most[0], daybit.threads()), max(most[1], connections())
            time.sleep(0.2)
        for one in calls:
            one.result()
    return most


def many(run: Run, postgres: Postgres | None) -> Iterator[Line]:
    url = postgres.create_database("many") if postgres else "daybit.db"
    daybit, count, seconds = Daybit(run, url, KEY), run.size(1_000, 30), run.size(30, 2)
    offices = [make(daybit, f"office-{number}") for number in range(count)]
    for office in offices:
        office.send("POST", f"{SIGN}/sign-ins", OFFICE.encode())
    daybit.stop()
    daybit.start()

    def connections() -> int:
        return int(postgres.sql(url, "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = 'many'")) if postgres else 0

    where = "on PostgreSQL" if postgres else "on SQLite"
    first = [timed(partial(office.send, "GET", f"{SIGN}/stats")).seconds * 1000 for office in offices[-20:]]
    yield Line(f"the first request to a closed workspace, {where}", "ms", Figure("daybit", first), at_most=None if postgres else 100)
    await_closing(daybit)
    threads, most_connections = peaks(daybit, offices, seconds, connections)
    name = f"{amount(count)} workspaces of 100 users in {seconds} s, {where}"
    yield Line(f"{name}: peak memory", "MB", Figure("daybit", [daybit.resident_bytes(peak=True) / 1e6]), at_most=300)
    # Ten services of one workspace each would have five threads for their engine, and four connections.
    yield Line(f"{name}: most threads", "threads", Figure("daybit", [threads]), at_most=50)
    if postgres:
        yield Line(f"{name}: most connections", "connections", Figure("daybit", [most_connections]), at_most=40)


def sign_ins_in(daybit: Daybit, names: list[str]) -> SignIns:
    clients = [make(daybit, name) for name in names]
    load = SignIns([daybit], JSON_SIGN_IN, USERS, lambda: sum(client.signed_today() for client in clients), "POST")
    load.bodies = [f"key:{client.call('POST', '/v1/keys', name='app', role='write')['secret']}" for client in clients]
    return load


def spread(run: Run, postgres: Postgres | None) -> Iterator[Line]:
    daybit = Daybit(run, postgres.create_database("spread") if postgres else "daybit.db", KEY)
    loads = {"daybit": sign_ins_in(daybit, [f"title-{n}" for n in range(SPREAD)]), "all in one": sign_ins_in(daybit, ["one"])}
    apart, together = run.compare({name: partial(load.rate, run.size(2, 1)) for name, load in loads.items()}, rounds=3)
    where = "on PostgreSQL" if postgres else "on SQLite"
    yield Line(f"sign-ins spread over {SPREAD} workspaces, {where}", RATE, apart, together, at_least=0.5)


def neighbours(run: Run) -> Iterator[Line]:
    daybit, users = Daybit(run, admin_key=KEY), run.size(100_000, 1_000)
    quiet, flood = make(daybit, "quiet"), sign_ins_in(daybit, ["loud"])
    yield stall_line("another workspace's flood", quiet, partial(flood.run, run.size(3, 1)))
    body = ("user,day\n" + "".join(f"e{user},{day}\n" for day in days_until(YESTERDAY, 60) for user in range(users))).encode()

    def load() -> None:
        check_equal("rows added", json.loads(daybit.within("loud").send("POST", f"{SIGN}/import", body))["added"], 60 * users)

    yield stall_line(f"another workspace's import of {amount(60 * users)} rows", quiet, load)


def measure(run: Run) -> Iterator[Line]:
    with run.part() as part:
        yield from neighbours(part)
    for case in (spread, many):
        for is_shared in (False, True):
            with run.part() as part:
                yield from case(part, Postgres(part) if is_shared else None)
