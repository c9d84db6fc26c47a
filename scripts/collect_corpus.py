#!/usr/bin/env python3
"""Collects the SPIR-V modules that some Debian packages embed in their binaries.

A package that is not installed is downloaded and unpacked by itself, without its dependencies.
"""

import argparse
import hashlib
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PACKAGES = ["gamescope", "mangohud", "mesa-vulkan-drivers", "vkbasalt", "vulkan-tools"]

MAGIC = struct.pack("<I", 0x07230203)
HEADER_BYTES = 20
OP_LINE, OP_CAPABILITY, OP_FUNCTION, OP_FUNCTION_END, OP_NO_LINE = 8, 17, 54, 56, 317


def instructions(data: bytes, offset: int) -> Iterator[tuple[int, int]]:
    """Yields each opcode and the offset after its instruction, while the lengths make sense."""
    while offset + 4 <= len(data):
        opcode, words = struct.unpack_from("<HH", data, offset)
        offset += 4 * words
        if words == 0 or offset > len(data):
            return
        yield opcode, offset


def module_at(data: bytes, start: int) -> bytes:
    """Nothing records a module's length: it ends with the function that no other follows."""
    end = start
    between_functions = False
    for index, (opcode, after) in enumerate(instructions(data, start + HEADER_BYTES)):
        if index == 0 and opcode != OP_CAPABILITY:
            break
        if opcode in (OP_LINE, OP_NO_LINE):
            continue
        if between_functions and opcode != OP_FUNCTION:
            break
        between_functions = opcode == OP_FUNCTION_END
        if between_functions:
            end = after
    return data[start:end]


def embedded_modules(data: bytes) -> Iterator[bytes]:
    start = data.find(MAGIC)
    while start >= 0:
        if module := module_at(data, start):
            yield module
        start = data.find(MAGIC, start + len(MAGIC))


def is_valid(module: bytes) -> bool:
    command = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", "-"]
    return subprocess.run(command, input=module, capture_output=True).returncode == 0


def output_of(*command: str, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def installed_files(package: str) -> list[Path]:
    """Empty if the package is absent, or was removed and left only its configuration."""
    try:
        instances = output_of("dpkg-query", "-Wf", "${db:Status-Status} ${binary:Package}\n",
                              package)
    except subprocess.CalledProcessError:
        return []
    return [Path(name)
            for status, instance in map(str.split, instances.splitlines()) if status == "installed"
            for name in output_of("dpkg-query", "--listfiles", instance).splitlines()]


def downloaded_files(package: str, scratch: Path) -> list[Path]:
    output_of("apt-get", "download", package, cwd=scratch)
    for archive in scratch.glob("*.deb"):
        output_of("dpkg-deb", "--extract", archive.name, "files", cwd=scratch)
    return list(scratch.glob("files/**/*"))


def package_modules(package: str) -> dict[bytes, str]:
    """Maps each distinct valid module to the name of the first file that holds it."""
    found: dict[bytes, str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(installed_files(package) or downloaded_files(package, Path(scratch))):
            if path.is_file() and not path.is_symlink():
                for module in embedded_modules(path.read_bytes()):
                    found.setdefault(module, path.name.split(".")[0])
    return {module: origin for module, origin in found.items() if is_valid(module)}


def collect(folder: Path) -> None:
    seen: set[bytes] = set()
    for package in PACKAGES:
        modules = {module: origin for module, origin in package_modules(package).items()
                   if module not in seen}
        seen.update(modules)
        (folder / package).mkdir(parents=True)
        for module, origin in modules.items():
            digest = hashlib.sha256(module).hexdigest()[:8]
            (folder / package / f"{origin}-{digest}.spv").write_bytes(module)
        print(f"{package}: {len(modules)} modules, {sum(map(len, modules)):,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="made only once every package has been read")
    folder = parser.parse_args().folder
    if folder.exists():
        sys.exit(f"{folder} already exists")
    for tool in ("spirv-val", "dpkg-query", "apt-get"):
        if not shutil.which(tool):
            sys.exit(f"collecting the packaged shaders needs {tool}")

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, "corpus")
        try:
            collect(partial)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error.stderr}`{' '.join(error.cmd)}` failed; `apt-get update` may help")
        partial.rename(folder)


if __name__ == "__main__":
    main()
