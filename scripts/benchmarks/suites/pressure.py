"""Sign-ins beside side work that could stop them, and what erasing a member with years of punches writes."""

import random
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack

from ..data import TODAY, YESTERDAY, days_until
from ..daybit import SIGN, Daybit
from ..postgres import Postgres
from ..run import Run
from ..server import HOST
from ..stalls import stall_line
from ..table import Figure, Line, amount
from .redis_port import DaybitWithPort


def waiting_readers(run: Run) -> Iterator[Line]:
    daybit, readers = Daybit(run, Postgres(run).create_database("readers")), run.size(1_000, 100)
    daybit.call("PUT", SIGN, feed_days=1)
    cursor = daybit.call("GET", f"{SIGN}/feed")["next"]
    request = f"GET {SIGN}/feed?wait=30&after={cursor} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with ExitStack() as connections:

        def wait() -> None:
            for _ in range(readers):
                connections.enter_context(socket.create_connection((HOST, daybit.port))).sendall(request)
            time.sleep(3)

        yield stall_line(f"{amount(readers)} readers of a quiet feed", daybit, wait)


def outdated_write(run: Run) -> Iterator[Line]:
    """The transaction writes to the day that the sign-ins change meanwhile."""
    daybit, mib = DaybitWithPort(run, "sign:{yyyyMMdd}"), run.size(32, 1)
    for name in "ab":
        daybit.client.set(name, random.Random(name).randbytes(mib << 20))
    daybit.settle()

    def write() -> None:
        transaction = daybit.client.pipeline().setbit(f"sign:{TODAY:%Y%m%d}", 99_999_999, 1)
        transaction.bitop("AND", "both", "a", "b").bitcount("both").execute()

    yield stall_line(f"a transaction over {2 * mib} MiB that they outdate", daybit, write, SIGN)


def erasure_of_punches(run: Run) -> Iterator[Line]:
    daybit, members, years = Daybit(run), run.size(1_000, 50), run.size(5, 1)
    daybit.call("PUT", SIGN, keep_times=True)
    days = days_until(YESTERDAY, 365 * years)
    rows = (f"{user},{day} {hour}:{user % 60:02}\n" for day in days for user in range(members) for hour in ("08", "17"))
    daybit.send("POST", f"{SIGN}/import", ("user,time\n" + "".join(rows)).encode())
    daybit.stop()
    daybit.start()
    daybit.settle()
    before = daybit.written_bytes()
    daybit.send("DELETE", "/v1/users/7")
    time.sleep(8)
    written = Figure("daybit", [(daybit.written_bytes() - before) / 1e6])
    yield Line(
        f"written by one erasure, {amount(members)} members with {years} years of punches", "MB", written, at_most=2
    )


def measure(run: Run) -> Iterator[Line]:
    for case in (waiting_readers, outdated_write, erasure_of_punches):
        with run.part() as part:
            yield from case(part)
