"""Finds the programs that the suites run, and installs or builds those that are missing, saying so first."""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / "target" / "bench"
CORES = len(os.sched_getaffinity(0))


class BenchError(Exception):
    """The run cannot give a figure that means anything."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def output(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise BenchError(f"{shlex.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def apt_install(package: str) -> None:
    if not shutil.which("apt-get"):
        raise BenchError(f"Install {package}, and run this again")
    say(f"Installing {package} with apt-get")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    output(*as_root, "apt-get", "update")
    output(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes", package)


def debian(name: str) -> Path:
    """A program from the Debian package of the same name."""
    if not shutil.which(name):
        apt_install(name)
    return Path(shutil.which(name) or name)


def named_by(variable: str) -> Path | None:
    if not (name := os.environ.get(variable)):
        return None
    if not (found := shutil.which(name)):
        raise BenchError(f"{variable} is {name}, which is not a program")
    return Path(found).absolute()


def redis_version(server: str | Path) -> str:
    return output(server, "--version").partition(" v=")[2].split()[0]


def is_redis_8(server: str | Path) -> bool:
    return int(redis_version(server).split(".")[0]) >= 8


@cache
def redis_server() -> Path:
    """A Redis 8 or later. The targets are set against it."""
    if named := named_by("REDIS_SERVER"):
        if not is_redis_8(named):
            raise BenchError(f"REDIS_SERVER is Redis {redis_version(named)}, and the peer must be Redis 8 or later")
        return named
    if (found := shutil.which("redis-server")) and is_redis_8(found):
        return Path(found)
    prefix = HOME / "redis"
    server = prefix / "bin" / "redis-server"
    if not server.exists():
        if not shutil.which("micromamba"):
            raise BenchError("Name a Redis 8 in REDIS_SERVER, or install micromamba, and run this again")
        say("Installing Redis 8 from conda-forge into target/bench/redis")
        output("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "redis-server=8")
    return server


def postgres(name: str) -> Path:
    """One of the newest PostgreSQL's programs, which Debian keeps off the PATH."""

    def servers() -> list[Path]:
        return list(Path("/usr/lib/postgresql").glob("*/bin/postgres"))

    if not servers():
        if found := shutil.which(name):
            return Path(found)
        apt_install("postgresql")
    return max(servers(), key=lambda server: float(server.parts[-3])).with_name(name)


@cache
def built() -> dict[str, Path]:
    say("Building daybit and the limits with cargo")
    command = ["cargo", "build", "--release", "--bins", "--examples", "--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise BenchError("The build failed")
    messages = map(json.loads, done.stdout.splitlines())
    return {each["target"]["name"]: Path(each["executable"]) for each in messages if each.get("executable")}


def daybit() -> Path:
    return named_by("DAYBIT_BIN") or built()["daybit"]


def example(name: str) -> Path:
    beside = daybit().parent / "examples" / name
    return beside if beside.exists() else built()[name]


def setting() -> str:
    """The hardware and the main peer's version, which every figure depends on."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{CORES} cores of {model[1] if model else platform.machine()}, {memory_gib:.0f} GiB, "
        f"Redis {redis_version(redis_server())}."
    )
