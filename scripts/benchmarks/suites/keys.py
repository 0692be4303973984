"""What a stored key, which is looked up and restricted, costs a sign-in beyond a key from the flags."""

import json
import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

from ..daybit import Daybit
from ..load import SignIns
from ..run import Run, check_equal
from ..server import HOST
from ..table import RATE, Line
from .streaks import JSON_SIGN_IN

USERS = 10_000_000
MAKERS = 8
"""The connections on which keys are made."""


def make_keys(daybit: Daybit, numbers: range) -> list[str]:
    """Returns their secrets. One connection serves all, since one for each would use up the ports."""
    made = []
    with closing(HTTPConnection(HOST, daybit.port, timeout=300)) as connection:
        for number in numbers:
            key = {"name": f"app {number}", "role": "write", "activities": ["sign"]}
            connection.request("POST", "/v1/keys", json.dumps(key).encode(), daybit.headers)
            reply = connection.getresponse()
            check_equal("the status of a new key", reply.status, 200)
            made.append(json.load(reply)["secret"])
    return made


def measure(run: Run) -> Iterator[Line]:
    count, flags_key = run.size(100_000, 1_000), secrets.token_hex(16)
    daybit = Daybit(run, admin_key=flags_key)
    with ThreadPoolExecutor(MAKERS) as pool:
        shares = pool.map(partial(make_keys, daybit), [range(first, count, MAKERS) for first in range(MAKERS)])
        stored = [secret for share in shares for secret in share]
    check_equal("different secrets", len(set(stored)), count)
    daybit.settle()

    # One load serves both keys, so that neither meets a user whom the other has signed in.
    load = SignIns([daybit], JSON_SIGN_IN, USERS, daybit.signed_today, "POST")

    def rate(key: str) -> float:
        load.key = key
        return load.rate(run.size(2, 1))

    contestants = {"stored key": lambda: rate(secrets.choice(stored)), "flag's key": lambda: rate(flags_key)}
    with_stored, with_flags = run.compare(contestants, rounds=7)
    name = f"sign-ins with a stored key, among {count:,} keys, beside a flag's key"
    yield Line(name, RATE, with_stored, with_flags, at_least=0.9)
