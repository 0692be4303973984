"""The two programs in examples/ that show what the machine can do at best."""

import json
import os
import subprocess
from datetime import date
from pathlib import Path

from . import tools
from .run import Run, Timed
from .server import HOST, Server


class BareAxum(Server):
    """With a thread for each core, as axum comes."""

    def command(self) -> list[str | Path]:
        return [tools.example("bare_axum"), f"{HOST}:{self.port}"]


class TunedAxum(BareAxum):
    """With as many threads as daybit has for requests, which is quicker where the load shares the cores."""

    def environment(self) -> dict[str, str]:
        return {**os.environ, "TOKIO_WORKER_THREADS": str(max(1, tools.CORES - 1))}


def axum_limits(run: Run) -> dict[str, BareAxum]:
    return {"bare axum": BareAxum(run), "on daybit's threads": TunedAxum(run)}


class FusedPass:
    def __init__(self, run: Run, days: int, bytes_a_day: int) -> None:
        command = [str(tools.example("fused_pass")), str(days), str(bytes_a_day)]
        process = run.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        run.callback(process.kill)
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def put_day(self, _day: date, bitmap: bytes) -> None:
        """Days go in oldest first."""
        self.input.write(bitmap)

    def ask(self, question: str) -> Timed[list[int]]:
        self.input.write(f"{question}\n".encode())
        self.input.flush()
        reply = json.loads(self.output.readline())
        return Timed(reply["counts"], reply["seconds"])

    def count(self, question: str) -> Timed[object]:
        return self.ask(question).map(sum)
