"""A PostgreSQL with its default durability, and the plain table that pgbench drives on it."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from . import tools
from .data import TODAY
from .load import CONNECTIONS, THREADS
from .run import check_equal
from .server import HOST, Server


class Postgres(Server):
    # PostgreSQL refuses to run as root.
    owner = "nobody" if os.geteuid() == 0 else None
    # Unlike SIGKILL, this ends its children too.
    abort_signal = signal.SIGQUIT

    def prepare(self) -> None:
        if self.owner:
            shutil.chown(self.folder, self.owner)
        command = [str(tools.postgres("initdb")), "--username=bench", "--auth=trust", "-E", "UTF8", "--no-sync", "data"]
        subprocess.run(command, cwd=self.folder, user=self.owner, stdout=subprocess.DEVNULL, check=True)

    def command(self) -> list[str | Path]:
        where = ["-h", HOST, "-p", str(self.port), "-k", ""]
        return [tools.postgres("postgres"), "-D", "data", *where, "-N", str(4 * CONNECTIONS)]

    def is_ready(self) -> bool:
        return subprocess.run([tools.postgres("pg_isready"), "--quiet", "-d", self.url_of("postgres")]).returncode == 0

    def url_of(self, database: str) -> str:
        return f"postgres://bench@{HOST}:{self.port}/{database}"

    def sql(self, url: str, statement: str) -> str:
        return tools.output(tools.postgres("psql"), "--no-psqlrc", "-At", "-c", statement, url).strip()

    def create_database(self, name: str) -> str:
        self.sql(self.url_of("postgres"), f"CREATE DATABASE {name}")
        return self.url_of(name)


class PlainTable:
    """A row and a transaction for each sign-in."""

    def __init__(self, server: Postgres) -> None:
        self.server, self.url = server, server.create_database("plain")
        server.sql(self.url, "CREATE TABLE sign_ins (user_id bigint, day date, PRIMARY KEY (user_id, day))")

    def sign_in(self, seconds: int) -> float:
        last_user, rows = self.extent()
        script = (
            "\\set turn :turn + 1\n"
            f"\\set user {last_user} + :turn * {CONNECTIONS} + :client_id\n"
            f"INSERT INTO sign_ins VALUES (:user, '{TODAY}') ON CONFLICT DO NOTHING;\n"
        )
        transactions, rate = self.pgbench(script, seconds)
        check_equal("rows that pgbench added", self.extent()[1] - rows, transactions)
        return rate

    def read(self, seconds: int) -> float:
        script = (
            f"\\set user random(0, {self.extent()[0]})\n"
            f"SELECT 1 FROM sign_ins WHERE user_id = :user AND day = '{TODAY}';\n"
        )
        return self.pgbench(script, seconds)[1]

    def extent(self) -> tuple[int, int]:
        last, rows = self.server.sql(self.url, "SELECT coalesce(max(user_id), 0), count(*) FROM sign_ins").split("|")
        return int(last), int(rows)

    def pgbench(self, script: str, seconds: int) -> tuple[int, float]:
        file = self.server.folder / "script.sql"
        file.write_text(script)
        load = [f"--client={CONNECTIONS}", f"--jobs={THREADS}", f"--time={seconds}", "--protocol=prepared"]
        report = tools.output(tools.postgres("pgbench"), "--no-vacuum", *load, "-Dturn=0", f"--file={file}", self.url)
        return int(re.findall(r"actually processed: (\d+)", report)[0]), float(re.findall(r"tps = (\S+)", report)[0])
