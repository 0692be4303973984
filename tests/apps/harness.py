"""The real binary, and servers of the tests' own for it to call. All are on loopback."""

import http.client
import json
import os
import re
import select
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, TypeVar

ADMIN_KEY = "only-for-these-tests"
# The service's clock, in seconds since 1970. It is long past, so whatever goes by the real one shows.
NOW = int(datetime(2025, 1, 15, 9, 30, tzinfo=UTC).timestamp())
GAME = "/v1/activities/game"
DEADLINE_SECONDS = 40

T = TypeVar("T")


def eventually(what: str, look: Callable[[], T | None]) -> T:
    """Gives the first true value of `look`."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"not within {DEADLINE_SECONDS} seconds: {what}"
        time.sleep(0.05)
    return found


def instant(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


@dataclass
class Reply:
    status: int
    headers: Message = field(repr=False)
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)

    def ok(self) -> Any:
        assert self.status == 200, self
        return self.json

    @property
    def refusal(self) -> tuple[int, str | None]:
        return self.status, self.json.get("cause")


class Daybit:
    def __init__(self, database: str, *flags: str) -> None:
        command = [os.environ["DAYBIT_BIN"], "--listen", "127.0.0.1:0", "--database", database, *flags]
        command += ["--time-zone", "UTC", "--test-clock", instant(NOW), "--log-level", "warn"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DAYBIT_")}
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def wait_until_ready(self) -> None:
        assert self.process.stdout
        assert select.select([self.process.stdout], [], [], DEADLINE_SECONDS)[0], "daybit did not start in time"
        greeting = re.search(r"http://([0-9.:]+)", self.process.stdout.readline())
        assert greeting, "daybit did not start"
        self.address = greeting[1]
        eventually("daybit is ready", lambda: self.call("GET", "/readyz", key=None).status == 200)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.process.terminate()
        assert self.process.wait(DEADLINE_SECONDS) == 0

    def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        key: str | None = ADMIN_KEY,
        workspace: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        wanted = {
            "Authorization": key and f"Bearer {key}",
            "Content-Type": None if body is None else "application/json",
            "Daybit-Workspace": workspace,
            **(headers or {}),
        }
        sent = {name: value for name, value in wanted.items() if value}
        with closing(http.client.HTTPConnection(self.address, timeout=DEADLINE_SECONDS)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), sent)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode())

    def add_game(self, workspace: str | None = None) -> None:
        """Makes the activity of most tests, and its workspace."""
        if workspace:
            self.call("PUT", f"/v1/workspaces/{workspace}", {}).ok()
        self.call("PUT", GAME, {"feed_days": 7}, workspace=workspace).ok()

    def set_clock(self, seconds: int) -> None:
        self.call("PUT", "/v1/test-clock", {"now": instant(seconds)}).ok()


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes
    at: float = field(default_factory=time.monotonic)


@dataclass
class Answer:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


class Peer:
    """Records each request, and replies as `answer` says. Where that gives `None`, it hangs until `hang_up`."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.answer: Callable[[Request], Answer | None] = lambda _: Answer()
        self._hung_up = threading.Event()
        peer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                length = int(self.headers.get("Content-Length", 0))
                body = self.rfile.read(length)
                if len(body) < length:
                    return  # The caller was killed.
                request = Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
                # It is decided first, so a test that has seen the request can change `answer` for the next.
                answer, hung_up = peer.answer(request), peer._hung_up
                peer.requests.append(request)
                if answer is None:
                    hung_up.wait()
                    return
                with suppress(ConnectionError):
                    self.send_response(answer.status)
                    for name, value in {"Content-Length": str(len(answer.body)), **answer.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(answer.body)

            do_GET = do_POST

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def always(self, answer: Answer | None) -> None:
        self.answer = lambda _: answer

    def wait_for(self, count: int) -> None:
        eventually(f"{count} requests", lambda: len(self.requests) >= count)

    def hang_up(self) -> None:
        """Closes the connections that hang, with no reply."""
        hung_up, self._hung_up = self._hung_up, threading.Event()
        hung_up.set()

    def close(self) -> None:
        self._hung_up.set()
        self._server.shutdown()
        self._server.server_close()


Start = Callable[..., Daybit]
NewPeer = Callable[[], Peer]
