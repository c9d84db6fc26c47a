"""Prints the C tables that steps/spellings.h declares."""

import table

# In the order of Operand, from 1 on. The grammar's own kinds follow, opcodes first.
PLAIN = ["IdRef", "IdResultType", "IdResult", "LiteralInteger", "LiteralString", "LiteralFloat",
         "LiteralContextDependentNumber", "LiteralExtInstInteger", "LiteralSpecConstantOpInteger",
         "PairIdRefLiteralInteger", "PairLiteralIntegerIdRef"]
REPEATS = 0x80


def operand_code(operand: str, codes: dict[str, int]) -> int:
    kind = table.kind_of(operand)
    is_id = kind.startswith(("Id", "PairIdRefIdRef"))
    code = codes.get(kind, codes["IdRef" if is_id else "LiteralInteger"])
    return code | REPEATS * operand.endswith("*")


def main() -> None:
    kinds = table.read()
    codes = {name: code for code, name in enumerate([*PLAIN, *kinds], 1)}
    assert codes["Op"] == len(PLAIN) + 1 and len(codes) < REPEATS
    rows, texts, offset = [], [], 0
    for name, kind in kinds.items():
        for entry in kind.entries:
            operands = [operand_code(operand, codes) for operand in entry.operands]
            rows.append(f"{{{codes[name]}, {entry.value}U, {offset}}}")
            octal = "".join(f"\\{code:03o}" for code in [0, *operands, 0])
            texts.append(f'"{entry.names[0]}{octal}"')
            offset += len(entry.names[0]) + len(operands) + 2
    print('/* Made by steps/spellings.py. */\n#include "steps/spellings.h"')
    print("const Spelling spellings[] = {", ",\n".join(rows), "};", sep="\n")
    print(f"const uint32_t spelling_count = {len(rows)};")
    print("const char spelling_texts[] =", *texts, ";", sep="\n")
    print("const SpellingKind spelling_kinds[] = {")
    for name, kind in kinds.items():
        print(f'    [{codes[name]}] = {{"{name}", {int(kind.category == "BitEnum")}}},')
    print(f"}};\nconst uint32_t spelling_kind_count = {len(codes) + 1};")


if __name__ == "__main__":
    main()
