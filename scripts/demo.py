#!/usr/bin/env python3
"""Warms a folder of shaders through a private daemon, fetches them again and prints the figures."""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

START_SECONDS = 30
Report = dict[str, Any]  # one line of --json


def is_listening(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        return connection.connect_ex(path) == 0


@contextmanager
def private_daemon(program: Path, scratch: str) -> Iterator[None]:
    """Keeps the demo away from the user's own daemon and cache."""
    socket_path = f"{scratch}/socket"
    os.environ.update(SPVCACHE_SOCKET=socket_path, SPVCACHE_DIR=f"{scratch}/cache")
    with subprocess.Popen([program]) as daemon:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(socket_path):
                if daemon.poll() is not None or time.monotonic() > deadline:
                    sys.exit("demo: the daemon did not start")
                time.sleep(0.01)
            yield
        finally:
            daemon.terminate()


def run_client(*command: str | Path) -> tuple[list[Report], float]:
    """Returns the report on each module and the seconds that the whole command took."""
    print("$", *command, flush=True)
    start = time.perf_counter()
    run = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if run.returncode != 0:
        sys.exit(f"demo: {command[1]} ended with status {run.returncode}")
    reports = map(json.loads, run.stdout.splitlines())
    return [report for report in reports if "file" in report], seconds


def count(reports: list[Report], key: str, value: str) -> int:
    return sum(report.get(key) == value for report in reports)


def print_sizes(reports: list[Report]) -> None:
    groups = defaultdict(list)
    for report in reports:
        groups[Path(report["file"]).parent.name].append(report)
    row = "{:<22}{:>9}{:>11}{:>11}{:>11}{:>8}{:>12}".format
    print("\n" + row("", "modules", "optimized", "bytes in", "bytes out", "saved", "optimizer"))
    for name, group in [*sorted(groups.items()), ("all", reports)]:
        before, after, seconds = (sum(report[key] for report in group)
                                  for key in ("in_bytes", "out_bytes", "seconds"))
        print(row(name, len(group), count(group, "status", "optimized"), f"{before:,}",
                  f"{after:,}", f"{1 - after / before:.0%}", f"{seconds * 1000:.2f} ms"))
    print("\nA module can grow, since calls are inlined and marked loops unrolled.\n")


def print_round(title: str, reports: list[Report], seconds: float) -> None:
    print(f"{title}: {count(reports, 'cache', 'hit')} hits, "
          f"{count(reports, 'cache', 'miss')} misses in {seconds * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with spvcache and spvcached")
    parser.add_argument("shaders", type=Path)
    arguments = parser.parse_args()
    client = arguments.build / "spvcache"

    with tempfile.TemporaryDirectory(prefix="spvcache-demo-") as scratch:
        with private_daemon(arguments.build / "spvcached", scratch):
            warmed, warm_seconds = run_client(client, "warm", arguments.shaders)
            fetched, get_seconds = run_client(client, "get", arguments.shaders,
                                              "--out-dir", f"{scratch}/out")
    if not warmed:
        sys.exit(f"demo: no shaders in {arguments.shaders}")
    print_sizes(warmed)
    print_round("warm, on an empty cache", warmed, warm_seconds)
    print_round("get, afterwards", fetched, get_seconds)
    if count(fetched, "cache", "hit") != len(warmed):
        sys.exit("demo: not every shader was a hit")


if __name__ == "__main__":
    main()
