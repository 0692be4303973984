"""From starting the process to being ready, beside Redis loading the same bitmaps from its snapshot."""

from collections.abc import Callable, Iterator

from ..data import TODAY, Population, days_until
from ..daybit import Daybit
from ..peers import Redis
from ..run import Run, Timed, timed
from ..server import Server
from ..table import Line, amount


def measure(run: Run) -> Iterator[Line]:
    users, days = run.size(100_000_000, 2_000_000), days_until(TODAY, 30)
    daybit, redis = Daybit(run), Redis(run)
    Population(users).load(days, daybit.put_day, redis.put_day)
    redis.client.save()
    ours, theirs = run.race(
        {
            "daybit": lambda: restart(daybit, lambda: daybit.classic_count("signAllMonth")),
            "Redis": lambda: restart(redis, lambda: redis.combine("AND", days)),
        },
        rounds=5,
    )
    yield Line(f"restart with {amount(users)} users × {len(days)} days", "ms", ours, theirs, at_least=1)


def restart(server: Server, count: Callable[[], int]) -> Timed[object]:
    server.stop()
    return timed(server.start).map(lambda _: count())
