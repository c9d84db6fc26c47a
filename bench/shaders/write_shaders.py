"""Writes one set of the benchmarks' generated shaders into a folder, as source and as SPIR-V."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from large import large_shaders, ubershader
from scaling import scaling_shaders


def pass_cases() -> dict[str, str]:
    """Half of the tests' compute shaders, less those that need more than the source."""
    paths = sorted(Path("tests/passes/cases").glob("*/*.comp"))[::2]
    texts = {f"{path.parent.name}-{path.name}": path.read_text() for path in paths}
    return {
        name: text
        for name, text in texts.items()
        # spirv-opt takes very long over the two that are built to be too large.
        if not re.search("^features-|too-large|huge-arrays", name)
        and not re.search("@(glslang|env|status)", text)
    }


SETS = {
    "large": large_shaders,
    "ubershader": ubershader,
    "scaling": scaling_shaders,
    "debug": pass_cases,
}
FLAGS = {"debug": ["-gVS", "--target-env", "vulkan1.1"]}


def compile_glsl(source: Path, flags: list[str]) -> None:
    command = ["glslangValidator", "-V", "-Od", "--quiet", *flags,
               str(source), "-o", f"{source}.spv"]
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
            compile_glsl(path, FLAGS.get(arguments.set, []))


if __name__ == "__main__":
    main()
