"""Redis, and webdis, which puts it behind HTTP."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from . import tools
from .run import Run
from .server import HOST, Server


def key(day: date) -> str:
    return f"sign:{day:%Y%m%d}"


class Redis(Server):
    def __init__(self, run: Run, durable: bool = False) -> None:
        self.durable = durable
        super().__init__(run)

    def prepare(self) -> None:
        self.client: Any = redis.Redis(HOST, self.port, socket_timeout=300, retry=Retry(NoBackoff(), 0))

    def command(self) -> list[str | Path]:
        # With no rewrite, Redis never forks in the middle of a round.
        journal = ["--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"]
        where = ["--bind", HOST, "--port", str(self.port)]
        return [tools.redis_server(), *where, "--save", "", *(journal if self.durable else [])]

    def is_ready(self) -> bool:
        try:
            return bool(self.client.ping())
        except redis.ConnectionError:
            return False

    def put_day(self, day: date, bitmap: bytes) -> None:
        self.client.set(key(day), bitmap)

    def count(self, day: date) -> int:
        return int(self.client.bitcount(key(day)))

    def combine(self, operator: str, days: Sequence[date]) -> int:
        """BITOP, then BITCOUNT."""
        self.client.bitop(operator, "result", *map(key, days))
        return int(self.client.bitcount("result"))

    def retained(self, first: date, later: date) -> int:
        return self.count(first) if first == later else self.combine("AND", [first, later])


def retention_cells(days: Sequence[date]) -> list[tuple[date, date]]:
    """Each day's cohort on that day and on each later one, row by row."""
    return [(first, later) for place, first in enumerate(days) for later in days[place:]]


class Webdis(Server):
    def __init__(self, run: Run, behind: Redis) -> None:
        self.redis = behind
        super().__init__(run)

    def prepare(self) -> None:
        settings = {
            "redis_host": HOST,
            "redis_port": self.redis.port,
            "http_host": HOST,
            "http_port": self.port,
            "threads": tools.CORES,
            "daemonize": False,
            "verbosity": 0,
            "logfile": str(self.folder / "log"),
        }
        (self.folder / "webdis.json").write_text(json.dumps(settings))

    def command(self) -> list[str | Path]:
        return [tools.debian("webdis"), self.folder / "webdis.json"]
