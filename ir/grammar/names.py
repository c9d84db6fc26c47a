"""Prints the C names of SPIR-V's opcodes and enumerants, spelt as in the Khronos headers."""

import table

PREAMBLE = """\
/* Made by ir/grammar/names.py. */
#ifndef SPVCACHE_SPIRV_NAMES_H
#define SPVCACHE_SPIRV_NAMES_H

#define SpvMagicNumber 0x07230203U
#define SpvOpCodeMask 0xffffU
#define SpvWordCountShift 16U"""


def print_enum(type_name: str, values: dict[str, int]) -> None:
    print(f"\ntypedef enum {type_name} {{")
    for name, value in values.items():
        print(f"    {name} = {value},")
    print(f"}} {type_name};")


def main() -> None:
    print(PREAMBLE)
    for title, kind in table.read().items():
        values = {name: entry.value for entry in kind.entries for name in entry.names}
        if kind.category == "BitEnum":
            masks = {f"{name}Mask" if name != "None" else "MaskNone": bits
                     for name, bits in values.items()}
            print_enum(f"Spv{title}Mask", {f"Spv{title}{n}": bits for n, bits in masks.items()})
        elif title == "GLSL.std.450":
            values = {"Bad": 0, **values}
            print_enum("GLSLstd450", {f"GLSLstd450{n}": value for n, value in values.items()})
        elif kind.category != "ExtendedInstructions":
            prefix = "Spv" if title == "Op" else f"Spv{title}"
            named = {prefix + name: value for name, value in values.items()}
            print_enum(f"Spv{title}", {**named, f"Spv{title}Max": 0x7FFFFFFF})
    print("\n#endif")


if __name__ == "__main__":
    main()
