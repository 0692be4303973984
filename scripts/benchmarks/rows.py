"""The same sign-ins as CSV files, as Redis commands and as an SQLite table: every employee, on every day."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from .data import YESTERDAY, days_until
from .peers import key

DAYS = days_until(YESTERDAY, 365)
DAY_MARK = b"@"


@dataclass(frozen=True)
class Rows:
    employees: int

    @property
    def count(self) -> int:
        return self.employees * len(DAYS)

    def write_csv(self, folder: Path) -> Path:
        return self.write(folder / "rows.csv", b"user,day\n", lambda user: f"{user},@\n", date.isoformat)

    def write_grid(self, folder: Path) -> Path:
        """A row for each employee, and a column for each day."""
        file, marks = folder / "grid.csv", ",P" * len(DAYS)
        with file.open("w") as sink:
            sink.write(",".join(["user", *map(date.isoformat, DAYS)]) + "\n")
            sink.writelines(f"{user}{marks}\n" for user in range(self.employees))
            sink.flush()
            os.fsync(sink.fileno())
        return file

    def write_commands(self, folder: Path) -> Path:
        def setbit(user: int) -> str:
            return f"*4\r\n$6\r\nSETBIT\r\n${len(key(DAYS[0]))}\r\n@\r\n${len(str(user))}\r\n{user}\r\n$1\r\n1\r\n"

        return self.write(folder / "rows.resp", b"", setbit, key)

    def write(self, file: Path, head: bytes, row: Callable[[int], str], day_text: Callable[[date], str]) -> Path:
        """`row` gives a user's text, with `DAY_MARK` where the day goes."""
        one_day = "".join(map(row, range(self.employees))).encode().split(DAY_MARK)
        with file.open("wb") as sink:
            sink.write(head)
            for day in DAYS:
                sink.write(day_text(day).encode().join(one_day))
            # Written back later, it would hold up a contestant's syncs.
            sink.flush()
            os.fsync(sink.fileno())
        return file

    def write_table(self, folder: Path) -> Path:
        """The smallest indexed form: the table is its own index, filled in key order."""
        file = folder / "rows.db"
        with closing(sqlite3.connect(file)) as database, database:
            database.executescript("""
                PRAGMA journal_mode = OFF;
                CREATE TABLE sign_ins (user INTEGER, day TEXT, PRIMARY KEY (user, day)) WITHOUT ROWID;
                CREATE TEMP TABLE users (user INTEGER);
                CREATE TEMP TABLE days (day TEXT);
            """)
            database.executemany("INSERT INTO users VALUES (?)", ((user,) for user in range(self.employees)))
            database.executemany("INSERT INTO days VALUES (?)", ((str(day),) for day in DAYS))
            database.execute("INSERT INTO sign_ins SELECT user, day FROM users CROSS JOIN days")
        return file
