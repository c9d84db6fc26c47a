"""Prints the C tables that ir/grammar.h declares, from the three text files beside it."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

import table
from table import Entry, kind_of

Sections = dict[str, list[str]]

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

# For opcodes that opcodes.txt gives no place.
PLACES = {
    "KIND_TYPE": "PLACE_GLOBALS",
    "KIND_CONSTANT": "PLACE_GLOBALS",
    "KIND_SPEC_CONSTANT": "PLACE_GLOBALS",
    "KIND_PURE": "PLACE_BLOCK",
    "KIND_TEXTURE": "PLACE_BLOCK",
}

# The reader reviews these one by one, or finds their ids by rules of their own.
NEVER_USUAL = {"OpTypeUntypedPointerKHR", "OpSpecConstantOp", "OpSwitch", "OpGroupMemberDecorate"}

# In the order of GrammarSet.
NAMED_KINDS = ["Op", "Capability", "Decoration", "ExecutionMode"]


def read_sections(file: str) -> Sections:
    sections: Sections = {}
    words: list[str] = []
    for line in table.PATH.with_name(file).read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and line.endswith("]") and " " not in line:
            words = sections.setdefault(line[1:-1], [])
        elif not line.startswith("#"):
            words.extend(line.split())
    return sections


def masks_with_operands(kinds: dict[str, table.Kind]) -> list[str]:
    return [
        name
        for name, kind in kinds.items()
        if kind.category == "BitEnum" and any(entry.operands for entry in kind.entries)
    ]


@dataclass
class Op:
    name: str
    kind: str
    flags: list[str]
    place: str
    required: int
    letters: str

    def __post_init__(self) -> None:
        self.fixed = min(self.required, len(self.letters) - len(self.letters.lstrip("il")))
        self.tail = self.letters[self.fixed:]
        self.id_end = self.letters.rfind("i", 0, self.fixed) + 1
        self.holes = sum(1 << at for at in range(self.id_end) if self.letters[at] == "l")
        assert len(self.tail) < 8 and self.holes < 1 << 16, self.name

    def info(self) -> str:
        return row(self.kind, " | ".join(self.flags) or "0", self.required, self.fixed,
                   self.id_end, self.holes, f'"{self.tail}"')

    def shape(self) -> str:
        leading = 1 + ("OP_HAS_TYPE" in self.flags) + ("OP_HAS_RESULT" in self.flags)
        assert "OP_HAS_RESULT" in self.flags or leading == 1, self.name
        least = leading + self.required
        id_tail = self.tail == "I" and self.id_end == self.fixed
        if ("OP_REVIEWED" not in self.flags or self.name in NEVER_USUAL
                or self.kind in ("KIND_PREAMBLE", "KIND_ENTRY")):
            lengths = 0
        elif id_tail or self.tail == "L" or self.place == "PLACE_NAMES":
            lengths = 0x10000 - least
        else:
            lengths = int(self.required == self.fixed)
        return row(self.id_end, self.holes, least, lengths, 0xFFFF * id_tail, leading, self.place)


def row(*fields: object) -> str:
    return "{" + ", ".join(map(str, fields)) + "}"


class Grammar:
    def __init__(self) -> None:
        self.kinds = table.read()
        self.opcodes = read_sections("opcodes.txt")
        self.allowed = read_sections("allow_list.txt")
        self.masks = masks_with_operands(self.kinds)
        for kind in self.allowed.keys() & self.kinds.keys():
            known = {name for entry in self.kinds[kind].entries for name in entry.names}
            unknown = set(self.allowed[kind]) - known
            assert not unknown, f"allow_list.txt names what the grammar lacks: {unknown}"
        self.capabilities = {
            name
            for entry in self.kinds["Capability"].entries
            if self.is_allowed("Capability", entry)
            for name in entry.names
        }

    def is_allowed(self, kind: str, entry: Entry) -> bool:
        if kind in self.allowed:
            return any(name in self.allowed[kind] for name in entry.names)
        return not entry.capabilities or not self.capabilities.isdisjoint(entry.capabilities)

    def letter(self, operand: str) -> str:
        kind = kind_of(operand)
        if kind in self.masks:
            return str(self.masks.index(kind))
        if kind == "LiteralString":
            return "s"
        is_id = kind.startswith("Id") or kind == "PairIdRefIdRef"
        letter = "i" if is_id else "l"
        return letter.upper() if operand.endswith("*") else letter

    def letters(self, operands: list[str]) -> str:
        return "".join(map(self.letter, operands))

    def matching_sections(self, entry: Entry, prefix: str) -> list[str]:
        names = [name[2:] for name in entry.names]
        return [
            section
            for section, patterns in self.opcodes.items()
            if section.startswith(prefix)
            and any(fnmatchcase(name, pattern) for pattern in patterns for name in names)
        ]

    def op(self, entry: Entry) -> Op:
        kind = (self.matching_sections(entry, "KIND_") + ["KIND_OPAQUE"])[0]
        flags = ["OP_REVIEWED", *self.matching_sections(entry, "OP_")]
        place = (self.matching_sections(entry, "PLACE_") + [PLACES.get(kind, "PLACE_VARIES")])[0]
        if not self.is_allowed("Op", entry):
            place = "PLACE_VARIES"
            kind, flags = kind if kind in PLACING_KINDS else "KIND_OPAQUE", []
        operands = list(entry.operands)
        for leading, flag in (("IdResultType", "OP_HAS_TYPE"), ("IdResult", "OP_HAS_RESULT")):
            if operands[:1] == [leading]:
                flags.append(flag)
                operands.pop(0)
        letters = OVERRIDES.get(entry.names[0]) or self.letters(operands)
        required = sum(operand == kind_of(operand) for operand in operands)
        return Op(entry.names[0], kind, flags, place, required, letters)

    def mask_row(self, kind: str) -> str:
        cells = {}
        for entry in self.kinds[kind].entries:
            mark = "" if self.is_allowed(kind, entry) else "!"
            cells[entry.value] = mark + self.letters(entry.operands)
        assert max(map(len, cells.values())) < 8, kind
        return "{" + ", ".join(f'"{cells.get(1 << bit, "?")}"' for bit in range(32)) + "}"

    def name_rows(self, kind: str) -> list[str]:
        return [
            name_row(entry.value, self.is_allowed(kind, entry), entry.names[0])
            for entry in self.kinds[kind].entries
        ]

    def extended_rows(self) -> list[str]:
        rows = []
        for name, kind in self.kinds.items():
            for entry in kind.entries if kind.category == "ExtendedInstructions" else []:
                letters = self.letters(entry.operands)
                assert len(letters) < 20, entry.names
                if letters.strip("iI"):
                    rows.append(f'{{"{name}", {entry.value}, "{letters}"}}')
        return rows


def print_table(declaration: str, rows: list[str]) -> None:
    print(f"const {declaration} = {{")
    for row in rows:
        print(f"    {row},")
    print("};")


def name_row(value: int, reviewed: bool, name: str) -> str:
    assert len(name) < 75, name
    return f'{{{value}, {int(reviewed)}, "{name}"}}'


def main() -> None:
    grammar = Grammar()
    print('/* Made by ir/grammar/generate.py. */\n#include "ir/grammar.h"')
    instructions = grammar.kinds["Op"].entries
    ops = {entry.value: grammar.op(entry) for entry in instructions}
    infos = [f"[{value}] = {op.info()}" for value, op in ops.items()]
    print_table("OpInfo grammar_ops[]", [*infos, "[OP_KEPT_NOP] = {.kind = KIND_OPAQUE}"])
    shapes = [f"[{value}] = {op.shape()}" for value, op in ops.items()]
    print_table("OpShape grammar_shapes[]", [*shapes, "[OP_KEPT_NOP] = {.leading = 1}"])
    print(f"const uint32_t grammar_op_limit = {instructions[-1].value + 1};")
    assert len(grammar.masks) <= 10
    print_table("char grammar_mask_operands[][32][8]", list(map(grammar.mask_row, grammar.masks)))

    extended = grammar.extended_rows()
    print_table("ExtendedOp grammar_extended_ops[]", extended)
    print(f"const uint32_t grammar_extended_op_count = {len(extended)};")

    names: list[str] = []
    starts = ["0"]
    for kind in NAMED_KINDS + grammar.masks:
        names += grammar.name_rows(kind)
        starts.append(str(len(names)))
    print_table("GrammarName grammar_names[]", names)
    print_table("uint32_t grammar_name_starts[]", starts)

    extensions = [name_row(0, True, name) for name in sorted(grammar.allowed["Extension"])]
    print_table("GrammarName grammar_extensions[]", extensions)
    print(f"const uint32_t grammar_extension_count = {len(extensions)};")


if __name__ == "__main__":
    main()
