"""A server process on a free loopback port, with a folder of its own."""

import re
import signal
import socket
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from .run import Run, wait_until
from .tools import BenchError

HOST = "127.0.0.1"


class Server(ABC):
    owner: str | None = None
    """The account to run as, if not the caller's."""
    abort_signal = signal.SIGKILL

    def __init__(self, run: Run) -> None:
        self.folder = run.folder()
        with socket.create_server((HOST, 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None
        run.callback(self.stop, self.abort_signal)
        self.prepare()
        self.start()

    @abstractmethod
    def command(self) -> list[str | Path]: ...

    def prepare(self) -> None:  # noqa: B027 (most servers need nothing)
        """Fills the folder before the first start."""

    def environment(self) -> dict[str, str] | None:
        return None

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def start(self) -> None:
        name, log = type(self).__name__, self.folder / "log"
        with log.open("ab") as sink:
            process = self.process = subprocess.Popen(
                self.command(), cwd=self.folder, env=self.environment(), stdout=sink, stderr=sink, user=self.owner
            )
        wait_until(f"{name} to start", lambda: process.poll() is not None or self.is_ready())
        if process.poll() is not None:
            raise BenchError(f"{name} did not start:\n{log.read_text()}")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait(timeout=120)

    def written_bytes(self) -> int:
        assert self.process
        return int(re.findall(r"wchar: (\d+)", Path(f"/proc/{self.process.pid}/io").read_text())[0])

    def threads(self) -> int:
        assert self.process
        return int(re.findall(r"Threads:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0])

    def resident_bytes(self, peak: bool = False) -> int:
        assert self.process
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+) kB", status)[0]) * 1024
