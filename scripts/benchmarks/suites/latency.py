"""The p99 of durable sign-ins while the server has heavy work: reports, a checkpoint, an import."""

import time
from collections.abc import Callable, Iterator
from itertools import cycle

from ..data import YESTERDAY, Population
from ..daybit import CHECKPOINT_JOURNAL_BYTES, Daybit
from ..load import classic_sign_ins, webdis_sign_ins
from ..peers import Redis, Webdis, retention_cells
from ..rows import Rows
from ..run import Run, check_equal
from ..table import Line, amount
from . import sets

OTHER = "/v1/activities/other"


def measure(run: Run) -> Iterator[Line]:
    for measure_part in (under_reports, under_bulk_writes):
        with run.part() as part:
            yield from measure_part(part)


def under_reports(run: Run) -> Iterator[Line]:
    users, seconds = run.size(100_000_000, 2_000_000), run.size(3, 1)
    daybit, redis = Daybit(run), Redis(run, durable=True)
    Population(users).load(sets.DAYS, daybit.put_day, redis.put_day)
    daybit.settle()
    our_load, their_load = classic_sign_ins([daybit], users), webdis_sign_ins(Webdis(run, redis), users)
    # Redis gets a command at a time, so that sign-ins wait for one cell at most, not for a whole table.
    cells = cycle(retention_cells(sets.DAYS))

    def without_pause(query: Callable[[], object]) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            query()

    ours, theirs = run.compare(
        {
            "daybit": lambda: our_load.during(lambda: without_pause(lambda: sets.retention(daybit))).p99_ms,
            "webdis": lambda: their_load.during(lambda: without_pause(lambda: redis.retained(*next(cells)))).p99_ms,
        },
        rounds=3,
    )
    yield Line(f"sign-in p99 under retention queries, {amount(users)} users", "ms", ours, theirs, at_least=5)


def under_bulk_writes(run: Run) -> Iterator[Line]:
    daybit = Daybit(run)
    load = classic_sign_ins([daybit], 10_000_000)
    rows = Rows(run.size(50_000, 2_000))
    csv = rows.write_csv(run.folder())
    # Large enough that the checkpoint fills much of the round, which also holds the wait for it to begin.
    bitmap = Population(8 * CHECKPOINT_JOURNAL_BYTES * run.size(12, 2)).bitmap(YESTERDAY)

    def empty_other_activity() -> None:
        daybit.call("PUT", OTHER)
        daybit.call("DELETE", OTHER)
        daybit.call("PUT", OTHER)
        daybit.settle()

    def quiet() -> float:
        daybit.settle()
        return load.run(run.size(2, 1)).p99_ms

    def checkpoint() -> float:
        empty_other_activity()
        daybit.put_day(YESTERDAY, bitmap, OTHER)
        check_equal("a checkpoint is due", daybit.checkpoint_is_due(), True)
        return load.during(daybit.await_checkpoint).p99_ms

    def importing() -> float:
        empty_other_activity()
        return load.during(lambda: check_equal("rows added", daybit.import_file(csv, OTHER), rows.count)).p99_ms

    calm, saving, loading = run.compare({"quiet": quiet, "checkpoint": checkpoint, "import": importing}, rounds=5)
    yield Line(f"sign-in p99 during a checkpoint of {len(bitmap) / 1e6:.0f} MB", "ms", saving, calm, at_least=0.2)
    yield Line(f"sign-in p99 during an import of {amount(rows.count)} rows", "ms", loading, calm, at_least=0.2)
