"""Print the C tables that ir/grammar.h declares.

Usage: generate.py spirv.core.grammar.json opcodes.txt allow_list.txt
"""

import json
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Dict, List, Set, Tuple

Entry = Dict[str, Any]
Sections = Dict[str, List[str]]
Name = Tuple[int, bool, str]

# The grammar leaves these operands to the decoration, mode or opcode that the instruction names.
OVERRIDES = {
    "OpDecorate": "ilL",
    "OpDecorateString": "ilL",
    "OpDecorateId": "ilI",
    "OpMemberDecorate": "illL",
    "OpMemberDecorateString": "illL",
    "OpMemberDecorateIdEXT": "illI",
    "OpExecutionMode": "ilL",
    "OpExecutionModeId": "ilI",
    "OpConstant": "lL",
    "OpSpecConstant": "lL",
}

# These say where an instruction stands, rather than what the optimizer may do with it.
PLACING_KINDS = {"KIND_ANNOTATION", "KIND_TYPE", "KIND_CONSTANT", "KIND_TERMINATOR"}

# The instruction sets that have literal operands, and their grammars. Others take ids alone.
SETS_WITH_LITERALS = {
    "DebugInfo": "extinst.debuginfo.grammar.json",
    "OpenCL.DebugInfo.100": "extinst.opencl.debuginfo.100.grammar.json",
    "OpenCL.std": "extinst.opencl.std.100.grammar.json",
}


def read_sections(path: str) -> Sections:
    sections: Sections = {}
    words: List[str] = []
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and line.endswith("]") and " " not in line:
            words = sections.setdefault(line[1:-1], [])
        elif not line.startswith("#"):
            words.extend(line.split())
    return sections


def group_by_value(entries: List[Entry], value_key: str, name_key: str) -> Dict[int, List[Entry]]:
    """Older grammars repeat an entry under each name; newer ones list aliases."""
    groups: Dict[int, List[Entry]] = {}
    for entry in entries:
        entry["names"] = [entry[name_key], *entry.get("aliases", [])]
        groups.setdefault(int(str(entry[value_key]), 0), []).append(entry)
    return dict(sorted(groups.items()))


def names_of(group: List[Entry]) -> List[str]:
    return [name for entry in group for name in entry["names"]]


class Grammar:
    def __init__(self, path: str, opcodes: Sections, allowed: Sections) -> None:
        grammar = json.loads(Path(path).read_text(encoding="utf-8"))
        self.opcodes = opcodes
        self.allowed = allowed
        self.kinds: Dict[str, Entry] = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
        self.instructions = group_by_value(grammar["instructions"], "opcode", "opname")
        self.masks = [
            name
            for name, kind in self.kinds.items()
            if kind["category"] == "BitEnum" and any("parameters" in e for e in kind["enumerants"])
        ]
        self.capabilities: Set[str] = {
            name
            for group in self.enumerants("Capability").values()
            if self.is_allowed("Capability", group)
            for name in names_of(group)
        }

    def enumerants(self, kind: str) -> Dict[int, List[Entry]]:
        return group_by_value(self.kinds[kind]["enumerants"], "value", "enumerant")

    def groups(self, kind: str) -> Dict[int, List[Entry]]:
        return self.instructions if kind == "Opcode" else self.enumerants(kind)

    def is_allowed(self, kind: str, group: List[Entry]) -> bool:
        if kind in self.allowed:
            return any(name in self.allowed[kind] for name in names_of(group))
        needed = group[0].get("capabilities")
        return not needed or not self.capabilities.isdisjoint(needed)

    def letter(self, operand: Entry) -> str:
        kind = operand["kind"]
        if kind in self.masks:
            return str(self.masks.index(kind))
        if kind == "LiteralString":
            return "s"
        is_id = kind.startswith("Id") or kind == "PairIdRefIdRef"
        letter = "i" if is_id else "l"
        return letter.upper() if operand.get("quantifier") == "*" else letter

    def matching_sections(self, group: List[Entry], prefix: str) -> List[str]:
        names = [name[2:] for name in names_of(group)]
        return [
            section
            for section, patterns in self.opcodes.items()
            if section.startswith(prefix)
            and any(fnmatchcase(name, pattern) for pattern in patterns for name in names)
        ]

    def op_info(self, group: List[Entry]) -> str:
        kind = (self.matching_sections(group, "KIND_") + ["KIND_OPAQUE"])[0]
        flags = ["OP_REVIEWED", *self.matching_sections(group, "OP_")]
        if not self.is_allowed("Opcode", group):
            kind, flags = kind if kind in PLACING_KINDS else "KIND_OPAQUE", []
        operands = list(group[0].get("operands", []))
        for leading, flag in (("IdResultType", "OP_HAS_TYPE"), ("IdResult", "OP_HAS_RESULT")):
            if operands and operands[0]["kind"] == leading:
                flags.append(flag)
                operands.pop(0)
        letters = OVERRIDES.get(group[0]["opname"]) or "".join(map(self.letter, operands))
        required = sum("quantifier" not in operand for operand in operands)
        fixed = min(required, len(letters) - len(letters.lstrip("il")))
        id_end = letters.rfind("i", 0, fixed) + 1
        holes = sum(1 << index for index in range(id_end) if letters[index] == "l")
        assert len(letters) - fixed < 8 and holes < 1 << 16, group[0]["opname"]
        fields = [kind, " | ".join(flags) or "0", required, fixed, id_end, holes]
        return "{" + ", ".join(map(str, fields)) + f', "{letters[fixed:]}"' + "}"

    def mask_row(self, kind: str) -> str:
        bits = self.enumerants(kind)
        cells = []
        for bit in range(32):
            group = bits.get(1 << bit)
            if group is None:
                cells.append("?")
                continue
            mark = "" if self.is_allowed(kind, group) else "!"
            cells.append(mark + "".join(map(self.letter, group[0].get("parameters", []))))
        assert max(map(len, cells)) < 8, kind
        return "{" + ", ".join(f'"{cell}"' for cell in cells) + "}"

    def names(self, kind: str) -> List[Name]:
        return [(v, self.is_allowed(kind, g), names_of(g)[0]) for v, g in self.groups(kind).items()]

    def extended_rows(self, name: str, path: Path) -> List[str]:
        rows = []
        for entry in json.loads(path.read_text(encoding="utf-8"))["instructions"]:
            letters = "".join(map(self.letter, entry.get("operands", [])))
            assert len(letters) < 20, entry["opname"]
            if letters.strip("iI"):
                rows.append(f'{{"{name}", {entry["opcode"]}, "{letters}"}}')
        return rows


def print_table(declaration: str, rows: List[str]) -> None:
    print(f"const {declaration} = {{")
    for row in rows:
        print(f"    {row},")
    print("};")


def name_rows(names: List[Name]) -> List[str]:
    return [f'{{{value}, {int(reviewed)}, "{name[:58]}"}}' for value, reviewed, name in names]


def main(grammar_path: str, opcodes_path: str, allow_list_path: str) -> None:
    grammar = Grammar(grammar_path, read_sections(opcodes_path), read_sections(allow_list_path))
    print('/* Made by ir/grammar/generate.py. */\n#include "ir/grammar.h"')
    ops = [f"[{code}] = {grammar.op_info(group)}" for code, group in grammar.instructions.items()]
    print_table("OpInfo grammar_ops[]", [*ops, "[OP_KEPT_NOP] = {.kind = KIND_OPAQUE}"])
    print(f"const uint32_t grammar_op_limit = {max(grammar.instructions) + 1};")
    assert len(grammar.masks) <= 10
    print_table("char grammar_mask_operands[][32][8]", list(map(grammar.mask_row, grammar.masks)))

    extended = [
        row
        for name, file in SETS_WITH_LITERALS.items()
        for row in grammar.extended_rows(name, Path(grammar_path).with_name(file))
    ]
    print_table("ExtendedOp grammar_extended_ops[]", extended)
    print(f"const uint32_t grammar_extended_op_count = {len(extended)};")

    names: List[Name] = []
    starts = ["0"]
    for kind in ("Opcode", "Capability", "Decoration", "ExecutionMode"):
        names += grammar.names(kind)
        starts.append(str(len(names)))
    print_table("GrammarName grammar_names[]", name_rows(names))
    print_table("uint32_t grammar_name_starts[]", starts)

    extensions = [(0, True, name) for name in sorted(grammar.allowed["Extension"])]
    print_table("GrammarName grammar_extensions[]", name_rows(extensions))
    print(f"const uint32_t grammar_extension_count = {len(extensions)};")


if __name__ == "__main__":
    main(*sys.argv[1:])
