"""The slowest sign-in beside each large write: on SQLite, and on a replica that follows the one which writes."""

import json
import random
from collections.abc import Callable, Iterator
from datetime import timedelta

from ..data import TODAY, YESTERDAY, Population, days_until
from ..daybit import SIGN, Daybit, noon
from ..postgres import Postgres
from ..run import Run
from ..stalls import stall_line
from ..table import Line, amount

Case = tuple[str, Callable[[], object]]
"""The name of a large write, and the write itself. What it needs is loaded by then."""


def bit_fields(run: Run, daybit: Daybit) -> Case:
    fields = run.size(100_000, 2_000)
    operations = [{"op": "set", "type": "i64", "offset": 64 * place, "value": -1} for place in range(fields)]
    body = json.dumps({"operations": operations}).encode()
    return f"{amount(fields)} bit fields", lambda: daybit.send("POST", "/v1/bitmaps/fields/fields", body)


def roster(run: Run, daybit: Daybit) -> Case:
    members = run.size(500_000, 5_000)
    body = ("user,name\n" + "".join(f"e{number},Desk {number}\n" for number in range(members))).encode()
    return f"a roster of {amount(members)}", lambda: daybit.send("POST", f"{SIGN}/roster/import", body)


def text_ids(run: Run, daybit: Daybit) -> Case:
    users = run.size(100_000, 1_000)
    rows = (f"e{number},{day}\n" for day in days_until(YESTERDAY, 60) for number in range(users))
    body = ("user,day\n" + "".join(rows)).encode()
    return f"an import of {amount(users)} text ids × 60 days", lambda: daybit.send("POST", f"{SIGN}/import", body)


def dropped_days(run: Run, daybit: Daybit) -> Case:
    users = random.Random(1).sample(range(1 << 32), run.size(20_000, 200))
    rows = (f"{user},{day}\n" for day in days_until(TODAY, 120) for user in users)
    daybit.send("POST", f"{SIGN}/import", ("user,day\n" + "".join(rows)).encode())

    def drop() -> None:
        daybit.call("PUT", SIGN, keep_days=2)
        # This answers once the daily job has run.
        daybit.call("PUT", "/v1/test-clock", now=noon(TODAY + timedelta(1)))

    return f"dropping 120 days of {amount(len(users))} scattered ids", drop


def stored_set(run: Run, daybit: Daybit) -> Case:
    population = Population(run.size(400_000_000, 2_000_000))
    for name, day in (("a", TODAY), ("b", YESTERDAY)):
        daybit.send("PUT", f"/v1/bitmaps/{name}/raw", population.bitmap(day))
    both = {"and": [{"bitmap": "a"}, {"bitmap": "b"}]}
    return f"storing a set of {amount(population.users)} users", lambda: daybit.call("PUT", "/v1/bitmaps/c", set=both)


def measure(run: Run) -> Iterator[Line]:
    postgres = Postgres(run)
    for case in (bit_fields, roster, text_ids, dropped_days, stored_set):
        with run.part() as part:
            daybit = Daybit(part)
            name, work = case(run, daybit)
            daybit.settle()
            yield stall_line(name, daybit, work)
        with run.part() as part:
            database = postgres.create_database(case.__name__)
            author, follower = Daybit(part, database), Daybit(part, database)
            name, work = case(run, author)
            author.await_checkpoint()
            yield stall_line(f"{name}, on a follower", follower, work)
