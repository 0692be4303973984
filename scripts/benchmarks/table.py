"""The lines of the table, and their forms in Markdown and JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import median

RATE = "/s"
"""The one unit of which more is better."""

PROPORTIONAL = 0.8
"""The target of a line that claims a cost does not grow. The rest, up to 1, allows for noise and for caches."""


@dataclass(frozen=True)
class Figure:
    """What one contestant measured, a sample a round."""

    name: str
    samples: Sequence[float]

    @property
    def median(self) -> float:
        return median(self.samples)

    def times(self, factor: float) -> "Figure":
        return Figure(self.name, [sample * factor for sample in self.samples])

    def text(self, unit: str) -> str:
        value = f"{number(self.median)}{'' if unit == RATE else ' '}{unit}"
        if len(self.samples) == 1 or not self.median:
            return value
        return f"{value} ±{(max(self.samples) - min(self.samples)) / 2 / self.median:.0%}"


@dataclass(frozen=True)
class Line:
    name: str
    unit: str
    daybit: Figure
    peer: Figure | None = None
    at_least: float | None = None
    """A target for the ratio."""
    at_most: float | None = None
    """A target for daybit's own figure."""
    limit: Figure | None = None

    def ratio_to(self, other: Figure) -> float:
        """How many times better daybit is."""
        return self.daybit.median / other.median if self.unit == RATE else other.median / self.daybit.median

    @property
    def ratio(self) -> float | None:
        return self.ratio_to(self.peer) if self.peer else None

    @property
    def met(self) -> bool | None:
        if self.at_least is not None and self.ratio is not None:
            return self.ratio >= self.at_least
        return None if self.at_most is None else self.daybit.median <= self.at_most

    def target(self) -> str:
        if self.at_least is not None:
            return f"≥ {self.at_least:g}×"
        return "" if self.at_most is None else f"≤ {self.at_most:,g} {self.unit}"

    def cells(self) -> list[str]:
        peer, limit = self.peer, self.limit
        return [
            self.name,
            self.daybit.text(self.unit),
            f"{peer.name}: {peer.text(self.unit)}" if peer else "",
            f"{number(self.ratio_to(peer))}×" if peer else "",
            self.target(),
            {True: "met", False: "**missed**", None: ""}[self.met],
            f"{limit.name}: {limit.text(self.unit)} ({number(self.ratio_to(limit))}×)" if limit else "",
        ]

    def as_json(self) -> dict[str, object]:
        return {**asdict(self), "ratio": self.ratio, "met": self.met}


def number(value: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def amount(count: int) -> str:
    """A size as a line's name gives it: 100M, or 100,000."""
    return f"{count / 1e6:g}M" if count >= 1_000_000 else f"{count:,}"


def markdown(lines: Sequence[Line]) -> str:
    head = ["line", "daybit", "peer", "ratio", "target", "result", "limit"]
    rule = ["---", "--:", "--:", "--:", "--:", "---", "--:"]
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *(line.cells() for line in lines)])
