"""The slowest of many sign-ins that are sent one after another, while other work goes on."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

from .daybit import Daybit
from .table import Figure, Line

PROBE = "/v1/activities/probe"
QUIET_FLOOR_MS = 10
"""The slowest quiet sign-in counts as at least this, since in any second one sync of the disk can take as long."""
USERS = count()


def slowest_sign_in_ms(
    daybit: Daybit, work: Callable[[], object], activity: str = PROBE, body: bytes | None = None
) -> float:
    """Covers the work, and a second after it for what it leaves to be done."""
    daybit.call("PUT", activity)
    done = Event()

    def sign_in_until_done() -> float:
        slowest = 0.0
        while not done.wait(0.002):
            started = time.perf_counter()
            daybit.send("POST", f"{activity}/users/new-{next(USERS)}/sign-in", body)
            slowest = max(slowest, time.perf_counter() - started)
        return slowest * 1000

    with ThreadPoolExecutor(1) as pool:
        probe = pool.submit(sign_in_until_done)
        try:
            work()
            time.sleep(1)
        finally:
            done.set()
        return probe.result()


def stall_line(
    name: str, daybit: Daybit, work: Callable[[], object], activity: str = PROBE, body: bytes | None = None
) -> Line:
    quiet = max(slowest_sign_in_ms(daybit, lambda: None, activity, body), QUIET_FLOOR_MS)
    beside = slowest_sign_in_ms(daybit, work, activity, body)
    return Line(f"slowest sign-in beside {name}", "ms", Figure("daybit", [beside]), Figure("quiet", [quiet]), 0.1)
