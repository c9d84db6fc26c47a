"""Finds Direct3D bytecode in files, and makes the list of jobs that direct3d.exe reads."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

Job = tuple[bytes, bytes, bytes]  # a vertex, a pixel and a compute shader; some are empty

PIXEL, VERTEX, COMPUTE = 0, 1, 5
# Shader model 2 or 3, and then the comment that holds the compiler's table of constants.
DIRECT3D9_START = re.compile(rb"[\x00\x01][\x02\x03]([\xfe\xff])\xff\xfe\xff..CTAB", re.S)


def contents(folder: Path) -> list[bytes]:
    """Of each distinct file, in the order of their names."""
    return list(dict.fromkeys(path.read_bytes() for path in sorted(folder.rglob("*"))
                              if path.is_file()))


def direct3d9_jobs(folder: Path) -> list[Job]:
    """Direct3D 9 links any vertex shader to any pixel shader, so they are taken in turn."""
    vertex: list[bytes] = []
    pixel: list[bytes] = []
    for data in contents(folder):
        if start := DIRECT3D9_START.search(data):
            (vertex if start[1] == b"\xfe" else pixel).append(data[start.start():])
    return [(vertex[i % len(vertex)], code, b"") for i, code in enumerate(pixel) if vertex]


def word(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset:offset + 4], "little")


def chunk(container: bytes, *names: bytes) -> bytes:
    for i in range(word(container, 28)):
        at = word(container, 32 + 4 * i)
        if container[at:at + 4] in names:
            return container[at + 8:at + 8 + word(container, at + 4)]
    return b""


def varyings(signature: bytes) -> Iterator[tuple[int, int, int]]:
    """The register, component and type of each value that is no system value."""
    for i in range(word(signature, 0)):
        system, kind, register, mask = struct.unpack_from("<IIIB", signature, 16 + 24 * i)
        if system == 0:
            yield from ((register, bit, kind) for bit in range(4) if mask >> bit & 1)


def direct3d11_jobs(folder: Path) -> list[Job]:
    """A pixel shader gets the least used of the vertex shaders that write all its inputs."""
    shaders: dict[int, list[bytes]] = {PIXEL: [], VERTEX: [], COMPUTE: []}
    for data in contents(folder):
        if (start := data.find(b"DXBC")) >= 0:
            container = data[start:start + word(data, start + 24)]
            if program := chunk(container, b"SHDR", b"SHEX"):
                shaders.get(word(program, 0) >> 16, []).append(container)

    jobs: list[Job] = [(b"", b"", code) for code in shaders[COMPUTE]]
    outputs = {code: set(varyings(chunk(code, b"OSGN"))) for code in shaders[VERTEX]}
    uses = dict.fromkeys(outputs, 0)
    for pixel in shaders[PIXEL]:
        inputs = set(varyings(chunk(pixel, b"ISGN")))
        if fitting := [code for code in outputs if inputs <= outputs[code]]:
            vertex = min(fitting, key=lambda code: (uses[code], len(outputs[code])))
            uses[vertex] += 1
            jobs.append((vertex, pixel, b""))
    if unpaired := len(shaders[PIXEL]) - sum(uses.values()):
        print(f"  no vertex shader fits {unpaired} of {len(shaders[PIXEL])} pixel shaders")
    return jobs


def write_jobs(path: Path, jobs: list[Job]) -> None:
    path.write_bytes(b"".join(struct.pack("<I", len(code)) + code for job in jobs for code in job))
