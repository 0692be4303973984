"""Importing a year of a company's sign-ins: time, memory, and the size on disk."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .. import tools
from ..daybit import Daybit
from ..peers import Redis
from ..rows import DAYS, Rows
from ..run import Run, check_equal, timed
from ..server import HOST
from ..table import PROPORTIONAL, Figure, Line, amount


@dataclass
class Importer:
    """Imports one file into a new daybit each round."""

    run: Run
    rows: Rows
    as_grid: bool = False
    peak_mb: list[float] = field(default_factory=list)
    disk_mb: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        write = self.rows.write_grid if self.as_grid else self.rows.write_csv
        self.csv = write(self.run.folder())

    def seconds(self) -> float:
        with self.run.part() as part:
            daybit = Daybit(part)
            added = timed(lambda: daybit.import_file(self.csv))
            check_equal("rows added", added.answer, self.rows.count)
            self.peak_mb.append(daybit.resident_bytes(peak=True) / 1e6)
            daybit.stop()
            self.disk_mb.append(daybit.disk_bytes() / 1e6)
            return added.seconds


def measure(run: Run) -> Iterator[Line]:
    rows = Rows(run.size(100_000, 2_000))
    whole, tenth = Importer(run, rows), Importer(run, Rows(rows.employees // 10))
    grid = Importer(run, rows, as_grid=True)
    commands = rows.write_commands(run.folder())
    ours, of_grid, smaller, theirs = run.compare(
        {
            "daybit": whole.seconds,
            "daybit, from a grid": grid.seconds,
            f"{amount(tenth.rows.count)} rows": tenth.seconds,
            "`redis-cli --pipe`": lambda: pipe_seconds(run, rows, commands),
        },
        rounds=2,
    )
    table = Figure("SQLite table", [rows.write_table(run.folder()).stat().st_size / 1e6])

    name = f"import of {amount(rows.count)} CSV rows"
    yield Line(name, "s", ours, theirs, at_least=3)
    per_row = ours.times(1e9 / rows.count), smaller.times(1e9 / tenth.rows.count)
    yield Line(f"{name}, per row", "ns", *per_row, at_least=PROPORTIONAL)
    yield Line(f"{name}, peak memory", "MB", Figure("daybit", whole.peak_mb), at_most=200)
    yield Line(f"{name}, size on disk", "MB", Figure("daybit", whole.disk_mb), table, at_least=100)
    as_rows = Figure("the same as rows", ours.samples)
    name = f"import of a grid of {amount(rows.count)} user-days"
    yield Line(name, "s", of_grid, as_rows, at_least=1)
    yield Line(f"{name}, peak memory", "MB", Figure("daybit", grid.peak_mb), at_most=200)


def pipe_seconds(run: Run, rows: Rows, commands: Path) -> float:
    with run.part() as part, commands.open("rb") as source:
        redis = Redis(part)
        command = [str(tools.redis_server().with_name("redis-cli")), "-h", HOST, "-p", str(redis.port), "--pipe"]
        seconds = timed(lambda: subprocess.run(command, stdin=source, stdout=subprocess.DEVNULL, check=True)).seconds
        check_equal("bits set in Redis", sum(map(redis.count, DAYS)), rows.count)
        return seconds
