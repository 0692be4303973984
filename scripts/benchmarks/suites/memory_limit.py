"""The peak resident size under `--max-memory`, beside requests that would take far more, and the sign-ins refused."""

import io
import random
import socket
import uuid
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event

from ..data import TODAY
from ..daybit import SIGN, Daybit
from ..run import Run
from ..server import HOST
from ..stalls import PROBE, USERS, stall_line
from ..table import Figure, Line, amount
from ..tools import BenchError

MIB = 1 << 20
LIMIT_MIB = 400
MOST_RESIDENT_MIB = 500

Case = tuple[str, Callable[[], object]]
"""The name of some requests, and the function that sends them. What they need is loaded by then."""


class LimitedDaybit(Daybit):
    def command(self) -> list[str | Path]:
        return [*super().command(), "--max-memory", f"{LIMIT_MIB}MiB"]


def offer(daybit: Daybit, method: str, path: str, body: bytes | None = None) -> bool:
    """Says whether the request was taken. A refusal may also come as a closed connection."""
    with suppress(BenchError, ConnectionError):
        daybit.send(method, path, body)
        return True
    return False


def at_once(count: int, work: Callable[[], object]) -> None:
    with ThreadPoolExecutor(count) as pool:
        for future in [pool.submit(work) for _ in range(count)]:
            future.result()


def read_and_drop(daybit: Daybit, path: str) -> None:
    """Keeping large replies would stall this process, which also times the sign-ins."""
    piece = bytearray(MIB // 4)
    with daybit.open("GET", path) as reply:
        while reply.readinto(piece):
            pass


def load_sheet(run: Run, daybit: Daybit) -> int:
    rows = run.size(100_000, 2_000)
    daybit.put_day(TODAY, b"\xff" * (rows // 8))
    return rows


def slow_readers(run: Run, daybit: Daybit) -> Case:
    rows = load_sheet(run, daybit)

    def start_reading() -> None:
        with ExitStack() as readers:
            for _ in range(24):
                reader = readers.enter_context(socket.create_connection((HOST, daybit.port)))
                reader.sendall(f"GET {SIGN}/sheet?limit={rows} HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
                reader.recv(1)

    return f"24 slow readers of {amount(rows)} rows of a sheet", start_reading


def empty_sets(run: Run, daybit: Daybit) -> Case:
    sets = run.size(2_700_000, 50_000)
    body = b'{"set":{"or":[' + b",".join([b"{}"] * sets) + b"]}}"
    return f"a query of {amount(sets)} empty sets", lambda: offer(daybit, "POST", "/v1/query", body)


def too_many_ids(run: Run, daybit: Daybit) -> Case:
    ids = run.size(4_000_000, 200_000)
    body = b'{"add":[' + b",".join([b"7"] * ids) + b"]}"
    return f"12 bodies of {amount(ids)} ids", lambda: at_once(
        12, lambda: offer(daybit, "POST", "/v1/bitmaps/tag/users", body)
    )


def raw_upload(run: Run, daybit: Daybit) -> Case:
    size_mib = run.size(380, 4)
    body = random.Random(1).randbytes(MIB) * size_mib

    def upload() -> None:
        daybit.send("PUT", "/v1/bitmaps/large/raw", body)
        daybit.await_checkpoint()

    return f"a raw upload of {size_mib} MiB", upload


def huge_cell(run: Run, daybit: Daybit) -> Case:
    size_mib, workbook = run.size(600, 4), io.BytesIO()
    sheet = "xl/worksheets/sheet1.xml"
    ordinary = zipfile.ZipFile(io.BytesIO(daybit.send("GET", f"{SIGN}/sheet.xlsx")))
    with ordinary, zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as swollen:
        for name in set(ordinary.namelist()) - {sheet}:
            swollen.writestr(name, ordinary.read(name))
        with swollen.open(sheet, "w") as part:
            part.write(b'<worksheet><sheetData><row><c t="inlineStr"><is><t>')
            part.writelines(b"x" * MIB for _ in range(size_mib))
            part.write(b"</t></is></c></row></sheetData></worksheet>")
    return f"a workbook's cell of {size_mib} MiB", lambda: offer(daybit, "POST", f"{SIGN}/import", workbook.getvalue())


def uuids(run: Run, daybit: Daybit) -> Case:
    users, dice = run.size(500_000, 2_000), random.Random(1)

    def import_until_full() -> None:
        for _ in range(run.size(30, 2)):
            rows = "".join(f"{uuid.UUID(int=dice.getrandbits(128))},{TODAY}\n" for _ in range(users))
            if not offer(daybit, "POST", f"{SIGN}/import", f"user,day\n{rows}".encode()):
                return

    return f"imports of {amount(users)} UUIDs until one is refused", import_until_full


def refused_sign_ins(daybit: Daybit, work: Callable[[], object]) -> int:
    daybit.call("PUT", PROBE)
    done = Event()

    def sign_in_until_done() -> int:
        refused = 0
        while not done.wait(0.002):
            refused += not offer(daybit, "POST", f"{PROBE}/users/new-{next(USERS)}/sign-in")
        return refused

    with ThreadPoolExecutor(1) as pool:
        probe = pool.submit(sign_in_until_done)
        try:
            work()
        finally:
            done.set()
        return probe.result()


def measure(run: Run) -> Iterator[Line]:
    for case in (slow_readers, empty_sets, too_many_ids, raw_upload, huge_cell, uuids):
        with run.part() as part:
            daybit = LimitedDaybit(part)
            name, work = case(run, daybit)
            refused = refused_sign_ins(daybit, work)
            peak, limit = Figure("daybit", [daybit.resident_bytes(peak=True) / MIB]), Figure("the limit", [LIMIT_MIB])
            yield Line(f"peak memory with {name}", "MiB", peak, limit, at_most=MOST_RESIDENT_MIB)
            yield Line(f"refused beside {name}", "sign-ins", Figure("daybit", [refused]), at_most=0)
    with run.part() as part:
        reader = Daybit(part)
        rows = load_sheet(run, reader)
        yield stall_line(
            f"16 readers of {amount(rows)} rows of a sheet",
            reader,
            lambda: at_once(16, lambda: read_and_drop(reader, f"{SIGN}/sheet?limit={rows}")),
        )
