"""add_unused.py FILE: appends a function that nobody calls, so that the layer takes the module."""
import struct
import sys
from pathlib import Path
from typing import List

FUNCTION, FUNCTION_END, LABEL, BRANCH, RETURN = 54, 56, 248, 249, 253
BLOCKS = 1100


def instruction(opcode: int, *operands: int) -> List[int]:
    return [(len(operands) + 1) << 16 | opcode, *operands]


def main() -> None:
    path = Path(sys.argv[1])
    words = [word for word, in struct.iter_unpack("<I", path.read_bytes())]
    at = 5
    while words[at] & 0xFFFF != FUNCTION:
        at += words[at] >> 16
    # The first function is an entry point, whose type serves.
    result_type, _, _, function_type = words[at + 1:at + 5]
    first = words[3]
    words += instruction(FUNCTION, result_type, first, 0, function_type)
    for label in range(first + 1, first + BLOCKS):
        words += instruction(LABEL, label) + instruction(BRANCH, label + 1)
    words += instruction(LABEL, first + BLOCKS) + instruction(RETURN) + instruction(FUNCTION_END)
    words[3] = first + BLOCKS + 1
    path.write_bytes(struct.pack(f"<{len(words)}I", *words))


if __name__ == "__main__":
    main()
