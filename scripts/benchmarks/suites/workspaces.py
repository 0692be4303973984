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
from ..run import Run, check_equal, wait_until
from ..stalls import stall_line
from ..table import RATE, Figure, Line, amount
from ..tools import BenchError
from .streaks import JSON_SIGN_IN

KEY = "key-of-the-benchmark"
USERS = 10_000_000
SPREAD = 8
MAKERS, CALLERS = 4, 10
OFFICE = json.dumps(
    {"sign_ins": [{"user": f"e{user}", "day": str(day)} for user in range(100) for day in days_until(YESTERDAY, 5)]}
)


def make(daybit: Daybit, name: str) -> Daybit:
    daybit.call("PUT", f"/v1/workspaces/{name}")
    return daybit.within(name)


def open_workspaces(daybit: Daybit) -> float:
    return daybit.metric("daybit_open_workspaces")


def await_closing(daybit: Daybit) -> None:
    wait_until("idle workspaces to close", lambda: not open_workspaces(daybit), pause_seconds=0.2)


def make_office(daybit: Daybit, number: int) -> Daybit:
    office = make(daybit, f"office-{number}")
    office.send("POST", f"{SIGN}/sign-ins", OFFICE.encode())
    return office


def peaks(daybit: Daybit, offices: list[Daybit], seconds: int, connections: Callable[[], int]) -> tuple[int, int]:
    """Each office signs somebody in, evenly over that time. Gives the most threads, and the most connections."""

    def call(turn: int) -> None:
        time.sleep(max(0, started + turn * seconds / len(offices) - time.monotonic()))
        # Somebody else in each pass, so that each is a write.
        offices[turn].send("POST", f"{SIGN}/users/e{seconds}/sign-in")

    started, most = time.monotonic(), (0, 0)
    with ThreadPoolExecutor(CALLERS) as pool:
        calls = [pool.submit(call, turn) for turn in range(len(offices))]
        # It goes on while they close, which takes threads and connections too.
        while not all(one.done() for one in calls) or open_workspaces(daybit):
            most = max(most[0], daybit.threads()), max(most[1], connections())
            if time.monotonic() > started + 180:
                raise BenchError("Gave up waiting for the workspaces to be used and to close")
            time.sleep(0.2)
        for one in calls:
            one.result()
    return most


def many(run: Run, postgres: Postgres | None) -> Iterator[Line]:
    url = postgres.create_database("many") if postgres else "daybit.db"
    daybit, count = Daybit(run, url, KEY), run.size(1_000, 30)
    with ThreadPoolExecutor(MAKERS) as pool:
        offices = list(pool.map(partial(make_office, daybit), range(count)))
    # One that is open at a shutdown is soon opened again, unasked. The restart forgets the peak of making them.
    await_closing(daybit)
    daybit.stop()
    daybit.start()

    def connections() -> int:
        others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = 'many' AND backend_type = 'client backend'"
        return int(postgres.sql(url, others)) if postgres else 0

    where = "on PostgreSQL" if postgres else "on SQLite"
    check_equal("open workspaces after a start", open_workspaces(daybit), 0)
    first = [office.ask(f"{SIGN}/stats") for office in offices[:: count // 20]]
    check_equal("the users of each workspace", {reply.answer["any_7_days"] for reply in first}, {100})
    first_ms = Figure("daybit", [reply.seconds * 1000 for reply in first])
    yield Line(f"the first request to a closed workspace, {where}", "ms", first_ms, at_most=None if postgres else 100)

    # Idle ones close within seconds, so only the second pass has most of them open together.
    for seconds in (run.size(20, 2), 0):
        threads, most_connections = peaks(daybit, offices, seconds, connections)
        pace = f"in {seconds} s" if seconds else f"as fast as {CALLERS} callers can"
        name = f"{amount(count)} workspaces of 100 users, used {pace}, {where}"
        peak = Figure("daybit", [daybit.resident_bytes(peak=True) / 1e6])
        yield Line(f"{name}: peak memory", "MB", peak, at_most=300)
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
    loads = {
        "daybit": sign_ins_in(daybit, [f"title-{n}" for n in range(SPREAD)]),
        "all in one": sign_ins_in(daybit, ["one"]),
    }
    apart, together = run.compare({name: partial(load.rate, run.size(2, 1)) for name, load in loads.items()}, rounds=3)
    where = "on PostgreSQL" if postgres else "on SQLite"
    yield Line(f"sign-ins spread over {SPREAD} workspaces, {where}", RATE, apart, together, at_least=0.5)


def neighbours(run: Run) -> Iterator[Line]:
    daybit, users = Daybit(run, admin_key=KEY), run.size(100_000, 1_000)
    quiet, flood = make(daybit, "quiet"), sign_ins_in(daybit, ["loud"])
    yield stall_line("another workspace's flood", quiet, partial(flood.run, run.size(3, 1)))
    body = (
        "user,day\n" + "".join(f"e{user},{day}\n" for day in days_until(YESTERDAY, 60) for user in range(users))
    ).encode()

    def load() -> None:
        check_equal(
            "rows added", json.loads(daybit.within("loud").send("POST", f"{SIGN}/import", body))["added"], 60 * users
        )

    yield stall_line(f"another workspace's import of {amount(60 * users)} rows", quiet, load)


def measure(run: Run) -> Iterator[Line]:
    with run.part() as part:
        yield from neighbours(part)
    for case in (spread, many):
        for is_shared in (False, True):
            with run.part() as part:
                yield from case(part, Postgres(part) if is_shared else None)
