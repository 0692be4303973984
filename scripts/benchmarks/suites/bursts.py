"""Sign-ins beside a burst of writes that each take a commit of their own, and live sign-ins in large requests."""

import json
from collections.abc import Iterator
from functools import partial

from ..data import TODAY, YESTERDAY
from ..daybit import SIGN, Daybit
from ..load import CONNECTIONS, Load, SignIns
from ..peers import Redis
from ..run import Run
from ..table import RATE, Figure, Line, amount
from .redis_port import RANDOM_MONTH_KEY, TODAY_OFFSET, Benchmark
from .streaks import JSON_SIGN_IN

USERS = 10_000_000
OTHER = "/v1/activities/other"
LIVE_ROWS, LIVE_CONNECTIONS = 1_000, 4
BURSTS = {
    "more sign-ins": ("POST", f"{OTHER}/users/{{user}}/sign-in", []),
    "make-ups": ("POST", f"{OTHER}/users/{{user}}/make-up", [json.dumps({"day": str(YESTERDAY)})]),
    "corrections": ("PUT", f"{OTHER}/users/{{user}}/days/{TODAY.replace(day=1)}", ["{}"]),
    "terminals' punches": ("POST", "/iclock/cdata?SN=DOOR&table=ATTLOG", [f"{{user}}\t{TODAY} 08:45:00\t0\t1\n"]),
}


def measure(run: Run) -> Iterator[Line]:
    for measure_part in (beside_bursts, live):
        with run.part() as part:
            yield from measure_part(part)


def beside_bursts(run: Run) -> Iterator[Line]:
    daybit = Daybit(run)
    daybit.call("PUT", OTHER, make_up={"window_days": 7, "per_month": 3})
    daybit.call("PUT", "/v1/terminals/DOOR", activity="other", allow_from=["127.0.0.1"])
    sign_ins, burst = SignIns([daybit], JSON_SIGN_IN, USERS, daybit.signed_today, "POST"), Load([daybit], "", USERS)
    sign_ins.connections = burst.connections = CONNECTIONS // 2
    own_rates: dict[str, list[float]] = {name: [] for name in BURSTS}

    def rate_beside(name: str) -> float:
        burst.method, burst.path, burst.bodies = BURSTS[name]
        return sign_ins.during(lambda: own_rates[name].append(burst.rate(run.size(2, 1)))).rate

    plain, *others = run.compare({name: partial(rate_beside, name) for name in BURSTS}, rounds=3)
    for beside in others:
        yield Line(f"sign-ins beside a burst of {beside.name}", RATE, beside, plain, at_least=0.6)
        yield Line(f"those {beside.name}", RATE, Figure("daybit", own_rates[beside.name]))


def live(run: Run) -> Iterator[Line]:
    daybit, redis = Daybit(run), Benchmark(Redis(run, durable=True).port)
    load = SignIns([daybit], f"{SIGN}/sign-ins/live", USERS, daybit.signed_today, "POST")
    load.bodies = [json.dumps({"sign_ins": [{"user": "{user}"}] * LIVE_ROWS})]
    load.users_per_request, load.connections = LIVE_ROWS, LIVE_CONNECTIONS
    setbit = ["SETBIT", RANDOM_MONTH_KEY, TODAY_OFFSET, "1"]
    rates = {
        "daybit": lambda: LIVE_ROWS * load.rate(run.size(2, 1)),
        "Redis": lambda: redis.rate(setbit, run.size(800_000, 8_000), LIVE_CONNECTIONS, LIVE_ROWS),
    }
    ours, theirs = run.compare(rates, rounds=5)
    yield Line(f"live sign-ins in requests of {amount(LIVE_ROWS)}", RATE, ours, theirs, at_least=1)
