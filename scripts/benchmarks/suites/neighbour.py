"""What a busy process on the same core does to a report."""

import os
import subprocess
import sys
from collections.abc import Iterator

from ..data import YESTERDAY, Population, days_until
from ..daybit import SIGN, Daybit
from ..run import Run
from ..table import Line, amount

SPIN = "import time\nprint(flush=True)\nend = time.time() + 60\nwhile time.time() < end: pass"


def measure(run: Run) -> Iterator[Line]:
    # The processes that are started from here on inherit the one core.
    cores = os.sched_getaffinity(0)
    run.callback(os.sched_setaffinity, 0, cores)
    os.sched_setaffinity(0, {max(cores)})
    daybit, population = Daybit(run), Population(run.size(10_000_000, 1_000_000))
    population.load(days_until(YESTERDAY, 30), daybit.put_day)
    daybit.settle()

    def report_ms() -> float:
        return daybit.ask(f"{SIGN}/retention").seconds * 1000

    def beside_busy_process() -> float:
        with subprocess.Popen([sys.executable, "-c", SPIN], stdout=subprocess.PIPE) as busy:
            try:
                assert busy.stdout
                busy.stdout.readline()
                return report_ms()
            finally:
                busy.kill()

    beside, alone = run.compare({"beside": beside_busy_process, "alone": report_ms}, rounds=5)
    yield Line(f"retention of {amount(population.users)} users beside a busy process", "ms", beside, alone, 0.1)
