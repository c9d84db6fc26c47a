"""Writes one set of the benchmarks' generated shaders into a folder, as source and as SPIR-V."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from large import large_shaders, ubershader
from scaling import scaling_shaders

SETS = {"large": large_shaders, "ubershader": ubershader, "scaling": scaling_shaders}


def compile_glsl(source: Path) -> None:
    command = ["glslangValidator", "-V", "-Od", "--quiet", str(source), "-o", f"{source}.spv"]
    if subprocess.run(command).returncode != 0:
        sys.exit(f"glslangValidator refused {source}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if not shutil.which("glslangValidator"):
        sys.exit("glslangValidator is missing; it is in Debian's glslang-tools")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, text in SETS[arguments.set]().items():
        path = arguments.folder / name
        path.write_text(text)
        if path.suffix != ".txt":
            compile_glsl(path)


if __name__ == "__main__":
    main()
