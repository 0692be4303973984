"""What an app's own login and a webhook cost sign-ins."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from ..app_server import AppServer
from ..data import TODAY
from ..daybit import SIGN, Daybit, noon
from ..load import Load, SignIns
from ..run import Run, check_equal, wait_until
from ..server import HOST
from ..table import RATE, Figure, Line, amount
from ..tools import BenchError
from .streaks import JSON_SIGN_IN

KEY = "key-of-the-benchmark"
ISSUER, AUDIENCE, KEY_ID = "https://login.example", "benchmark", "first"
YEAR_2100 = 4_102_444_800
LAPS = [f"lap-{lap}" for lap in range(50)]
"""There are too few tokens for a round of first sign-ins, so their users go through these activities in turn."""
FEED_USERS = 10_000_000
CATCH_UP_MS = 250
"""A webhook that keeps up has the rest within two of its rounds, which start 100 ms apart."""


class OpenDaybit(Daybit):
    """It may call the app's server, which is on loopback."""

    def command(self) -> list[str | Path]:
        return [*super().command(), "--allow-private-urls"]


def check_only_200(daybit: Daybit) -> None:
    """wrk counts only the statuses from 400 on, and would be slowed by a script that looks at each reply."""
    counters = [line for line in daybit.send("GET", "/metrics").decode().splitlines() if line.startswith("daybit_req")]
    statuses = {line.split('status="')[1][:3] for line in counters if "/sign-in" in line and 'status="' in line}
    check_equal("the statuses of sign-ins", statuses, {"200"})


def issue_tokens(run: Run, daybit: Daybit, users: int) -> list[str]:
    """Gives a token for each user, of an issuer that daybit then trusts."""
    key = rsa.generate_private_key(public_exponent=65_537, key_size=2048)
    published = jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": KEY_ID, "alg": "RS256"}
    app = AppServer(run, json.dumps({"keys": [published]}).encode())
    issuer = {"issuer": ISSUER, "audience": AUDIENCE, "jwks_url": app.url, "activities": ["sign", *LAPS]}
    check_equal("the issuer's error", daybit.call("PUT", "/v1/token-issuers/login", **issuer)["last_error"], None)
    claims = {"iss": ISSUER, "aud": AUDIENCE, "exp": YEAR_2100}
    return [jwt.encode(claims | {"sub": str(user)}, key, "RS256", {"kid": KEY_ID}) for user in range(users)]


def show_each_once(daybit: Daybit, tokens: list[str]) -> None:
    with closing(HTTPConnection(HOST, daybit.port, timeout=300)) as connection:
        for user, token in enumerate(tokens):
            connection.request("POST", JSON_SIGN_IN.format(user=user), headers={"Authorization": f"Bearer {token}"})
            reply = connection.getresponse()
            reply.read()
            check_equal("the status of a token's first use", reply.status, 200)


def with_tokens(run: Run) -> Iterator[Line]:
    # Each user has 600 requests a minute, and daybit remembers 100,000 tokens.
    daybit, users, seconds = OpenDaybit(run, admin_key=KEY), run.size(20_000, 4_000), run.size(1500, 400) / 1000
    for lap in LAPS:
        daybit.call("PUT", f"/v1/activities/{lap}")
    tokens = issue_tokens(run, daybit, users)
    show_each_once(daybit, tokens)
    key = daybit.call("POST", "/v1/keys", name="app", role="write", activities=["sign", *LAPS])["secret"]
    files = {"token": run.folder() / "tokens", "stored key": run.folder() / "keys"}
    files["token"].write_text("\n".join(tokens))
    files["stored key"].write_text("\n".join([key] * users))
    days = (TODAY + timedelta(later) for later in count(1))

    def repeated(file: Path) -> float:
        load = Load([daybit], JSON_SIGN_IN, users, "POST")
        load.bodies = [f"keys:{file}"]
        return load.rate(seconds)

    def first(file: Path) -> float:
        """Each round has a new day, and meets the same users in the same order."""
        day = next(days)
        daybit.call("PUT", "/v1/test-clock", now=noon(day))

        def signed() -> int:
            replies = (daybit.call("GET", f"/v1/activities/{lap}/days?from={day}&to={day}") for lap in LAPS)
            return sum(reply["days"][0]["count"] for reply in replies)

        load = SignIns([daybit], "/v1/activities/lap-{lap}/users/{user}/sign-in", users, signed, "POST")
        load.bodies = [f"keys:{file}"]
        return load.rate(seconds)

    for kind, rate in {"repeated": repeated, "first": first}.items():
        token, stored = run.compare({name: partial(rate, file) for name, file in files.items()}, rounds=6)
        check_only_200(daybit)
        name = f"{kind} sign-ins of {amount(users)} users, each with an RS256 token that has been seen before"
        yield Line(name, RATE, token, stored, at_least=0.8)


def with_webhook(run: Run) -> Iterator[Line]:
    hooked, plain, app, seconds = OpenDaybit(run), OpenDaybit(run), AppServer(run), run.size(2, 1)
    for daybit in (hooked, plain):
        daybit.call("PUT", SIGN, feed_days=7)
    hooked.call("POST", f"{SIGN}/webhooks", url=app.url)
    behind: list[float] = []
    catch_up_ms: list[float] = []
    # `SignIns` would pause after a round, in which the webhook would catch up unseen.
    load = Load([hooked], JSON_SIGN_IN, FEED_USERS, "POST")

    def rate_until_delivered() -> float:
        before = app.signed
        result = load.run(seconds)
        ended, received = time.monotonic(), app.signed
        signed = hooked.signed_today()
        if signed - before < result.replies:
            raise BenchError(f"{result.replies} replies signed in {signed - before} users")
        wait_until("the webhook to catch up", lambda: app.signed >= signed)
        behind.append(signed - received)
        catch_up_ms.append(max(0, app.signed_at - ended) * 1000)
        # Requests that were under way when wrk stopped belong to this round.
        time.sleep(0.1)
        wait_until("the last entries", lambda: app.signed >= hooked.signed_today())
        check_equal("entries that the webhook got", app.signed, hooked.signed_today())
        return result.rate

    unhooked = SignIns([plain], JSON_SIGN_IN, FEED_USERS, plain.signed_today, "POST")
    rates: dict[str, Callable[[], float]] = {
        "webhook": rate_until_delivered,
        "feed alone": partial(unhooked.rate, seconds),
    }
    with_hook, without = run.compare(rates, rounds=6)
    for daybit in (hooked, plain):
        check_only_200(daybit)
    yield Line("sign-ins with a webhook on loopback, which gets every entry", RATE, with_hook, without, at_least=0.9)
    name = f"the webhook after {seconds} s of sign-ins at full speed"
    yield Line(f"{name}: how far behind it is", "entries", Figure("daybit", behind))
    yield Line(f"{name}: time to catch up", "ms", Figure("daybit", catch_up_ms), at_most=CATCH_UP_MS)


def measure(run: Run) -> Iterator[Line]:
    for case in (with_tokens, with_webhook):
        with run.part() as part:
            yield from case(part)
