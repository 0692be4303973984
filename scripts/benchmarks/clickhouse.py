"""ClickHouse, embedded in this process, with a bitmap in memory for each day and shard of 2^20 ids."""

import struct
from array import array
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial, reduce
from statistics import median

import numpy as np
from chdb.session import Session
from pyroaring import BitMap

from . import tools
from .peers import retention_cells
from .run import Run, Timed, timed

SHARD_BYTES = (1 << 20) // 8
SHARDS_PER_BLOCK = (1, 12)
BITMAP = "AggregateFunction(groupBitmap, UInt32)"


def bitmap_state(redis_bytes: bytes) -> bytes:
    """In the format RowBinary: a 1, the length as a varint, and the portable Roaring format."""
    ids = np.flatnonzero(np.unpackbits(np.frombuffer(redis_bytes, np.uint8)).view(np.bool_)).astype(np.uint32)
    roaring = BitMap(array("I", ids.tobytes())).serialize()
    return bytes([1, len(roaring) & 127 | 128, len(roaring) >> 7 & 127 | 128, len(roaring) >> 14]) + roaring


def column(day: date) -> str:
    return f"d{day:%Y%m%d}"


class ClickHouse:
    """It holds the days in several layouts, and answers in the one that is fastest for the question.

    `rows` has a row for each day and shard, and `columns` a column for each day. Each is there with two sizes of block.
    """

    def __init__(self, run: Run) -> None:
        self.session, self.file = Session(), run.folder() / "rows"
        run.callback(self.session.close)
        self.shards: dict[int, dict[date, bytes]] = {}
        self.session.query(f"SET max_threads = {tools.CORES}, use_query_cache = 0")

    def put_day(self, day: date, bitmap: bytes) -> None:
        for shard, start in enumerate(range(0, len(bitmap), SHARD_BYTES)):
            self.shards.setdefault(shard, {})[day] = bitmap_state(bitmap[start : start + SHARD_BYTES])

    def finish_loading(self) -> None:
        """A shard's days lie in one block, so that the threads share the work and merge no bitmaps."""
        by_row = f"day Date, shard UInt32, users {BITMAP}"
        by_column = ", ".join(f"{column(day)} {BITMAP}" for day in self.shards[0])
        for size in SHARDS_PER_BLOCK:
            self.session.query(f"CREATE OR REPLACE TABLE rows{size} ({by_row}) ENGINE = Memory")
            self.session.query(f"CREATE OR REPLACE TABLE columns{size} ({by_column}) ENGINE = Memory")
            for first in range(0, len(self.shards), size):
                block = list(self.shards.items())[first : first + size]
                cells = [(day, shard, state) for shard, states in block for day, state in states.items()]
                rows = (struct.pack("<HI", (day - date(1970, 1, 1)).days, shard) + state for day, shard, state in cells)
                self.insert(f"rows{size}", b"".join(rows))
                self.insert(f"columns{size}", b"".join(state for _, _, state in cells))
        self.shards.clear()

    def insert(self, table: str, rows: bytes) -> None:
        self.file.write_bytes(rows)
        self.session.query(f"INSERT INTO {table} FROM INFILE '{self.file}' FORMAT RowBinary")

    def numbers(self, query: str) -> Timed[list[int]]:
        reply = timed(lambda: self.session.query(query, "CSV").bytes())
        return Timed([int(number) for number in reply.answer.split(b",")], reply.seconds)

    def fastest(self, *queries: str) -> Callable[[], Timed[list[int]]]:
        """Tries these ways to ask one question, each on both sizes of block."""
        ways = [partial(self.numbers, query.format(size=size)) for query in queries for size in SHARDS_PER_BLOCK]
        return min(ways, key=lambda way: median(way().seconds for _ in range(3)))

    def combining(self, operator: str, days: Sequence[date]) -> Callable[[], Timed[object]]:
        name, chosen = operator.title(), f"day BETWEEN '{days[0]}' AND '{days[-1]}'"
        *others, last = map(column, days)
        nested = reduce(lambda inner, day: f"bitmap{name}({inner}, {day})", others)
        ask = self.fastest(
            f"SELECT sum(n) FROM (SELECT groupBitmap{name}(users) n FROM rows{{size}} WHERE {chosen} GROUP BY shard)",
            f"SELECT sum(n) FROM (SELECT groupBitmap{name}If(users, {chosen}) n FROM rows{{size}} GROUP BY shard)",
            f"SELECT sum(bitmap{name}Cardinality({nested}, {last})) FROM columns{{size}}",
        )
        return lambda: ask().map(lambda numbers: numbers[0])

    def retention(self, days: Sequence[date]) -> Callable[[], Timed[object]]:
        cells = (
            f"sum(bitmapAndCardinality({column(first)}, {column(later)}))" for first, later in retention_cells(days)
        )
        return self.fastest(f"SELECT {', '.join(cells)} FROM columns{{size}}")
