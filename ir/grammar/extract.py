"""Rewrites spirv.txt from the grammars of SPIRV-Headers."""

import argparse
import json
from pathlib import Path
from typing import Any

import table

# GLSL.std.450 for its names; the others because they have literal operands. The rest take ids.
EXTENDED_SETS = {
    "GLSL.std.450": "extinst.glsl.std.450.grammar.json",
    "DebugInfo": "extinst.debuginfo.grammar.json",
    "OpenCL.DebugInfo.100": "extinst.opencl.debuginfo.100.grammar.json",
    "OpenCL.std": "extinst.opencl.std.100.grammar.json",
}


def entry_of(item: dict[str, Any]) -> table.Entry:
    operands = item.get("operands", item.get("parameters", []))
    version = item.get("version", "None")
    return table.Entry(
        value=int(str(item.get("opcode", item.get("value"))), 0),
        names=[item.get("opname") or item["enumerant"], *item.get("aliases", [])],
        operands=[operand["kind"] + operand.get("quantifier", "") for operand in operands],
        capabilities=item.get("capabilities", []),
        extensions=item.get("extensions", []),
        versions=[] if version == "None" else [version],
    )


def kind_of(category: str, items: list[dict[str, Any]]) -> table.Kind:
    entries = sorted(map(entry_of, items), key=lambda entry: entry.value)
    if len({entry.value for entry in entries}) < len(entries):
        raise ValueError("it repeats values, as grammars did before they had aliases")
    return table.Kind(category, entries)


def extract(folder: Path) -> None:
    core = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    kinds = {"Op": kind_of("Instructions", core["instructions"])}
    for kind in core["operand_kinds"]:
        if "enumerants" in kind:
            kinds[kind["kind"]] = kind_of(kind["category"], kind["enumerants"])
    for name, file in EXTENDED_SETS.items():
        instructions = json.loads((folder / file).read_bytes())["instructions"]
        kinds[name] = kind_of("ExtendedInstructions", instructions)
    version = "{major_version}.{minor_version}, revision {revision}".format_map(core)
    table.write(f"SPIR-V {version}, from the Khronos Group's SPIRV-Headers (MIT licence).\n"
                "Made by `make spirv-grammar`; table.py describes the format.", kinds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", type=Path, help="a checkout or prefix of SPIRV-Headers")
    folder = parser.parse_args().headers / "include/spirv/unified1"
    try:
        extract(folder)
    except (OSError, ValueError) as error:
        parser.exit(1, f"cannot use the grammar in {folder}: {error}\n")


if __name__ == "__main__":
    main()
