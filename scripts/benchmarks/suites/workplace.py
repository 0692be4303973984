"""A plant on rotating shifts that keeps punch times, beside a plain activity with the same members and days."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

import numpy as np

from ..data import SEED, TODAY, YESTERDAY, days_until
from ..daybit import SIGN, Daybit
from ..load import CONNECTIONS, Load
from ..run import Run, check_equal
from ..table import RATE, Figure, Line, amount
from ..tools import BenchError
from .sheet import download
from .streaks import JSON_SIGN_IN

START_HOURS = {"early": 6, "late": 14, "night": 22}
SHIFT_HOURS = 8
CYCLE = ["early", "early", "late", "late", "night", "night", None, None]
"""Members are spread over all its phases, so three in four work on any day."""
FIRST_DAY = TODAY.replace(day=1)
SETTINGS = {
    "keep_times": True,
    "leave_kinds": ["sick", "annual"],
    "shifts": [
        {"name": name, "starts": f"{hour:02}:00", "ends": f"{(hour + SHIFT_HOURS) % 24:02}:00", "grace_minutes": 5}
        for name, hour in START_HOURS.items()
    ],
}
GROUPS = 50
ROWS_PER_REQUEST = 10_000
SPREAD_SECONDS = 900
"""People punch up to this long before or after the hour, so some are late and some leave early."""
TWICE_AS_LONG, THREE_TIMES_AS_LONG = 0.5, 0.333


def enrol(shifts: Daybit, plain: Daybit, members: int) -> None:
    def on_shifts(user: int) -> dict[str, object]:
        schedule = {"from": str(FIRST_DAY - timedelta(user % len(CYCLE))), "cycle": CYCLE}
        return {"group": f"Line {user % GROUPS}", "schedules": [schedule]}

    shifts.call("PUT", SIGN, **SETTINGS)
    for first in range(0, members, ROWS_PER_REQUEST):
        users = range(first, min(first + ROWS_PER_REQUEST, members))
        roster = {user: {"user": str(user), "name": f"Employee {user}"} for user in users}
        plain.call("POST", f"{SIGN}/members", members=list(roster.values()))
        shifts.call("POST", f"{SIGN}/members", members=[roster[user] | on_shifts(user) for user in users])


def shift_starts(members: int, day: date) -> dict[int, int]:
    """The hour at which each member who works on that day is due."""
    shifts = (CYCLE[((day - FIRST_DAY).days + user) % len(CYCLE)] for user in range(members))
    return {user: START_HOURS[shift] for user, shift in enumerate(shifts) if shift}


def upload(daybit: Daybit, day: date, hours: dict[int, int]) -> int:
    """A punch by each user, at about their hour. Returns the number of days that it signed."""
    spread = np.random.default_rng([SEED, day.toordinal(), sum(hours.values())])
    seconds = np.array(list(hours.values())) * 3600 + spread.integers(-SPREAD_SECONDS, SPREAD_SECONDS, len(hours))
    times = np.datetime_as_string(np.datetime64(day, "s") + seconds)
    rows = [{"user": str(user), "at": f"{time}Z"} for user, time in zip(hours, times, strict=True)]
    batches = (rows[first : first + ROWS_PER_REQUEST] for first in range(0, len(rows), ROWS_PER_REQUEST))
    return sum(int(daybit.call("POST", f"{SIGN}/sign-ins", sign_ins=batch)["added"]) for batch in batches)


def count(daybit: Daybit, mark: str) -> int:
    return int(daybit.ask(f"{SIGN}/users?from=today&mark={mark}&limit=0").answer["count"])


def fill_month(shifts: Daybit, plain: Daybit, members: int, days: list[date]) -> Line:
    def allocated() -> list[float]:
        # The allocator's count, since the pages that uploads passed through would outweigh so small a figure.
        for daybit in (shifts, plain):
            daybit.settle()
        return [daybit.metric("daybit_memory_bytes") for daybit in (shifts, plain)]

    before, worked = allocated(), 0
    for day in days:
        starts = shift_starts(members, day)
        for daybit in (shifts, plain):
            check_equal(f"days signed on {day}", upload(daybit, day, starts), len(starts))
        ends = {user: hour + SHIFT_HOURS for user, hour in starts.items()}
        check_equal(f"days signed by the last punches of {day}", upload(shifts, day, ends), 0)
        worked += len(starts)
    with_times, without = ((now - then) / worked for now, then in zip(allocated(), before, strict=True))
    name = f"allocated memory per member and day worked, with two punches, {amount(members)} members on shifts"
    return Line(name, "B", Figure("daybit", [with_times]), Figure("plain", [without]), at_most=10)


def reports(run: Run, shifts: Daybit, plain: Daybit, members: int) -> Iterator[Line]:
    def sheet_ms(daybit: Daybit) -> float:
        return download(daybit, members).whole_ms

    def pending_ms(daybit: Daybit, expected: int) -> float:
        found = daybit.ask(f"{SIGN}/users?from=today&mark=pending")
        check_equal("members who have yet to come", found.answer["count"], expected)
        return found.seconds * 1000

    due = shift_starts(members, TODAY)
    came = {user: hour for user, hour in due.items() if hour == START_HOURS["early"]}
    for daybit in (shifts, plain):
        upload(daybit, TODAY, came)
        daybit.settle()
    who = f"{amount(members)} members on shifts"

    ours, theirs = run.compare({"shifts": partial(sheet_ms, shifts), "plain": partial(sheet_ms, plain)}, rounds=5)
    yield Line(f"the month's sheet as CSV, {who}", "ms", ours, theirs, TWICE_AS_LONG)
    pending = {
        "shifts": partial(pending_ms, shifts, len(due) - len(came)),
        "plain": partial(pending_ms, plain, members - len(came)),
    }
    ours, theirs = run.compare(pending, rounds=25)
    yield Line(f"who has yet to come, {who}", "ms", ours, theirs, THREE_TIMES_AS_LONG)


class Punches:
    """Rounds of live punches. Each takes a day of its own, and ends before it runs out of members."""

    def __init__(self, daybit: Daybit, members: int) -> None:
        self.daybit, self.members = daybit, members
        self.day, self.seconds = TODAY, 1.0

    def rate(self, are_last: bool) -> float:
        while True:
            self.start_day(are_last)
            load = Load([self.daybit], JSON_SIGN_IN, self.members, "POST")
            result = load.run(self.seconds)
            if load.next_turn <= self.members:
                break
            # It went on to users who are not members, and so have no shift.
            self.seconds /= 2
        recorded = self.members - count(self.daybit, "single_punch") if are_last else count(self.daybit, "signed")
        # Each connection may have had a request under way when wrk stopped.
        if not result.replies <= recorded <= result.replies + 2 * CONNECTIONS:
            raise BenchError(f"{result.replies} replies recorded {recorded} punches")
        return result.rate

    def start_day(self, with_first_punches: bool) -> None:
        self.day += timedelta(1)
        # At this change of shifts, every member's punch belongs to this day.
        self.daybit.call("PUT", "/v1/test-clock", now=f"{self.day}T{START_HOURS['late']}:00:00Z")
        if with_first_punches:
            upload(self.daybit, self.day, dict.fromkeys(range(self.members), START_HOURS["late"] - 1))
        self.daybit.settle()


def punches(run: Run, shifts: Daybit, plain: Daybit, members: int) -> Iterator[Line]:
    on_shifts, without = Punches(shifts, members), Punches(plain, members)
    rates = {
        "first": partial(on_shifts.rate, are_last=False),
        "last": partial(on_shifts.rate, are_last=True),
        "plain sign-ins": partial(without.rate, are_last=False),
    }
    *ours, theirs = run.compare(rates, rounds=5)
    for figure in ours:
        yield Line(f"{figure.name} punches, {amount(members)} members on shifts", RATE, figure, theirs, at_least=0.7)


def measure(run: Run) -> Iterator[Line]:
    members = run.size(100_000, 5_000)
    shifts, plain = Daybit(run), Daybit(run)
    enrol(shifts, plain, members)
    yield fill_month(shifts, plain, members, days_until(YESTERDAY, run.size(YESTERDAY.day, 8)))
    yield from reports(run, shifts, plain, members)
    yield from punches(run, shifts, plain, members)
