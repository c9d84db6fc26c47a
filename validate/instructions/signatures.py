"""Prints the C tables that signatures.h declares. Needs PYTHONPATH=ir/grammar."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import table
from generate import print_table

# The words of Relation. The others are those of Shape.
RELATIONS = {"same", "component", "of_component", "as_wide", "as_long", "as_first",
             "wide_as_first", "long_as_first", "constant", "computable", "type", "ray_query",
             "execution_scope", "memory_scope", "semantics", "ieee"}

TABLES = {"Op": "core_signatures", "GLSL.std.450": "glsl_signatures"}


@dataclass
class Row:
    kind: str
    patterns: list[str]
    terms: list[list[str]]
    check: str

    def matches(self, entry: table.Entry) -> bool:
        names = [name.removeprefix("Op") for name in entry.names]
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.patterns)

    def verify(self, entry: table.Entry) -> None:
        """A term on a literal would make the validator take it for an id."""
        operands = [o for o in entry.operands if o not in ("IdResultType", "IdResult")]
        assert len(self.terms) - 1 <= len(operands), entry.names
        assert self.kind == "Op" or len(self.terms) - 1 == len(operands), entry.names
        for term, operand in zip(self.terms[1:], operands):
            assert not term or operand.startswith("Id"), entry.names

    def initializer(self) -> str:
        check = f"CHECK_{self.check or 'nothing'}"
        return f"{{{check}, {len(self.terms) - 1}, {{{', '.join(map(term_of, self.terms))}}}}}"


def term_of(words: list[str]) -> str:
    shape = " | ".join(f"SHAPE_{word.upper()}" for word in words if word not in RELATIONS)
    relations = " | ".join(f"IS_{word.upper()}" for word in words if word in RELATIONS)
    return f"{{{shape or 0}, {relations or 0}}}"


def read_rows() -> list[Row]:
    rows = []
    defined: dict[str, list[str]] = {"-": []}
    kind = ""
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#") or not line:
            continue
        if "=" in line:
            name, _, *words = line.split()
            defined[name] = words
        elif ":" not in line:
            kind = line[1:-1]
        else:
            patterns, terms, check = (line + ":").split(":")[:3]
            expanded = [[part for word in term.split() for part in defined.get(word, [word])]
                        for term in terms.split(",")]
            rows.append(Row(kind, patterns.split(), expanded, check.strip()))
    return rows


def main() -> None:
    print("/* Made by validate/instructions/signatures.py. */")
    print('#include "validate/instructions/signatures.h"')
    rows = read_rows()
    print_table("Signature signatures[]", ["{0}", *(row.initializer() for row in rows)])
    unused = set(range(len(rows)))
    kinds = table.read()
    for kind, name in TABLES.items():
        entries = kinds[kind].entries
        cells = []
        for entry in entries:
            for index, row in enumerate(rows):
                if row.kind == kind and row.matches(entry):
                    row.verify(entry)
                    unused.discard(index)
                    cells.append(f"[{entry.value}] = {index + 1}")
                    break
        print_table(f"uint8_t {name}[{entries[-1].value + 1}]", cells)
    print(f"const uint32_t glsl_signature_count = sizeof {TABLES['GLSL.std.450']};")
    assert not unused, [rows[index].patterns for index in unused]


if __name__ == "__main__":
    main()
