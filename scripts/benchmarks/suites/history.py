"""A sign-in with streak and total rewards costs the same on the first day as after any history."""

from collections.abc import Callable, Iterator
from functools import partial

from ..data import YESTERDAY, days_until
from ..daybit import SIGN, Daybit
from ..load import SignIns
from ..run import Run
from ..table import RATE, Line
from .streaks import JSON_SIGN_IN

REWARDS = [{"name": when, "when": when, "reaches": 7, "every": 7} for when in ("streak", "total_days")]
AT_MOST_HALF_AS_DEAR_AGAIN = 0.667


def measure(run: Run) -> Iterator[Line]:
    users, years = run.size(1_000_000, 80_000), run.size(10, 1)

    def every_day(daybit: Daybit) -> None:
        for day in days_until(YESTERDAY, 365 * years):
            daybit.put_day(day, b"\xff" * (users // 8))

    def stray_row(daybit: Daybit) -> None:
        members = "".join(f"{user},{YESTERDAY}\n" for user in range(users))
        daybit.send("POST", f"{SIGN}/roster/import", f"user,joined\n{members}".encode())
        daybit.call("POST", f"{SIGN}/sign-ins", sign_ins=[{"user": 1, "day": "1970-01-02"}])

    def sign_ins_after(history: Callable[[Daybit], None]) -> Callable[[], float]:
        daybit = Daybit(run)
        daybit.call("PUT", SIGN, rewards=REWARDS)
        history(daybit)
        daybit.settle()
        load = SignIns([daybit], JSON_SIGN_IN, users, daybit.signed_today, "POST")
        return partial(load.rate, run.size(1000, 300) / 1000)

    histories: dict[str, Callable[[Daybit], None]] = {
        "first day": lambda _: None,
        f"after {years} years without a gap": every_day,
        "of members, with one row from 1970": stray_row,
    }
    first_day, *later = run.compare({name: sign_ins_after(history) for name, history in histories.items()}, rounds=3)
    for figure in later:
        yield Line(f"sign-ins with rewards, {figure.name}", RATE, figure, first_day, AT_MOST_HALF_AS_DEAR_AGAIN)
