"""The daybit under test, and a client for it."""

import copy
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any, BinaryIO

from . import tools
from .data import TODAY
from .run import Run, Timed, timed, wait_until
from .server import HOST, Server
from .tools import BenchError

SIGN = "/v1/activities/sign"
CLASSIC_SIGN_IN = "/redis/bit/sign/{user}"
CHECKPOINT_JOURNAL_BYTES = 16 << 20
"""A longer journal starts a checkpoint."""
IDLE_WRITTEN_BYTES = 4096
"""An idle daybit writes less than this in a second, to wake its own threads."""


def noon(day: date) -> str:
    return f"{day}T12:00:00Z"


class Daybit(Server):
    def __init__(
        self, run: Run, database: str = "daybit.db", admin_key: str | None = None, numeric_ids: str | None = None
    ) -> None:
        self.database, self.admin_key = database, admin_key
        self.flags = ["--numeric-ids", numeric_ids] if numeric_ids else []
        self.headers = {"Authorization": f"Bearer {admin_key}"} if admin_key else {}
        super().__init__(run)

    def command(self) -> list[str | Path]:
        where = ["--listen", f"{HOST}:{self.port}", "--database", self.database]
        return [tools.daybit(), "serve", *where, "--time-zone", "UTC", "--test-clock", noon(TODAY), *self.flags]

    def environment(self) -> dict[str, str]:
        # The caller's own settings, such as keys, are not this server's.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DAYBIT_")}
        return inherited | ({"DAYBIT_ADMIN_KEY": self.admin_key} if self.admin_key else {})

    def within(self, workspace: str) -> "Daybit":
        """A client for that workspace of the same process."""
        client = copy.copy(self)
        client.headers = {**self.headers, "Daybit-Workspace": workspace}
        return client

    def is_ready(self) -> bool:
        try:
            self.send("GET", "/readyz")
        except (OSError, BenchError):
            return False
        return True

    @contextmanager
    def open(self, method: str, path: str, body: bytes | BinaryIO | None = None) -> Iterator[HTTPResponse]:
        with closing(HTTPConnection(HOST, self.port, timeout=300, blocksize=1 << 20)) as connection:
            connection.request(method, path, body, self.headers)
            reply = connection.getresponse()
            if reply.status != 200:
                raise BenchError(f"{method} {path} answered {reply.status}: {reply.read().decode()}")
            yield reply

    def send(self, method: str, path: str, body: bytes | BinaryIO | None = None) -> bytes:
        with self.open(method, path, body) as reply:
            return reply.read()

    def call(self, method: str, path: str, **fields: object) -> Any:
        return json.loads(self.send(method, path, json.dumps(fields).encode() if fields else None))

    def ask(self, path: str) -> Timed[Any]:
        reply = timed(lambda: self.send("GET", path))
        return Timed(json.loads(reply.answer), reply.seconds)

    def count_users(self, query: str) -> Timed[object]:
        return self.ask(f"{SIGN}/users?{query}&limit=0").map(lambda reply: reply["count"])

    def classic_count(self, route: str) -> int:
        return int(re.findall(r"\d+", self.send("GET", f"/redis/bit/{route}").decode())[-1])

    def signed_today(self) -> int:
        return self.classic_count("todayCount")

    def put_day(self, day: date, bitmap: bytes, activity: str = SIGN, form: str = "redis") -> int:
        return int(json.loads(self.send("PUT", f"{activity}/days/{day}/raw?format={form}", bitmap))["count"])

    def import_file(self, file: Path, activity: str = SIGN) -> int:
        """Returns the number of user-days added."""
        with file.open("rb") as body:
            return int(json.loads(self.send("POST", f"{activity}/import", body))["added"])

    def metric(self, name: str) -> float:
        return float(re.findall(rf"^{name} (\S+)$", self.send("GET", "/metrics").decode(), re.MULTILINE)[0])

    def checkpoint_is_due(self) -> bool:
        return self.metric("daybit_journal_bytes") >= CHECKPOINT_JOURNAL_BYTES

    def await_checkpoint(self) -> None:
        # With random ids it has a million rows, which take PostgreSQL minutes.
        wait_until("a checkpoint", lambda: not self.checkpoint_is_due(), pause_seconds=0.05, seconds=600)

    def settle(self) -> None:
        """Lets the work that loading left behind end, so that it slows no contestant."""
        self.await_checkpoint()
        # The journal is trimmed after the checkpoint is published.
        written = 0
        while self.written_bytes() > written + IDLE_WRITTEN_BYTES:
            written = self.written_bytes()
            time.sleep(1.2)
        # A sync can wait for the writing of other files, such as the benchmark's own.
        os.sync()

    def disk_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.folder.glob(f"{self.database}*"))
