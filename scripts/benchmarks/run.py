"""One suite's run: its sizes, its scratch files and servers, and how contestants take turns."""

import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from .table import Figure
from .tools import BenchError

T = TypeVar("T")
Answer = TypeVar("Answer", covariant=True)


@dataclass(frozen=True)
class Options:
    quick: bool
    soak_seconds: int | None


@dataclass(frozen=True)
class Timed(Generic[Answer]):
    answer: Answer
    seconds: float

    def map(self, convert: Callable[[Answer], object]) -> "Timed[object]":
        return Timed(convert(self.answer), self.seconds)


def timed(work: Callable[[], T]) -> Timed[T]:
    started = time.perf_counter()
    answer = work()
    return Timed(answer, time.perf_counter() - started)


def check_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise BenchError(f"{what}: got {found!r:.300}, expected {expected!r:.300}")


def wait_until(what: str, condition: Callable[[], bool], pause_seconds: float = 0.005, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise BenchError(f"Gave up waiting for {what}")
        time.sleep(pause_seconds)


class Run(ExitStack):
    """Leaving it stops the servers that were started in it, and removes their files."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options

    def size(self, full: int, quick: int) -> int:
        return quick if self.options.quick else full

    def part(self) -> "Run":
        """A shorter run, for servers that should not outlive one measurement."""
        return Run(self.options)

    def folder(self) -> Path:
        # Not /tmp, which is often in memory, where a sync costs nothing.
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="daybit-bench-", dir="/var/tmp")))

    def alternate(self, contestants: Mapping[str, Callable[[], T]], rounds: int) -> dict[str, list[T]]:
        """Runs each contestant once a round. A different one goes first each time, so that drift favours none."""
        names = list(contestants)
        results: dict[str, list[T]] = {name: [] for name in names}
        for turn in range(self.size(rounds, 1)):
            first = turn % len(names)
            for name in names[first:] + names[:first]:
                results[name].append(contestants[name]())
        return results

    def compare(self, contestants: Mapping[str, Callable[[], float]], rounds: int) -> list[Figure]:
        return [Figure(name, samples) for name, samples in self.alternate(contestants, rounds).items()]

    def race(self, contestants: Mapping[str, Callable[[], Timed[object]]], rounds: int) -> list[Figure]:
        """Each contestant's milliseconds. All must give the same answer, every time."""
        results = self.alternate(contestants, rounds)
        first = next(iter(results))
        for name, replies in results.items():
            for reply in replies:
                check_equal(f"{name}'s answer beside {first}'s", reply.answer, results[first][0].answer)
        return [Figure(name, [reply.seconds * 1000 for reply in replies]) for name, replies in results.items()]
