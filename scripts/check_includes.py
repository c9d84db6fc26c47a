#!/usr/bin/env python3
"""Checks that each folder includes only what the table in docs/architecture.md allows it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = "docs/architecture.md"
ROW = re.compile(r"^\| `([a-z/]+)/` \|[^|]*\|([^|]*)\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]')
UNCHECKED = ("bench", "build", "tests")

# By the start of a header's name. Any other header in no folder of ours counts as libc's.
LIBRARIES = {
    "cjson/": "cJSON", "libdeflate.h": "libdeflate", "lmdb.h": "LMDB", "seccomp.h": "libseccomp",
    "systemd/": "libsystemd", "uv.h": "libuv", "vulkan/": "Vulkan", "xxh": "xxHash",
}

Rules = dict[str, set[str]]


def read_rules(root: Path) -> Rules:
    return {folder: {folder, *re.findall(r"[\w/]+", f"{folders} {libraries}")}
            for folder, folders, libraries in ROW.findall((root / PAGE).read_text())}


def folder_of(path: str, rules: Rules) -> str | None:
    return next((folder for folder in rules if path.startswith(folder + "/")), None)


def source_of(header: str, root: Path, rules: Rules) -> str | None:
    """The folder or library that a header belongs to, or None for libc and generated files."""
    for start, library in LIBRARIES.items():
        if header.startswith(start):
            return library
    if header.startswith(".") or (root / header).is_file():
        return folder_of(header, rules) or header
    return None


def find_faults(root: Path, rules: Rules) -> Iterator[str]:
    for path in sorted(root.glob("*/**/*.[ch]")):
        name = path.relative_to(root).as_posix()
        if name.split("/")[0] in UNCHECKED or name.startswith((".", "debian/")):
            continue
        folder = folder_of(name, rules)
        if not folder:
            yield f"{name}: its folder is not in the table"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            match = INCLUDE.match(line)
            source = source_of(match[1], root, rules) if match else None
            if source and source not in rules[folder]:
                yield f"{name}:{number}: {folder}/ may not include {source}"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    faults = list(find_faults(root, read_rules(root)))
    for fault in faults:
        print(f"{fault} ({PAGE})", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
