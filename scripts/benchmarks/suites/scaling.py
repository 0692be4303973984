"""Cost grows no faster than the work: each size's cost per unit, beside the next smaller size's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import pairwise

import numpy as np

from ..data import YESTERDAY, Population, days_until, ones, span
from ..daybit import SIGN, Daybit
from ..load import SignIns
from ..run import Run, check_equal
from ..table import PROPORTIONAL, RATE, Line, amount
from .streaks import JSON_SIGN_IN


@dataclass
class History:
    """A daybit that holds one size of history."""

    run: Run
    users: int
    days: Sequence[date]

    def __post_init__(self) -> None:
        self.daybit = Daybit(self.run)
        population = Population(self.users)
        anyone = np.zeros(population.bytes_a_day, np.uint8)
        population.load(
            self.days, self.daybit.put_day, lambda _, bits: np.bitwise_or(anyone, np.frombuffer(bits, np.uint8), anyone)
        )
        self.ever_signed = ones(anyone.tobytes())
        self.daybit.settle()
        self.sign_ins = SignIns([self.daybit], JSON_SIGN_IN, self.users, self.daybit.signed_today, "POST")

    def report_picoseconds(self) -> float:
        """The time for each user and day of a report that has to read every bit."""
        reply = self.daybit.ask(f"{SIGN}/frequency?{span(self.days)}")
        counted = sum(row["users"] for row in reply.answer["users_by_days"] if row["days"])
        check_equal("users in the frequency report", counted, self.ever_signed)
        return reply.seconds * 1e12 / self.users / len(self.days)


def measure(run: Run) -> Iterator[Line]:
    fewest = run.size(1_000_000, 40_000)
    with run.part() as part:
        month = days_until(YESTERDAY, 30)
        sizes = (fewest, 10 * fewest, 100 * fewest)
        yield from compare(part, {f"{amount(users)} users": History(part, users, month) for users in sizes})
    with run.part() as part:
        lengths = (30, run.size(365, 60), run.size(3650, 120))
        yield from compare(part, {f"{n:,} days": History(part, fewest, days_until(YESTERDAY, n)) for n in lengths})


def compare(run: Run, histories: dict[str, History]) -> Iterator[Line]:
    reports = run.compare({name: each.report_picoseconds for name, each in histories.items()}, rounds=9)
    for smaller, larger in pairwise(reports):
        yield Line(f"frequency report per user and day, {larger.name}", "ps", larger, smaller, at_least=PROPORTIONAL)
    seconds = run.size(1000, 300) / 1000
    rates = run.compare({name: partial(each.sign_ins.rate, seconds) for name, each in histories.items()}, rounds=3)
    for larger in rates[1:]:
        yield Line(f"JSON sign-ins, {larger.name}", RATE, larger, rates[0], at_least=PROPORTIONAL)
