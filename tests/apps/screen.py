"""A private X server whose screen can be read after a program has drawn its last frame and gone."""

import ctypes
import os
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools import require_tool

WIDTH, HEIGHT = 800, 600


class Screen:
    def __init__(self, display: str, image: Path) -> None:
        self.display = display
        self.image = image

    def pixels(self) -> list[int]:
        """The image is in xwd's format, which ends with the rows."""
        rows = self.image.read_bytes()[-4 * WIDTH * HEIGHT:]
        return [pixel & 0xffffff for pixel in struct.unpack(f"={WIDTH * HEIGHT}I", rows)]


@contextmanager
def backdrop(display: str) -> Iterator[None]:
    """A window with no background is never repainted, so it keeps what was in front of it."""
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xlib.XOpenDisplay(display.encode()))
    assert connection, f"cannot open the display {display}"
    none = ctypes.c_ulong(0)
    root = ctypes.c_ulong(xlib.XDefaultRootWindow(connection))
    window = ctypes.c_ulong(
        xlib.XCreateSimpleWindow(connection, root, 0, 0, WIDTH, HEIGHT, 0, none, none))
    xlib.XSetWindowBackgroundPixmap(connection, window, none)
    xlib.XMapWindow(connection, window)
    xlib.XSync(connection, 0)
    try:
        yield
    finally:
        xlib.XCloseDisplay(connection)


@contextmanager
def private_screen(folder: Path) -> Iterator[Screen]:
    """Starts black."""
    require_tool("Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nocursor",
               "-nolisten", "tcp", "-noreset", "-fbdir", os.fspath(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            assert number, "Xvfb did not start"
            with backdrop(f":{number}"):
                yield Screen(f":{number}", folder / "Xvfb_screen0")
        finally:
            server.terminate()
