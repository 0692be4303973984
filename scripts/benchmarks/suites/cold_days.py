"""Ten times as much history as `--max-memory`, beside one month of it and beside all of it in memory, at two sizes."""

import os
import random
import re
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from ..data import YESTERDAY, Population, days_until, span
from ..daybit import SIGN, Daybit
from ..load import Load, SignIns
from ..run import Run, Timed, timed
from ..stalls import stall_line
from ..table import RATE, Figure, Line, amount
from .streaks import JSON_SIGN_IN

MIB = 1 << 20
DAYS = 1_280
MEMBERS_PER_MIB = 10
"""With two punches a day, that many members add an eighth of the limit."""
HALF_AS_DEAR_AGAIN = 0.667
IDLE_TICKS, IDLE_SECONDS = 20, 8
"""An idle daybit uses less than that many hundredths of a second of the processor in this time."""


class Limited(Daybit):
    def __init__(self, run: Run, limit_mib: int) -> None:
        self.limit_mib = limit_mib
        super().__init__(run)

    def command(self) -> list[str | Path]:
        return [*super().command(), "--max-memory", f"{self.limit_mib}MiB"]

    def own_bytes(self) -> int:
        """Without the pages that the system can drop."""
        assert self.process
        return int(re.findall(r"RssAnon:\s*(\d+) kB", Path(f"/proc/{self.process.pid}/status").read_text())[0]) * 1024

    def drop_cached_pages(self) -> None:
        os.sync()
        for path in self.folder.glob("daybit.db-cache/*/*"):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def import_punches(daybit: Daybit, members: int, days: list[date]) -> None:
    office, dice = "/v1/activities/office", random.Random(1)
    daybit.call("PUT", office, keep_times=True)
    for first in range(0, len(days), 20):
        times = ((user, day, hour) for day in days[first : first + 20] for user in range(members) for hour in (8, 17))
        rows = "".join(f"{user},{day}T{hour:02}:{dice.randrange(60):02}:00Z\n" for user, day, hour in times)
        daybit.send("POST", f"{office}/import", f"user,time\n{rows}".encode())


def restart(daybit: Daybit) -> Timed[object]:
    daybit.stop()
    return timed(daybit.start).map(lambda _: daybit.classic_count("signInWeek"))


def await_totals(daybit: Daybit) -> None:
    """The daily job counts them after a start or an upload, on threads that are idle otherwise."""
    assert daybit.process
    stat, used = Path(f"/proc/{daybit.process.pid}/stat"), -100
    while (now := sum(map(int, stat.read_text().split()[13:15]))) > used + IDLE_TICKS:
        used = now
        time.sleep(IDLE_SECONDS)


def at_size(run: Run, limit_mib: int) -> Iterator[Line]:
    population, days = Population(10 * limit_mib * MIB * 8 // DAYS), days_until(YESTERDAY, DAYS)
    size, old_days = f"{amount(round(population.users, -5))} users × {DAYS:,} days", days[100:130]
    cold, month = Limited(run, limit_mib), Limited(run, 1 << 20)
    peaks: list[int] = []
    population.load(days, cold.put_day, lambda _day, _bitmap: peaks.append(cold.own_bytes()))
    import_punches(cold, MEMBERS_PER_MIB * limit_mib, days)
    population.load(days[-35:], month.put_day)
    for daybit in (cold, month):
        daybit.settle()
    await_totals(cold)
    limit = Figure("the limit", [limit_mib])
    peak = Figure("daybit", [max(*peaks, cold.own_bytes()) / MIB])
    yield Line(f"own memory, {size}", "MiB", peak, limit, at_most=1.25 * limit_mib)

    def beside_a_month(name: str, load: Callable[[Daybit], Load]) -> Line:
        loads = {"daybit": load(cold), "one month": load(month)}
        ours, theirs = run.compare({key: partial(one.rate, 0.7) for key, one in loads.items()}, rounds=3)
        return Line(f"{name}, {size}", RATE, ours, theirs, HALF_AS_DEAR_AGAIN)

    users = population.users
    yield beside_a_month("a summary", lambda one: Load([one], f"{SIGN}/users/{{user}}", users))
    yield beside_a_month("`stats`", lambda one: Load([one], f"{SIGN}/stats", users))
    ours, theirs = run.race({"daybit": partial(restart, cold), "one month": partial(restart, month)}, rounds=3)
    yield Line(f"restart, {size}", "ms", ours, theirs, at_least=0.5)

    population.load(old_days, month.put_day)
    month.settle()
    await_totals(cold)
    for name, some, target in (("the last 35 days", days[-35:], 0.9), ("30 old days", old_days, 0.5)):
        query = f"{span(some)}&at_least={len(some) * 3 // 4}"
        ours, theirs = run.race(
            {"daybit": partial(cold.count_users, query), "in memory": partial(month.count_users, query)}, rounds=9
        )
        yield Line(f"a count over {name}, {size}", "ms", ours, theirs, target)
    yield beside_a_month("sign-ins", lambda one: SignIns([one], JSON_SIGN_IN, users, one.signed_today, "POST"))
    cold.drop_cached_pages()
    everything = f"from={days[0]}&to={YESTERDAY - timedelta(40)}&at_least=900"
    yield stall_line(f"a count over days on disk, {size}", cold, partial(cold.count_users, everything))

    restart(cold)
    cold.settle()
    await_totals(cold)
    before = cold.written_bytes()
    cold.call("DELETE", f"/v1/users/{users - 1}")
    time.sleep(8)
    written = Figure("daybit", [(cold.written_bytes() - before) / 1e6])
    yield Line(f"written by one erasure, {size}", "MB", written, at_most=2)


def measure(run: Run) -> Iterator[Line]:
    for limit_mib in (48, 480)[: run.size(2, 1)]:
        with run.part() as part:
            yield from at_size(part, limit_mib)
