#!/usr/bin/env python3
"""Checks the #include lines of the tree under the given folder, or else the current one.

A folder of the product includes only what the table in docs/architecture.md allows it, and neither
its files nor its folders include each other in a circle. Suites and benchmarks share only through
their support folders.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

PAGE = "docs/architecture.md"
ROW = re.compile(r"^\| `([a-z/]+)/` \|[^|]*\|([^|]*)\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]')
TESTS = ("tests/", "bench/")

# By the start of a header's name. Any other header in no folder of ours counts as libc's.
LIBRARIES = {
    "cjson/": "cJSON", "libdeflate.h": "libdeflate", "lmdb.h": "LMDB", "lz4": "LZ4",
    "seccomp.h": "libseccomp", "systemd/": "libsystemd", "uv.h": "libuv", "vulkan/": "Vulkan",
    "nettle/": "Nettle", "xxh": "xxHash", "zstd": "zstd",
}

Rules = dict[str, set[str]]


class Include(NamedTuple):
    file: str
    line: int
    header: str
    is_ours: bool


def read_rules(root: Path) -> Rules:
    return {folder: {folder, *re.findall(r"[\w/]+", f"{folders} {libraries}")}
            for folder, folders, libraries in ROW.findall((root / PAGE).read_text())}


def read_includes(root: Path) -> Iterator[Include]:
    for path in sorted(root.glob("*/**/*.[ch]")):
        name = path.relative_to(root).as_posix()
        if name.startswith((".", "build/", "debian/")):
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if match := INCLUDE.match(line):
                header = match[1]
                yield Include(name, number, header, header[0] == "." or (root / header).is_file())


def folder_of(path: str, rules: Rules) -> str | None:
    return next((folder for folder in rules if path.startswith(folder + "/")), None)


def check_against_table(include: Include, rules: Rules) -> str | None:
    folder = folder_of(include.file, rules)
    if not folder:
        return f"its folder is not in the table of {PAGE}"
    if include.is_ours:
        source = folder_of(include.header, rules) or include.header
    else:
        source = next((library for start, library in LIBRARIES.items()
                       if include.header.startswith(start)), folder)
    return None if source in rules[folder] else f"{folder}/ may not include {source} ({PAGE})"


def check_sharing(include: Include) -> str | None:
    top, suite = include.file.split("/")[:2]
    allowed = (f"{top}/{suite}/", f"{top}/support/", "tests/support/")
    if include.header.startswith((".", *TESTS)) and not include.header.startswith(allowed):
        return f"{include.header} belongs to another suite; share it through {top}/support/"
    return None


def edges_of(include: Include) -> Iterator[tuple[str, str]]:
    """Between two files, where x.c and x.h are one; and between the folders where they part."""
    yield include.file[:-2], include.header.rpartition(".")[0]
    ours, theirs = include.file.split("/")[:-1], include.header.split("/")[:-1]
    for depth in range(1, min(len(ours), len(theirs)) + 1):
        if ours[:depth] != theirs[:depth]:
            yield "/".join(ours[:depth]) + "/", "/".join(theirs[:depth]) + "/"
            return


def find_circles(includes: list[Include]) -> Iterator[str]:
    graph: dict[str, dict[str, Include]] = defaultdict(dict)
    for include in includes:
        for source, target in edges_of(include):
            if source != target:
                graph[source].setdefault(target, include)
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
        steps = [graph[source].pop(target) for source, target in zip(circle, circle[1:])]
        yield "a circle: " + " -> ".join(circle) + "".join(
            f"\n    {step.file}:{step.line} includes {step.header}" for step in steps)


def find_faults(root: Path) -> Iterator[str]:
    rules, includes = read_rules(root), list(read_includes(root))
    for include in includes:
        is_test = include.file.startswith(TESTS)
        if fault := check_sharing(include) if is_test else check_against_table(include, rules):
            yield f"{include.file}:{include.line}: {fault}"
    yield from find_circles([include for include in includes
                             if include.is_ours and not include.file.startswith(TESTS)])


def main() -> int:
    faults = list(find_faults(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
