"""One, two and three replicas on PostgreSQL, beside the SQLite default and a plain table on the same server."""

from collections.abc import Iterator
from functools import partial

from ..daybit import Daybit
from ..load import Load, classic_sign_ins
from ..postgres import PlainTable, Postgres
from ..run import Run
from ..table import RATE, Line
from .reads import PATHS

USERS = 10_000_000


def measure(run: Run) -> Iterator[Line]:
    postgres = Postgres(run)
    table, seconds = PlainTable(postgres), run.size(2, 1)
    groups = {"SQLite": [Daybit(run)]}
    for count, name in enumerate(["1 replica", "2 replicas", "3 replicas"], start=1):
        database = postgres.create_database(f"replicas_{count}")
        groups[name] = [Daybit(run, database) for _ in range(count)]

    writes = {name: partial(classic_sign_ins(group, USERS).rate, seconds) for name, group in groups.items()}
    sqlite, *shared, plain = run.compare({**writes, "plain table": partial(table.sign_in, seconds)}, rounds=3)
    for figure in shared:
        yield Line(f"sign-ins, {figure.name}", RATE, figure, plain, at_least=2, limit=sqlite)
    yield Line("sign-ins, 3 replicas beside 1", RATE, shared[-1], shared[0], at_least=0.8)

    reads = {name: partial(Load(group, PATHS["isSign"], USERS).rate, 1) for name, group in groups.items()}
    sqlite, *shared, plain = run.compare({**reads, "plain table": partial(table.read, 1)}, rounds=3)
    for figure in shared:
        yield Line(f"`isSign`, {figure.name}", RATE, figure, plain, limit=sqlite)
