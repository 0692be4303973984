"""ClickHouse, embedded in this process, with a bitmap in memory for each day and shard of 2^20 ids."""

import struct
from array import array
from collections.abc import Sequence
from datetime import date

import numpy as np
from chdb.session import Session
from pyroaring import BitMap

from . import tools
from .peers import retention_cells
from .run import Run, Timed, timed

SHARD_BYTES = (1 << 20) // 8
BITMAP = "AggregateFunction(groupBitmap, UInt32)"


def bitmap_state(redis_bytes: bytes) -> bytes:
    """In the format RowBinary: a 1, the length as a varint, and the portable Roaring format."""
    ids = np.flatnonzero(np.unpackbits(np.frombuffer(redis_bytes, np.uint8)).view(np.bool_)).astype(np.uint32)
    roaring = BitMap(array("I", ids.tobytes())).serialize()
    return bytes([1, len(roaring) & 127 | 128, len(roaring) >> 7 & 127 | 128, len(roaring) >> 14]) + roaring


def column(day: date) -> str:
    return f"d{day:%Y%m%d}"


class ClickHouse:
    """Each question has the layout that answers it fastest: `days` has a row for each day, and `shards` a column."""

    def __init__(self, run: Run) -> None:
        self.session, self.file = Session(), run.folder() / "rows"
        run.callback(self.session.close)
        self.shards: dict[int, dict[date, bytes]] = {}
        self.session.query(f"SET max_threads = {tools.CORES}, use_query_cache = 0")

    def put_day(self, day: date, bitmap: bytes) -> None:
        for shard, start in enumerate(range(0, len(bitmap), SHARD_BYTES)):
            self.shards.setdefault(shard, {})[day] = bitmap_state(bitmap[start : start + SHARD_BYTES])

    def finish_loading(self) -> None:
        """A shard's days make one block of a table, so that the threads share the work and merge no bitmaps."""
        columns = ", ".join(f"{column(day)} {BITMAP}" for day in self.shards[0])
        self.session.query(f"CREATE OR REPLACE TABLE days (day Date, shard UInt32, users {BITMAP}) ENGINE = Memory")
        self.session.query(f"CREATE OR REPLACE TABLE shards ({columns}) ENGINE = Memory")
        for shard, states in self.shards.items():
            rows = (struct.pack("<HI", (day - date(1970, 1, 1)).days, shard) + state for day, state in states.items())
            self.insert("days", b"".join(rows))
            self.insert("shards", b"".join(states.values()))
        self.shards.clear()

    def insert(self, table: str, rows: bytes) -> None:
        self.file.write_bytes(rows)
        self.session.query(f"INSERT INTO {table} FROM INFILE '{self.file}' FORMAT RowBinary")

    def numbers(self, query: str) -> Timed[list[int]]:
        reply = timed(lambda: self.session.query(query, "CSV").bytes())
        return Timed([int(number) for number in reply.answer.split(b",")], reply.seconds)

    def combine(self, operator: str, days: Sequence[date]) -> Timed[object]:
        of_shard = f"SELECT groupBitmap{operator.title()}(users) AS n FROM days"
        query = f"SELECT sum(n) FROM ({of_shard} WHERE day BETWEEN '{days[0]}' AND '{days[-1]}' GROUP BY shard)"
        return self.numbers(query).map(lambda numbers: numbers[0])

    def retention(self, days: Sequence[date]) -> Timed[object]:
        cells = (f"sum(bitmapAndCardinality({column(first)}, {column(later)}))" for first, later in retention_cells(days))
        return self.numbers(f"SELECT {', '.join(cells)} FROM shards")
