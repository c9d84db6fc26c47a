"""Launches a program as one player would, whose caches start empty and last between launches."""

import ctypes
import json
import os
import resource
import select
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from timer_log import Calls, read_calls

HANG_SECONDS = 300
PR_SET_CHILD_SUBREAPER = 36
# In a launch's log folder: the two timers' logs, and what the program printed.
CALLS, DRIVER_CALLS, OUTPUT = "above.so.log", "below.so.log", "output"
# The variables that ask the timers for the driver's statistics, and for what it must compile.
DETAILS, COMPILES = "RIG_DETAILS", "RIG_COMPILES"

DATABASE_RECORD_BYTES = 28  # in an index of Mesa's database cache, whose header is shorter


class RigError(Exception):
    pass


@dataclass
class Program:
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # their text, by path within the home
    input: str = ""
    # For a program that does not end by itself: says by the launch's log folder when to stop it.
    is_done: Callable[[Path], bool] | None = None


@dataclass
class Rig:
    parts: Path  # the rig's own programs and layers
    spvcache: Path
    environment: dict[str, str]  # selects the driver


@dataclass
class Launch:
    calls: Calls  # as the program made them
    cache_entries: int  # that the driver added to its cache, which it does for each compile
    log: Path
    driver_calls: Calls  # as the driver got them, if the lower timer ran
    processor_seconds: float  # of the whole program


@dataclass
class Precompilation:
    processor_seconds: float  # of the command, its children and the daemon
    report: dict[str, Any]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def write_manifest(folder: Path, library: Path) -> str:
    """Returns the layer's name."""
    name = f"VK_LAYER_SPVCACHE_timer_{library.stem}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.json").write_text(json.dumps({
        "file_format_version": "1.1.2",
        "layer": {"name": name, "type": "GLOBAL", "library_path": str(library),
                  "api_version": "1.4.0", "implementation_version": "1", "description": name,
                  "disable_environment": {"RIG_NO_TIMER": "1"}}}))
    return name


class Player:
    def __init__(self, rig: Rig, home: Path) -> None:
        self.rig = rig
        self.home = home
        home.mkdir()
        # The loader looks here first for implicit layers, and puts explicit ones below them all.
        write_manifest(home / ".config/vulkan/implicit_layer.d", rig.parts / "above.so")
        self.lower_timer = write_manifest(home / ".config/vulkan/explicit_layer.d",
                                          rig.parts / "below.so")
        self.launches = 0

    def copy(self, home: Path) -> "Player":
        """Another player, with the caches that this one has now."""
        other = Player(self.rig, home)
        shutil.copytree(self.home, home, symlinks=True, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("launch-*"))
        return other

    def cache_entries(self) -> int:
        indexes = self.home.glob("driver/mesa_shader_cache_db/part*/mesa_cache.idx")
        return (sum(1 for _ in self.home.glob("driver/mesa_shader_cache/??/*")) +
                sum(index.stat().st_size // DATABASE_RECORD_BYTES for index in indexes))

    def own_caches(self) -> list[Path]:
        """The folders in which the program may have saved a VkPipelineCache."""
        return [folder for parent in (".cache", ".local/share")
                for folder in self.home.glob(f"{parent}/*/") if folder.name != "spvcache"]

    def delete_own_caches(self) -> None:
        for folder in self.own_caches():
            shutil.rmtree(folder)

    def update_driver(self) -> None:
        """Has the effect of an update: nothing that the driver compiled is left."""
        shutil.rmtree(self.home / "driver")
        self.delete_own_caches()

    def environment(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(self.home),
                "XDG_RUNTIME_DIR": str(self.home), "NODEVICE_SELECT": "1",
                "MESA_SHADER_CACHE_DIR": str(self.home / "driver"), **self.rig.environment}

    def spvcache(self, *arguments: str, is_verdict: bool = False) -> str:
        """With `is_verdict`, a failure that comes with a report is a result."""
        run = subprocess.run([self.rig.spvcache, *arguments], env=self.environment(), text=True,
                             capture_output=True)
        if run.returncode != 0 and not (is_verdict and run.stdout):
            raise RigError(f"spvcache {arguments[0]} failed with status {run.returncode}:\n"
                           f"{run.stdout[-1000:]}{run.stderr[-1000:]}")
        return run.stdout

    def precompile(self) -> Precompilation:
        with ProcessPoolExecutor(1) as new_process:
            return new_process.submit(self.precompile_as_only_parent).result()

    def precompile_as_only_parent(self) -> Precompilation:
        """Adopts the daemon, which detaches itself, so as to learn its processor time too."""
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
        try:
            report = json.loads(self.spvcache("precompile", "--json", is_verdict=True))
        finally:
            self.spvcache("stop")
        with suppress(ChildProcessError):
            while True:
                os.wait()
        return Precompilation(children_seconds(), report)

    def launch(self, program: Program, layered: bool, asked: str | None = None) -> Launch:
        """With DETAILS or COMPILES `asked`, both timers run, and times are void."""
        self.launches += 1
        log = self.home / f"launch-{self.launches}"
        log.mkdir()
        for name, text in program.files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
        environment = self.environment() | program.environment | {"RIG_LOG": str(log)}
        if asked:
            environment |= {asked: "1", "VK_INSTANCE_LAYERS": self.lower_timer}
        wrapper = [str(self.rig.spvcache), "run", "--"] if layered else []
        entries, before = self.cache_entries(), children_seconds()
        try:
            self.run(program, wrapper, environment, log)
            spent = children_seconds() - before
        finally:
            if layered:
                self.await_watcher()
                self.spvcache("stop")
        return Launch(read_calls(log / CALLS), self.cache_entries() - entries, log,
                      read_calls(log / DRIVER_CALLS) if asked else Calls(), spent)

    def await_watcher(self) -> None:
        """It outlives `spvcache run`, to finish the recording."""
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if ((process / "comm").read_text() == "spvcache-watch\n" and
                        b"HOME=%s\0" % bytes(self.home) in (process / "environ").read_bytes()):
                    end = os.pidfd_open(int(process.name))
                    select.select([end], [], [], HANG_SECONDS)
                    os.close(end)

    def run(self, program: Program, wrapper: list[str], environment: dict[str, str],
            log: Path) -> None:
        with (log / OUTPUT).open("wb") as output, subprocess.Popen(
                wrapper + program.command, env=environment, cwd=self.home,
                stdin=subprocess.PIPE, stdout=output, stderr=output) as process:
            if program.is_done:
                deadline = time.monotonic() + HANG_SECONDS
                while process.poll() is None and not program.is_done(log):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.1)
                process.terminate()
            try:
                process.communicate(program.input.encode(), HANG_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
        if process.returncode not in (0, -signal.SIGTERM) or not (log / CALLS).exists():
            ending = (log / OUTPUT).read_text(errors="replace")[-1000:]
            raise RigError(f"{program.command[0]} made no shader or failed, with status "
                           f"{process.returncode}:\n{ending}")
