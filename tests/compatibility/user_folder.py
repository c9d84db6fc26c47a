"""One user's folder, and a build's commands and daemon run in it."""

import json
import os
import socket
import subprocess
import tarfile
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wire_client import Connection

PATIENCE_SECONDS = 60
RELEASE = Path(__file__).resolve().parent / "d942125"


def wait_until(condition: Callable[[], bool], what: str) -> None:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < give_up, f"waited in vain for {what}"
        time.sleep(0.005)


def json_lines(text: bytes) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


class UserFolder:
    """Its paths are relative, so that what the programs print holds no path of this machine."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.build = Path(os.environ["SPVCACHE_BUILD"]).resolve()
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith(("SPVCACHE", "XDG_"))}
        self.environment.update(HOME=str(path), SPVCACHE_SOCKET="socket", SPVCACHE_DIR="cache",
                                SPVCACHE_BACKGROUND_SHARE="100",
                                SPVCACHE_TIMEOUT_MS=str(PATIENCE_SECONDS * 1000))
        self.daemon: subprocess.Popen[bytes] | None = None
        self.sockets: list[socket.socket] = []

    def run(self, program: str, *arguments: str | Path, status: int = 0) -> bytes:
        done = subprocess.run([self.build / program, *arguments], cwd=self.path,
                              env=self.environment, capture_output=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == status and b"Sanitizer" not in done.stderr, done
        return done.stdout

    def spvcache(self, *arguments: str | Path, status: int = 0) -> bytes:
        return self.run("spvcache", *arguments, status=status)

    def show_configuration(self, file: Path) -> bytes:
        """`config` only prints its paths, so they need not exist."""
        (self.path / "config").write_bytes(file.read_bytes())
        usual = self.environment
        self.environment = {"HOME": "/home/player", "SPVCACHE_CONFIG": "config"}
        shown = self.spvcache("config", "--json")
        self.environment = usual
        return shown

    def connect(self) -> Connection:
        peer = socket.socket(socket.AF_UNIX)
        self.sockets.append(peer)
        wait_until(lambda: peer.connect_ex(str(self.path / "socket")) == 0, "the daemon")
        peer.settimeout(PATIENCE_SECONDS)
        return Connection(peer)

    def start(self, *flags: str) -> Connection:
        self.daemon = subprocess.Popen(
            [self.build / "spvcached", "--max-size", "16M", "--workers", "1", *flags],
            cwd=self.path, env=self.environment, stderr=subprocess.DEVNULL)
        return self.connect()

    def stop(self) -> None:
        while self.sockets:
            self.sockets.pop().close()
        if daemon := self.daemon:
            self.daemon = None
            daemon.terminate()
            assert daemon.wait(PATIENCE_SECONDS) == 0, "the daemon did not end well"


class ReleaseTest(unittest.TestCase):
    """Each test has a folder with the recorded shaders, and a cache only if it asks for one."""

    maxDiff = None

    def new_folder(self, *members: str) -> UserFolder:
        scratch = tempfile.TemporaryDirectory(prefix="spvcache-", dir="/tmp")  # a socket's is short
        self.addCleanup(scratch.cleanup)
        with tarfile.open(RELEASE / "folder.tar.xz") as archive:
            archive.extractall(scratch.name, [each for each in archive
                                              if each.name.startswith(("shaders", *members))])
        folder = UserFolder(Path(scratch.name))
        self.addCleanup(folder.stop)
        return folder
