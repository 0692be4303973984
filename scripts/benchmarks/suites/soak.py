"""Many turns of the day under load, with old days dropped: memory and the database must stop growing."""

import time
from collections.abc import Iterator
from datetime import timedelta

from ..data import TODAY, YESTERDAY, Population, days_until
from ..daybit import SIGN, Daybit, noon
from ..load import classic_sign_ins
from ..run import Run, check_equal
from ..table import PROPORTIONAL, Figure, Line

KEEP_DAYS = 30
FEWEST_TURNS = 4


def measure(run: Run) -> Iterator[Line]:
    seconds = run.options.soak_seconds or run.size(600, 8)
    population = Population(run.size(10_000_000, 1_000_000))
    daybit = Daybit(run)
    daybit.call("PUT", SIGN, keep_days=KEEP_DAYS)
    population.load(days_until(YESTERDAY, KEEP_DAYS - 1), daybit.put_day)

    resident_mb: list[float] = []
    disk_mb: list[float] = []
    today, end = TODAY, time.monotonic() + seconds
    while time.monotonic() < end or len(disk_mb) < FEWEST_TURNS:
        classic_sign_ins([daybit], population.users).run(1)
        population.load([today], daybit.put_day)
        check_equal("rollups that differ", daybit.call("POST", f"{SIGN}/rollups/verify")["mismatches"], [])
        resident_mb.append(daybit.resident_bytes() / 1e6)
        disk_mb.append(daybit.disk_bytes() / 1e6)
        today += timedelta(1)
        daybit.call("PUT", "/v1/test-clock", now=noon(today))

    # The first quarter is left out: the journal and the allocator are still finding their size.
    quarter = len(disk_mb) // 4
    for what, samples in [("resident memory", resident_mb), ("database", disk_mb)]:
        early, late = Figure("second quarter", samples[quarter : 2 * quarter]), Figure("daybit", samples[-quarter:])
        name = f"{what} in the last quarter of {len(samples)} days, in {seconds} s"
        yield Line(name, "MB", late, early, at_least=PROPORTIONAL)
