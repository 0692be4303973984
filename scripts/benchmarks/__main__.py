"""Measures daybit beside its peers, on loopback, and prints one Markdown table."""

import argparse
import json
import signal
import sys
import time
import traceback
from pathlib import Path

from . import table, tools
from .run import Options, Run
from .suites import SUITES

ENVIRONMENT = """\
environment:
  DAYBIT_BIN    a built daybit to measure (default: cargo build --release)
  REDIS_SERVER  a Redis 8, with redis-cli and redis-benchmark beside it (default: installed if missing)

The exit status is 1 if a suite failed or answers differed. A missed target is only reported."""


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, epilog=ENVIRONMENT, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all but soak)")
    parser.add_argument("--quick", action="store_true", help="small sizes and one round, to check the script")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save the results, with every sample")
    parser.add_argument("--soak-seconds", type=int, metavar="N", help="how long soak runs (default: 600)")
    parsed = parser.parse_args()
    if unknown := [name for name in parsed.suites if name not in SUITES]:
        parser.error(f"no suite is called {', '.join(unknown)}; choose from {', '.join(SUITES)}")
    if parsed.json and not parsed.json.parent.is_dir():
        parser.error(f"there is no folder {parsed.json.parent}")
    if parsed.soak_seconds is not None and parsed.soak_seconds < 1:
        parser.error("--soak-seconds must be at least 1")
    return parsed


def main() -> int:
    parsed = arguments()
    # Unwinding stops the servers and removes their files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = Options(parsed.quick, parsed.soak_seconds)
    tools.daybit()
    setting = tools.setting() + (" Quick sizes: these figures only check the script." if options.quick else "")

    results: dict[str, list[table.Line]] = {}
    failed = []
    for name in parsed.suites or [name for name in SUITES if name != "soak"]:
        tools.say(f"Running {name}")
        started = time.monotonic()
        try:
            with Run(options) as run:
                results[name] = list(SUITES[name](run))
        except Exception:
            traceback.print_exc()
            failed.append(name)
        tools.say(f"  {time.monotonic() - started:.0f} s")

    all_lines = [line for lines in results.values() for line in lines]
    print(table.markdown(all_lines), setting, sep="\n\n")
    if parsed.json:
        suites = {name: [line.as_json() for line in lines] for name, lines in results.items()}
        saved = {"setting": setting, "quick": options.quick, "failed": failed, "suites": suites}
        parsed.json.write_text(json.dumps(saved, indent=2) + "\n")
    if failed:
        tools.say(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


try:
    sys.exit(main())
except tools.BenchError as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    sys.exit(130)
