#!/usr/bin/env python3
"""Checks that the manual's links lead somewhere, and that the README lists each page."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in HEADING.findall(prose(page))}


def find_faults(root: Path) -> Iterator[str]:
    readme, topics = root / "README.md", sorted(root.glob("docs/*.md"))
    for page in [readme, *topics, *sorted(root.glob("tests/*/README.md"))]:
        for file, anchor in LINK.findall(prose(page)):
            target = page.parent / file if file else page
            if not target.exists():
                yield f"{page}: there is no {file}"
            elif anchor and anchor not in anchors(target):
                yield f"{page}: {target.name} has no heading #{anchor}"
    for page in topics:
        if f"(docs/{page.name})" not in readme.read_text():
            yield f"{readme}: does not list {page.name}"


def main() -> int:
    faults = list(find_faults(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
