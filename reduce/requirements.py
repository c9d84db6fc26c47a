"""Print the C tables that reduce/requirements.h declares.

Usage: PYTHONPATH=ir/grammar requirements.py spirv.core.grammar.json
"""

import sys
from typing import Dict, Iterable, List

from generate import Entry, Grammar, names_of, print_table

HELD_BY_ID = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}


def braces(items: Iterable[object]) -> str:
    return "{" + (", ".join(map(str, items)) or "0") + "}"


def core_from(group: List[Entry]) -> str:
    versions = [entry.get("version", "None") for entry in group]
    return "NEVER_CORE" if "None" in versions else str(max(versions)[2:])


class Requirements:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        enums = [name for name, kind in grammar.kinds.items() if "enumerants" in kind]
        self.kinds = ["Opcode", "Capability", *(name for name in enums if name != "Capability")]
        self.capabilities: Dict[str, int] = {
            name: value
            for value, group in grammar.enumerants("Capability").items()
            for name in names_of(group)
        }
        self.extensions: Dict[str, int] = {}

    def enum_operands(self, operands: List[Entry]) -> List[str]:
        """Those whose place is fixed."""
        found = []
        kinds = [o["kind"] for o in operands if o["kind"] not in ("IdResultType", "IdResult")]
        for position, written in enumerate(kinds):
            kind = HELD_BY_ID.get(written, written)
            if kind in self.kinds:
                is_mask = self.grammar.kinds[kind]["category"] == "BitEnum"
                fields = [self.kinds.index(kind), position, int(is_mask), int(kind != written)]
                found.append(braces(fields))
            if kind == "LiteralString" or kind in self.grammar.masks:
                break
        return found

    def row(self, kind: str, value: int, group: List[Entry]) -> str:
        names = {name for entry in group for name in entry.get("capabilities", [])}
        capabilities = sorted({self.capabilities[name] for name in names})
        extensions = [
            self.extensions.setdefault(name, len(self.extensions))
            for name in sorted({name for entry in group for name in entry.get("extensions", [])})
        ]
        operands = self.enum_operands(group[0].get("operands", group[0].get("parameters", [])))
        assert len(capabilities) <= 12 and len(extensions) <= 6 and len(operands) < 8, group
        counts = [core_from(group), len(capabilities), len(extensions)]
        lists = [braces(capabilities), braces(extensions), braces([*operands, "{0}"])]
        return braces([self.kinds.index(kind), value, *counts, *lists])

    def rows(self) -> List[str]:
        return [
            self.row(kind, value, group)
            for kind in self.kinds
            for value, group in self.grammar.groups(kind).items()
        ]


def main(grammar_path: str) -> None:
    requirements = Requirements(Grammar(grammar_path, {}, {"Capability": []}))
    print('/* Made by reduce/requirements.py. */\n#include "reduce/requirements.h"')
    rows = requirements.rows()
    print_table("Requirement requirements[]", rows)
    print(f"const uint32_t requirement_count = {len(rows)};")
    extensions = [f'"{name[:63]}"' for name in requirements.extensions]
    print_table("char requirement_extensions[][64]", extensions)
    print(f"const uint32_t requirement_extension_count = {len(extensions)};")


if __name__ == "__main__":
    main(*sys.argv[1:])
