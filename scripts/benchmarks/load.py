"""HTTP load from wrk, and the checks that every request was real work."""

import json
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from . import tools
from .data import TODAY
from .daybit import CLASSIC_SIGN_IN, Daybit
from .peers import Webdis, key
from .server import Server
from .tools import BenchError

CONNECTIONS = 64
THREADS = max(1, min(8, tools.CORES // 2))
LONGEST_SECONDS = 300


@dataclass(frozen=True)
class Round:
    replies: int
    rate: float
    p99_ms: float


class Load:
    """Requests for one path, shared among `servers`. `{user}` in it is a different user each time, over all rounds."""

    def __init__(self, servers: Sequence[Server], path: str, users: int, method: str = "GET") -> None:
        self.servers, self.path, self.users, self.method = servers, path, users, method
        self.next_turn = 0
        self.bodies: Sequence[str] = ()
        """If there are any, a user's requests always have the same one of them. load.lua has the forms for keys."""
        self.key: str | None = None
        self.connections = CONNECTIONS

    def run(self, seconds: float) -> Round:
        return self.during(lambda: time.sleep(seconds))

    def rate(self, seconds: float) -> float:
        return self.run(seconds).rate

    def during(self, work: Callable[[], object]) -> Round:
        with ExitStack() as stack:
            processes = [self.start(stack, place) for place in range(len(self.servers))]
            work()
            for process in processes:
                process.send_signal(signal.SIGINT)
            reports = [json.loads(process.communicate(timeout=60)[0].splitlines()[-1]) for process in processes]
        for report in reports:
            if report["refused"] or report["broken"] or not report["replies"]:
                raise BenchError(f"Requests for {self.path} failed: {report}")
        self.next_turn = max(report["next_turn"] for report in reports)
        return Round(
            replies=sum(report["replies"] for report in reports),
            rate=sum(report["replies"] / report["seconds"] for report in reports),
            p99_ms=max(report["p99_ms"] for report in reports),
        )

    def start(self, stack: ExitStack, place: int) -> "subprocess.Popen[str]":
        share = len(range(place, self.connections, len(self.servers)))
        script = Path(__file__).with_name("load.lua")
        flags = [f"-t{THREADS}", f"-c{share}", f"-d{LONGEST_SECONDS}", "--timeout=60", f"--script={script}"]
        if self.key:
            flags.append(f"--header=Authorization: Bearer {self.key}")
        turns = [self.users, self.next_turn + place * THREADS, len(self.servers) * THREADS]
        # Line buffering shows when it has started. Until then, SIGINT would end it with no report.
        command = ["stdbuf", "-oL", str(tools.debian("wrk")), *flags, self.servers[place].url, "--"]
        process = subprocess.Popen(
            [*command, self.method, self.path, *map(str, turns), *self.bodies], stdout=subprocess.PIPE, text=True
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        assert process.stdout
        if not process.stdout.readline():
            raise BenchError("wrk did not start")
        return process


class SignIns(Load):
    """Load in which every reply must have added its users to today's count."""

    users_per_request = 1

    def __init__(
        self, servers: Sequence[Server], path: str, users: int, count: Callable[[], int], method: str = "GET"
    ) -> None:
        super().__init__(servers, path, users, method)
        self.count = count

    def during(self, work: Callable[[], object]) -> Round:
        before = self.count()
        result = super().during(work)
        # Each connection may have had a request under way when wrk stopped. Let those land in this round.
        time.sleep(0.1)
        added = self.count() - before
        if not result.replies <= added / self.users_per_request <= result.replies + 2 * self.connections:
            raise BenchError(f"{result.replies} replies to {self.path} signed in {added} users")
        return result


def classic_sign_ins(replicas: Sequence[Daybit], users: int) -> SignIns:
    return SignIns(replicas, CLASSIC_SIGN_IN, users, replicas[-1].signed_today)


def webdis_sign_ins(webdis: Webdis, users: int) -> SignIns:
    return SignIns([webdis], f"/SETBIT/{key(TODAY)}/{{user}}/1", users, lambda: webdis.redis.count(TODAY))
