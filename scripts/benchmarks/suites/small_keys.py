"""A key for each item, as for likes: its memory beside Redis's, the time to shut down, and what expiry gives back."""

import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from ..data import TODAY
from ..daybit import noon
from ..peers import Redis
from ..run import Run, check_equal, timed, wait_until
from ..table import Figure, Line, amount
from .redis_port import DaybitWithPort

KEYS_PER_PIPELINE = 5_000


def make_keys(client: Any, count: int) -> None:
    for first in range(0, count, KEYS_PER_PIPELINE):
        pipeline = client.pipeline(transaction=False)
        for item in range(first, first + KEYS_PER_PIPELINE):
            pipeline.setbit(f"likes:{item}", 7, 1).expire(f"likes:{item}", 3_600)
        pipeline.execute()
    check_equal("keys", client.dbsize(), count)


def at_size(run: Run, count: int) -> Iterator[Line]:
    daybit, redis, keys = DaybitWithPort(run, "sign:{yyyyMMdd}"), Redis(run), f"{amount(count)} keys"
    empty = daybit.metric("daybit_memory_bytes"), redis.client.info()["used_memory"]
    make_keys(daybit.client, count)
    make_keys(redis.client, count)
    ours = Figure("daybit", [(daybit.metric("daybit_memory_bytes") - empty[0]) / count])
    theirs = Figure("Redis", [(redis.client.info()["used_memory"] - empty[1]) / count])
    yield Line(f"memory for a key with an expiry, {keys}", "B", ours, theirs, at_most=100)
    yield Line(f"shutdown with {keys}", "s", Figure("daybit", [timed(daybit.stop).seconds]), at_most=5)

    daybit.start()
    started, full = time.monotonic(), daybit.metric("daybit_memory_bytes")
    daybit.call("PUT", "/v1/test-clock", now=noon(TODAY + timedelta(1)))
    half = (empty[0] + full) / 2
    wait_until("the memory", lambda: daybit.metric("daybit_memory_bytes") < half, pause_seconds=0.1)
    seconds = Figure("daybit", [time.monotonic() - started])
    yield Line(f"half of the memory is back after {keys} expire", "s", seconds)


def measure(run: Run) -> Iterator[Line]:
    for count in (120_000, 1_200_000)[: run.size(2, 1)]:
        with run.part() as part:
            yield from at_size(part, count)
