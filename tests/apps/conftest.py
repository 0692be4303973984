"""Run these with `scripts/test apps`, which sets DAYBIT_BIN and DAYBIT_TEST_POSTGRES."""

import os
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from harness import ADMIN_KEY, Daybit, NewPeer, Peer, Start


@pytest.fixture
def new_peer() -> Iterator[NewPeer]:
    with ExitStack() as peers:
        yield lambda: peers.enter_context(closing(Peer()))


@pytest.fixture
def start(tmp_path: Path, new_peer: NewPeer) -> Iterator[Start]:
    """Each start of a test has the same SQLite file. The processes end before the peers give up their ports."""
    with ExitStack() as running:

        def start(database: str | None = None, *, private_urls: bool = True, keys: bool = True) -> Daybit:
            flags = ["--allow-private-urls"] * private_urls + ["--admin-key", ADMIN_KEY] * keys
            if database:
                flags += ["--cache-dir", str(tmp_path / secrets.token_hex(4))]
            daybit = Daybit(database or str(tmp_path / "daybit.db"), *flags)
            running.callback(daybit.kill)
            daybit.wait_until_ready()
            return daybit

        yield start


@pytest.fixture
def daybit(start: Start) -> Daybit:
    daybit = start()
    daybit.add_game()
    return daybit


@pytest.fixture
def postgres() -> str:
    """The URL of an empty database."""
    server, name = os.environ["DAYBIT_TEST_POSTGRES"], f"apps_{secrets.token_hex(4)}"
    subprocess.run(["psql", "--no-psqlrc", "--quiet", "--command", f"CREATE DATABASE {name}", server], check=True)
    return f"{server.rpartition('/')[0]}/{name}"
