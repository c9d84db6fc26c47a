"""Reads and writes spirv.txt, the facts of the SPIR-V registry that the build needs.

A heading gives a kind and its category. Each line under it is one opcode or enumerant:

    value | name and aliases | operands | capabilities | extensions | first core version

Empty fields at the end are left out. An operand is a kind, with ? if optional or * if repeated.
"""

from dataclasses import dataclass, field
from pathlib import Path

PATH = Path(__file__).with_name("spirv.txt")


@dataclass
class Entry:
    value: int
    names: list[str]
    operands: list[str]
    capabilities: list[str]
    extensions: list[str]
    versions: list[str]  # one, or none if it is in no core version

    def line(self) -> str:
        lists = [self.names, self.operands, self.capabilities, self.extensions, self.versions]
        return "|".join([str(self.value), *map(" ".join, lists)]).rstrip("|")


@dataclass
class Kind:
    category: str  # Instructions, ExtendedInstructions, ValueEnum or BitEnum
    entries: list[Entry] = field(default_factory=list)  # sorted by value


def kind_of(operand: str) -> str:
    return operand.rstrip("?*")


def read() -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for line in PATH.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            name, category = line[1:-1].split()
            kind = kinds[name] = Kind(category)
        elif line and not line.startswith("#"):
            value, *lists = (line.split("|") + [""] * 5)[:6]
            kind.entries.append(Entry(int(value), *map(str.split, lists)))
    return kinds


def write(comment: str, kinds: dict[str, Kind]) -> None:
    lines = [f"# {line}" for line in comment.splitlines()]
    for name, kind in kinds.items():
        lines += ["", f"[{name} {kind.category}]", *map(Entry.line, kind.entries)]
    PATH.write_text("\n".join(lines) + "\n", encoding="utf-8")
