"""Prints the C tables that ir/requirements.h declares."""

from collections.abc import Iterable

import table
from generate import masks_with_operands, print_table

HELD_BY_ID = {"IdScope": "Scope", "IdMemorySemantics": "MemorySemantics"}

# In the order of their enum.
NAMED_KINDS = ["Op", "Capability", "Decoration", "ExecutionMode", "BuiltIn", "GroupOperation",
               "SourceLanguage"]


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


class Requirements:
    def __init__(self) -> None:
        self.kinds = table.read()
        self.masks = masks_with_operands(self.kinds)
        enums = [name for name, kind in self.kinds.items() if kind.category.endswith("Enum")]
        self.order = [*NAMED_KINDS, *(name for name in enums if name not in NAMED_KINDS)]
        self.capabilities = {
            name: entry.value for entry in self.kinds["Capability"].entries for name in entry.names
        }
        self.extensions: dict[str, int] = {}
        self.names: list[str] = []
        self.names_size = 0
        self.enablers: list[int] = []
        self.operands = ["{0}"]

    def enum_operands(self, operands: list[str]) -> list[str]:
        """Those whose place is fixed."""
        found = []
        kinds = [table.kind_of(o) for o in operands if o not in ("IdResultType", "IdResult")]
        for position, written in enumerate(kinds):
            kind = HELD_BY_ID.get(written, written)
            if kind in self.order:
                is_mask = self.kinds[kind].category == "BitEnum"
                fields = [self.order.index(kind), position, int(is_mask), int(kind != written)]
                found.append(braces(fields))
            if kind == "LiteralString" or kind in self.masks:
                break
        return found

    def add_name(self, name: str) -> int:
        self.names.append(f'"{name}\\0"')
        self.names_size += len(name) + 1
        return self.names_size - len(name) - 1

    def row(self, kind: str, entry: table.Entry) -> str:
        capabilities = sorted({self.capabilities[name] for name in entry.capabilities})
        extensions = [
            self.extensions.setdefault(name, len(self.extensions))
            for name in sorted(entry.extensions)
        ]
        operands = self.enum_operands(entry.operands)
        core_from = entry.versions[0].removeprefix("1.") if entry.versions else "NEVER_CORE"
        name = 0 if kind == "Op" else self.add_name(entry.names[0])
        least = sum(operand == table.kind_of(operand) for operand in entry.operands)
        more = least < len(entry.operands) or "LiteralString" in entry.operands
        counts = [least, int(more), core_from, len(capabilities), len(extensions)]
        starts = [name, len(self.enablers), len(self.operands) if operands else 0]
        assert max(starts) < 1 << 16, entry
        self.enablers += [*capabilities, *extensions]
        self.operands += [*operands, "{0}"] if operands else []
        return braces([entry.value, self.order.index(kind), *counts, *starts])

    def rows(self) -> list[str]:
        return [self.row(kind, entry) for kind in self.order for entry in self.kinds[kind].entries]


def main() -> None:
    requirements = Requirements()
    print('/* Made by ir/grammar/requirements.py. */')
    print('#include "ir/requirements.h"')
    rows = requirements.rows()
    print_table("Requirement requirements[]", rows)
    print(f"const uint32_t requirement_count = {len(rows)};")
    print_table("uint16_t requirement_enablers[]", [str(n) for n in requirements.enablers])
    print_table("EnumOperand requirement_operands[]", requirements.operands)
    extensions = [f'"{name[:63]}"' for name in requirements.extensions]
    print_table("char requirement_extensions[][64]", extensions)
    print(f"const uint32_t requirement_extension_count = {len(extensions)};")
    print("const char requirement_names[] =", *requirements.names, ";", sep="\n")
    print_table("char requirement_kinds[][40]", [f'"{kind}"' for kind in requirements.order])


if __name__ == "__main__":
    main()
