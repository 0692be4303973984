"""The suites, in the order of the table."""

from collections.abc import Callable, Iterator

from ..run import Run
from ..table import Line
from . import (
    check_in,
    cold_days,
    history,
    imports,
    keys,
    latency,
    memory,
    memory_limit,
    neighbour,
    pressure,
    reads,
    redis_port,
    replicas,
    restart,
    scaling,
    sets,
    sheet,
    sign_ins,
    small_keys,
    soak,
    stalls,
    storage,
    streaks,
    workplace,
)

SUITES: dict[str, Callable[[Run], Iterator[Line]]] = {
    "sign-ins": sign_ins.measure,
    "reads": reads.measure,
    "streaks": streaks.measure,
    "check-in": check_in.measure,
    "sheet": sheet.measure,
    "workplace": workplace.measure,
    "keys": keys.measure,
    "sets": sets.measure,
    "redis-port": redis_port.measure,
    "latency": latency.measure,
    "stalls": stalls.measure,
    "storage": storage.measure,
    "history": history.measure,
    "neighbour": neighbour.measure,
    "import": imports.measure,
    "replicas": replicas.measure,
    "memory": memory.measure,
    "memory-limit": memory_limit.measure,
    "cold-days": cold_days.measure,
    "pressure": pressure.measure,
    "small-keys": small_keys.measure,
    "restart": restart.measure,
    "scaling": scaling.measure,
    "soak": soak.measure,
}
