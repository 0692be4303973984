"""What the JSON sign-in, which works out a streak, costs beyond the classic one."""

from collections.abc import Iterator
from itertools import takewhile

from ..data import YESTERDAY, Population, days_until
from ..daybit import CLASSIC_SIGN_IN, SIGN, Daybit
from ..load import classic_sign_ins
from ..run import Run, check_equal
from ..table import RATE, Line, amount

JSON_SIGN_IN = f"{SIGN}/users/{{user}}/sign-in"


def measure(run: Run) -> Iterator[Line]:
    users, days = run.size(10_000_000, 1_000_000), days_until(YESTERDAY, run.size(365, 30))
    daybit = Daybit(run)
    first_bytes: list[int] = []
    Population(users).load(days, daybit.put_day, lambda _, bitmap: first_bytes.append(bitmap[0]))
    daybit.settle()

    # One load serves both routes, so that neither meets a user whom the other has signed in.
    load = classic_sign_ins([daybit], users)

    def rate(method: str, path: str) -> float:
        load.method, load.path = method, path
        return load.rate(run.size(2, 1))

    contestants = {"JSON": lambda: rate("POST", JSON_SIGN_IN), "classic": lambda: rate("GET", CLASSIC_SIGN_IN)}
    with_streak, classic = run.compare(contestants, rounds=5)

    for user in range(8):
        signed_days = (byte >> (7 - user) & 1 for byte in reversed(first_bytes))
        streak = daybit.call("POST", JSON_SIGN_IN.format(user=user))["streak"]
        check_equal(f"user {user}'s streak", streak, 1 + sum(takewhile(bool, signed_days)))
    name = f"JSON sign-in with its streak, {amount(users)} users × {len(days)} days"
    yield Line(name, RATE, with_streak, classic, at_least=0.7)
