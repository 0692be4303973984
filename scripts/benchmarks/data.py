"""Seeded sign-in histories, as the strings that Redis would hold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

SEED = 20_251_230
TODAY = date(2025, 12, 30)
"""Where daybit's clock is frozen. The month so far is then the last 30 days."""
YESTERDAY = TODAY - timedelta(1)
REGULAR_EVERY_WORDS = 128
"""One user in 8,192 signs every day, so that no intersection is empty."""


def days_until(last: date, count: int) -> list[date]:
    return [last - timedelta(ago) for ago in reversed(range(count))]


def span(days: Sequence[date]) -> str:
    return f"from={days[0]}&to={days[-1]}"


@dataclass(frozen=True)
class Population:
    """Users 0 to `users` - 1, of whom a random 75% (dense) or 1.6% (sparse) sign each day."""

    users: int
    dense: bool = True

    @property
    def density(self) -> str:
        return "dense" if self.dense else "sparse"

    @property
    def bytes_a_day(self) -> int:
        return self.users // 8

    def bitmap(self, day: date) -> bytes:
        source = np.random.SFC64([SEED, day.toordinal()])
        length = -(-self.users // 64)
        words = source.random_raw(length)
        if self.dense:
            words |= source.random_raw(length)
        else:
            for _ in range(5):
                words &= source.random_raw(length)
        words[::REGULAR_EVERY_WORDS] |= np.uint64(1)
        return words.tobytes()[: self.bytes_a_day]

    def load(self, days: Sequence[date], *into: Callable[[date, bytes], object]) -> None:
        for day in days:
            bitmap = self.bitmap(day)
            for put in into:
                put(day, bitmap)


def both_densities(users: int) -> Iterator[Population]:
    return (Population(users, dense) for dense in (True, False))


def ones(bitmap: bytes) -> int:
    return int(np.bitwise_count(np.frombuffer(bitmap, np.uint8)).sum())
