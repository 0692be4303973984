"""A long audit trail: restoring it, and the slowest sign-in while it is deleted."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from .. import tools
from ..data import YESTERDAY
from ..daybit import Daybit
from ..postgres import Postgres
from ..run import Run, check_equal, timed, wait_until
from ..stalls import stall_line
from ..table import Figure, Line, amount

GYM = "/v1/activities/gym"
CORRECTIONS = 1_000
USERS = 100_000


def execute(file: Path, statement: str) -> str:
    """Gives the statement's first value as text, as `Postgres.sql` does."""
    with closing(sqlite3.connect(file, timeout=60)) as database, database:
        return str((database.execute(statement).fetchone() or [""])[0])


def backup_of_long_trail(run: Run, entries: int) -> Path:
    backup = run.folder() / "trail.backup"
    with run.part() as part:
        daybit = Daybit(part)
        daybit.call("PUT", GYM)
        for user in range(CORRECTIONS):
            daybit.call("PUT", f"{GYM}/users/{user}/days/{YESTERDAY}", status="excused", reason="a doctor's note")
        daybit.settle()
        # Millions of requests would take too long, so each entry is copied within its batch, to scattered users.
        execute(
            daybit.folder / daybit.database,
            f"""INSERT INTO audit (seq, place, activity, user_number, note)
            WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies
                WHERE n + 1 < {entries // CORRECTIONS})
            SELECT seq, n, activity, (seq * 104729 + n * 7919) % {USERS}, note
            FROM audit, copies WHERE user_number >= 0""",
        )
        backup.write_bytes(daybit.send("GET", "/v1/backup"))
    return backup


def restore_and_delete(
    run: Run, backup: Path, entries: int, store: str, target: str, sql: Callable[[str], str]
) -> Iterator[Line]:
    name = f"{amount(entries)} audit entries on {store}"
    restored = timed(lambda: tools.output(tools.daybit(), "restore", backup, "--database", target))
    check_equal("restored entries", int(sql("SELECT count(*) FROM audit WHERE user_number >= 0")), entries)
    # The same rows, with the same key and indexes, copied by the database itself in one statement.
    sql(
        "CREATE TABLE copy (seq BIGINT, place BIGINT, activity TEXT, user_number BIGINT, "
        "note BYTEA, PRIMARY KEY (seq, place))"
    )
    sql("CREATE INDEX copy_by_activity ON copy (activity, seq)")
    sql("CREATE INDEX copy_by_user ON copy (user_number, activity, seq)")
    copied = timed(lambda: sql("INSERT INTO copy SELECT seq, place, activity, user_number, note FROM audit"))
    yield Line(
        f"restoring {name}", "s", Figure("daybit", [restored.seconds]), Figure("INSERT … SELECT", [copied.seconds])
    )

    with run.part() as part:
        daybit = Daybit(part, target)
        daybit.settle()
        # Every step of the deletion is like the others, so the first tenth stands for all.
        tenth = sql(f"SELECT seq FROM audit ORDER BY seq LIMIT 1 OFFSET {entries // 10}")

        def delete() -> None:
            daybit.send("DELETE", GYM)
            rest = f"SELECT count(*) FROM (SELECT 1 FROM audit WHERE activity = 'gym' AND seq <= {tenth} LIMIT 1) one"
            wait_until("the entries to be deleted", lambda: sql(rest) == "0", pause_seconds=0.5)

        yield stall_line(f"deleting {name}", daybit, delete)


def measure(run: Run) -> Iterator[Line]:
    entries = run.size(2_000_000, 20_000)
    backup, file = backup_of_long_trail(run, entries), run.folder() / "restored.db"
    yield from restore_and_delete(run, backup, entries, "SQLite", str(file), partial(execute, file))
    postgres = Postgres(run)
    url = postgres.create_database("restored")
    yield from restore_and_delete(run, backup, entries, "PostgreSQL", url, partial(postgres.sql, url))
