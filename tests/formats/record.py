"""Records a conversation with a build's daemon, and packs it with the cache that it leaves.

Usage, from the repository's root: record.py BUILD ARCHIVE.tar.xz
The frames are put together here, from docs/protocol.md, and owe nothing to protocol/.
"""
import ctypes
import json
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OPTIMIZE, STATS, STOP, CLEAR, FLUSH, DENY, UNDENY, LIST, GET = range(1, 10)
RESULT, ERROR = 0x81, 0xFF
NO_WAIT, NO_CODE = 1, 2
INVALID = 2
KERNEL = (b"OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\n"
          b"OpMemoryModel Physical64 OpenCL\n")


class Hash(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def deny_body(code: bytes, note: bytes = b"", with_code: bool = False) -> bytes:
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    xxh3.restype = Hash
    digest = xxh3(code, ctypes.c_size_t(len(code)))
    return (struct.pack("<I", 22 + len(note)) + struct.pack(">QQ", digest.high, digest.low)
            + struct.pack("<H", len(note)) + note + (code if with_code else b""))


def request(code: bytes = b"", options: bytes = b"", ticket: bytes = b"", flags: int = 0,
            clock: bytes = b"") -> bytes:
    name = b"recorded"
    middle = options + name + clock
    middle += bytes(-(28 + len(middle)) % 8)
    return struct.pack("<IBBHI16s", 28 + len(middle), flags, bool(clock), len(name), len(options),
                       ticket) + middle + code


def option(tag: int, value: bytes) -> bytes:
    return struct.pack("<II", tag, len(value)) + value


def values(ids: range) -> bytes:
    return option(6, b"".join(struct.pack("<IIQ", each, 4, 9) for each in ids))


class Recorder:
    def __init__(self, path: str) -> None:
        self.daemon = socket.socket(socket.AF_UNIX)
        for _ in range(1000):
            if self.daemon.connect_ex(path) == 0:
                break
            time.sleep(0.01)
        self.frames: list[bytes] = []

    def ask(self, kind: int, body: bytes = b"", wrong: bool = False) -> bytes:
        """Leaves out what an older daemon refuses, unless it is `wrong` on purpose."""
        frame = struct.pack("<4sBBHII", b"SPVC", 1, kind, 0, len(self.frames) + 1, len(body)) + body
        self.daemon.sendall(frame)
        header = self.daemon.recv(16, socket.MSG_WAITALL)
        size = struct.unpack_from("<I", header, 12)[0]
        reply = self.daemon.recv(size, socket.MSG_WAITALL) if size else b""
        if not wrong and (header[5] == ERROR or (header[5] == RESULT and reply[4] == INVALID)):
            print(f"left out: type {kind}: {reply[:100]!r}")
            return b""
        self.frames.append(frame + header + reply)
        return reply


def compile_shader(path: str, folder: Path, *flags: str) -> bytes:
    output = folder / (Path(path).name + ".spv")
    subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.1", *flags, path,
                    "-o", output], check=True)
    return output.read_bytes()


def ask_for_variants(talk: Recorder, code: bytes) -> None:
    ticket = talk.ask(OPTIMIZE, request(code))[16:32]
    for options in (option(1, struct.pack("<I", 2)), option(1, struct.pack("<I", 1 | 4)),
                    option(2, struct.pack("<I", 0x20)) + option(3, b"main\0"),
                    option(4, b"cfg-cleanup\0"), option(5, b"ssa-rewrite\0"),
                    values(range(1, 3)), values(range(100, 170))):
        talk.ask(OPTIMIZE, request(options=options, ticket=ticket))


def ask_about_denials(talk: Recorder, denied: bytes, pardoned: bytes) -> None:
    if not talk.ask(FLUSH):
        return
    talk.ask(DENY, deny_body(denied, b"flickers", with_code=True))
    talk.ask(DENY, deny_body(pardoned))
    talk.ask(UNDENY, deny_body(pardoned))
    talk.ask(GET, deny_body(pardoned), wrong=True)
    talk.ask(OPTIMIZE, request(denied))
    talk.ask(GET, deny_body(denied))
    talk.ask(LIST)


def converse(talk: Recorder, folder: Path) -> None:
    sample = compile_shader("tests/cli/sample.comp", folder)
    variants = compile_shader("tests/cli/variants.comp", folder)
    over_a_page = compile_shader("tests/ir/sample.frag", folder, "-g")
    kernel = subprocess.check_output(["spirv-as", "--target-env", "spv1.0", "-o", "-"],
                                     input=KERNEL)
    lapsed = talk.ask(OPTIMIZE, request(sample))[16:32]
    talk.ask(CLEAR)
    talk.ask(OPTIMIZE, request(ticket=lapsed))
    for code in (over_a_page, over_a_page, kernel):
        talk.ask(OPTIMIZE, request(code))
    ask_for_variants(talk, variants)
    clock = talk.ask(FLUSH).partition(b"clock")[2][:8]
    talk.ask(OPTIMIZE, request(sample, flags=NO_CODE, clock=clock))
    talk.ask(OPTIMIZE, request(sample[:102]), wrong=True)
    talk.ask(OPTIMIZE, request(sample, option(0x7FFFFFFF, b"new!")), wrong=True)
    talk.ask(OPTIMIZE, request(sample, flags=0x80), wrong=True)
    talk.ask(OPTIMIZE, b"abc", wrong=True)
    talk.ask(0x7F, b"a newer request", wrong=True)
    ask_about_denials(talk, compile_shader("tests/broken/misfires.comp", folder), sample)
    talk.ask(STATS)
    talk.ask(OPTIMIZE, request(sample, option(5, b"cfg-cleanup\0"), flags=NO_WAIT))
    talk.ask(STOP)


def record(build: Path, folder: Path) -> None:
    # Relative places, so that the statistics hold no path of this machine.
    places = dict(os.environ, SPVCACHE_SOCKET="socket", SPVCACHE_DIR="cache")

    def command(*arguments: str) -> bytes:
        return subprocess.check_output([build / "spvcache", *arguments], cwd=folder, env=places)

    with subprocess.Popen([build / "spvcached", "--max-size", "4M", "--exit-when-idle", "5"],
                          cwd=folder, env=places):
        talk = Recorder(str(folder / "socket"))
        with talk.daemon:
            converse(talk, folder)
    (folder / "conversation").write_bytes(b"".join(talk.frames))
    command("warm", "sample.comp.spv")
    stats = json.loads(command("stats", "--json"))
    command("stop")
    version = re.findall("0x[0-9a-f]+", (build / "gen/optimizer_version.c").read_text())[0]
    (folder / "facts").write_bytes(struct.pack(
        "<4Q", int(version, 16), stats["entries"], stats["bytes"],
        int(stats.get("generation", "0"), 16)))


def main() -> None:
    if len(sys.argv) != 3 or os.geteuid() != 0:
        sys.exit(f"{__doc__}Entries belong to a uid, so run it as root or under `unshare -r`.")
    with tempfile.TemporaryDirectory() as folder:
        record(Path(sys.argv[1]).resolve(), Path(folder))
        subprocess.run(["tar", "-cJf", sys.argv[2], "-C", folder, "--numeric-owner", "--mtime=@0",
                        "--exclude=*-lock", "cache", "conversation", "facts"], check=True)


if __name__ == "__main__":
    main()
