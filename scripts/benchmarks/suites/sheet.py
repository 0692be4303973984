"""The attendance sheet as CSV: its time follows its size, and it streams."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ..data import TODAY, Population, days_until
from ..daybit import SIGN, Daybit
from ..run import Run, check_equal
from ..table import PROPORTIONAL, Figure, Line, amount

FIRST_LINES = 100


@dataclass(frozen=True)
class Download:
    first_lines_ms: float
    whole_ms: float


def measure(run: Run) -> Iterator[Line]:
    large = run.size(100_000, 10_000)
    sizes = {f"{amount(members)} members": members for members in (large, large // 10)}
    contestants = {name: partial(download, office(run, members), members) for name, members in sizes.items()}
    results = run.alternate(contestants, rounds=5)

    whole = [Figure(name, [each.whole_ms for each in rounds]) for name, rounds in results.items()]
    per_member = [figure.times(1000 / sizes[figure.name]) for figure in whole]
    name = f"sheet of {whole[0].name} as CSV"
    yield Line(f"{name}, per member", "µs", per_member[0], per_member[1], at_least=PROPORTIONAL)
    first_lines = Figure("daybit", [each.first_lines_ms for each in results[whole[0].name]])
    yield Line(f"{name}, first {FIRST_LINES} lines", "ms", first_lines, Figure("all", whole[0].samples), at_least=2)


def office(run: Run, members: int) -> Daybit:
    daybit = Daybit(run)
    daybit.call("PUT", SIGN, workdays=["mon", "tue", "wed", "thu", "fri"])
    roster = [{"user": str(user), "name": f"Employee {user}"} for user in range(members)]
    daybit.call("POST", f"{SIGN}/members", members=roster)
    Population(members).load(days_until(TODAY, TODAY.day), daybit.put_day)
    return daybit


def download(daybit: Daybit, members: int) -> Download:
    started = time.perf_counter()
    with daybit.open("GET", f"{SIGN}/sheet.csv?month={TODAY:%Y-%m}") as reply:
        head = b"".join(reply.readline() for _ in range(FIRST_LINES))
        begun = time.perf_counter()
        rest = reply.read()
    ended = time.perf_counter()
    check_equal("members in the sheet", (head + rest).count(b"Employee "), members)
    return Download((begun - started) * 1000, (ended - started) * 1000)
