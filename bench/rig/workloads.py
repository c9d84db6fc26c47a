"""The rig's programs, and how each is made to create its pipelines and end."""

import re
import shutil
import struct
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import bytecode
from language_model import write_model
from player import CALLS, OUTPUT, Program, RigError

Item = TypeVar("Item")

SID = Path("/opt/sid")
LIBRARIES = "usr/lib/x86_64-linux-gnu"
DXVK = {"dxvk2": Path("/usr/lib/dxvk/wine64"), "dxvk3": SID / "usr/lib/dxvk/wine64"}
NEVER_SLOWER = 1.02


@dataclass
class Context:
    parts: Path  # the rig's own programs
    environment: dict[str, str]  # selects the driver and the display
    sample: float  # scales how many shaders are taken from a folder

    def take(self, items: list[Item], usual: int) -> list[Item]:
        """An even sample."""
        count = min(len(items), max(1, round(usual * self.sample)))
        return [items[i * len(items) // count] for i in range(count)]


@dataclass
class Workload:
    name: str
    prepare: Callable[[Context, Path], Program]  # gets an empty folder for its files
    target: float = NEVER_SLOWER  # for a first launch on RADV


@cache
def wine_environment(prefix: Path, display: str) -> dict[str, str]:
    """The server stays up, or each launch would start Windows' services again."""
    environment = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all",
                   "WINEDLLOVERRIDES": "mscoree,mshtml=;d3d11,d3d9,dxgi=n"}
    prefix.mkdir(exist_ok=True)
    for command in (["wineserver", "--persistent"], ["wineboot"]):
        subprocess.run(command, env=environment | {"DISPLAY": display}, check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return environment


def direct3d(version: str, dxvk: Path, shaders: Path, context: Context, folder: Path) -> Program:
    jobs = (bytecode.direct3d9_jobs if version == "9" else bytecode.direct3d11_jobs)(shaders)
    if not jobs:
        raise RigError(f"{shaders} has no Direct3D {version} bytecode")
    bytecode.write_jobs(folder / "jobs", context.take(jobs, 60))
    program = shutil.copy(context.parts / "direct3d.exe", folder)
    for name in ("d3d9", "d3d11", "dxgi"):
        (folder / f"{name}.dll").symlink_to(dxvk / f"{name}.dll.so")
    # One compiler thread, so that a call's wall time is not that of waiting for a processor.
    # DXVK's own caches stay off, so that every launch makes the same calls.
    wine = wine_environment(context.parts / "wine", context.environment["DISPLAY"])
    return Program(["wine", program, version, str(folder / "jobs")], wine | {
        "DXVK_CONFIG": "dxvk.numCompilerThreads=1", "DXVK_STATE_CACHE": "0",
        "DXVK_SHADER_CACHE": "0", "DXVK_LOG_PATH": "none"})


def retroarch(presets: list[Path], folder: Path) -> Program:
    """Loads one preset after another."""
    settings = {"video_driver": "vulkan", "audio_driver": "null", "menu_driver": "rgui",
                "video_shader_enable": "true", "config_save_on_exit": "false",
                "gamemode_enable": "false", "suspend_screensaver_enable": "false",
                "pause_nonactive": "false", "menu_enable_widgets": "false",
                "stdin_cmd_enable": "true", "input_driver": "x"}
    text = "".join(f'{key} = "{value}"\n' for key, value in settings.items())
    # The built-in viewer needs no emulator and no game. This is a black picture in Targa's format.
    (folder / "picture.tga").write_bytes(struct.pack("<2xB9xHHBx", 2, 64, 64, 24) + bytes(3 << 12))
    commands = "".join(f"SET_SHADER {preset}\n" for preset in presets)
    return Program(["retroarch", "--verbose", "--max-frames=20", str(folder / "picture.tga")],
                   files={".config/retroarch/retroarch.cfg": text}, input=commands)


def crt_royale(shaders: Path, context: Context, folder: Path) -> Program:
    return retroarch([shaders / "crt/crt-royale.slangp"], folder)


def retroarch_presets(shaders: Path, context: Context, folder: Path) -> Program:
    """Of up to four passes, since RetroArch itself takes long over each."""
    short = re.compile(rb'^shaders *= *"?[1-4]\b', re.M)
    presets = sorted(path for path in shaders.rglob("*.slangp") if short.search(path.read_bytes()))
    return retroarch(context.take(presets, 20), folder)


def dolphin(context: Context, folder: Path) -> Program:
    """Compiles its ubershaders before it starts a game, which here is one endless loop."""
    start, header = 0x80003100, bytearray(0x100)
    for offset, value in ((0, len(header)), (0x48, start), (0x90, 32), (0xe0, start)):
        struct.pack_into(">I", header, offset, value)
    (folder / "loop.dol").write_bytes(header + struct.pack(">I", 0x48000000) * 8)
    # A compiler thread of Dolphin's can miss its first wake-up on a busy machine, so it gets none.
    settings = {
        "Dolphin": "[DSP]\nBackend = No Audio Output\n",
        "GFX": "[Settings]\nShaderCompilationMode = 1\nWaitForShadersBeforeStarting = True\n"
               "ShaderPrecompilerThreads = 0\n",
        "Logger": "[Logs]\nBOOT = True\n[Options]\nWriteToConsole = True\n"}
    return Program(["dolphin-emu-nogui", "--platform=x11", "--video_backend=Vulkan",
                    f"--exec={folder / 'loop.dol'}"],
                   files={f".config/dolphin-emu/{name}.ini": text
                          for name, text in settings.items()},
                   is_done=lambda log: b"Booting from" in (log / OUTPUT).read_bytes())


def has_gone_quiet(log: Path) -> bool:
    return (log / CALLS).exists() and time.time() - (log / CALLS).stat().st_mtime > 1


def gtk(context: Context, folder: Path) -> Program:
    return Program(["gtk4-widget-factory"], {"GSK_RENDERER": "vulkan", "GTK_A11Y": "none"},
                   is_done=has_gone_quiet)


def llama(context: Context, folder: Path) -> Program:
    """Reads a long and a short prompt, and writes a few words."""
    write_model(folder / "model.gguf")
    libraries = SID / LIBRARIES
    return Program([str(libraries / "ld-linux-x86-64.so.2"), "--library-path",
                    f"{libraries}:{libraries}/llama", str(SID / "usr/bin/llama-bench"),
                    "--model", str(folder / "model.gguf"), "--n-prompt", "512,16", "--n-gen", "4",
                    "--repetitions", "1", "--threads", "1"])


def replay(shaders: Path, context: Context, folder: Path) -> Program:
    """Without the modules that cannot be made, or that crash the driver with no layer there."""
    program = str(context.parts / "replay")
    modules = list(map(str, context.take(sorted(shaders.rglob("*.spv")), 200)))
    verdicts: list[bytes] = []
    while rest := modules[len(verdicts):]:
        run = subprocess.run([program, *rest], capture_output=True,
                             env=context.environment | {"MESA_SHADER_CACHE_DISABLE": "true"})
        verdicts += re.findall(rb"^(?:made|refused)$", run.stdout, re.M)
        verdicts += [b"crashed"] if run.returncode else []
    usable = [module for module, verdict in zip(modules, verdicts) if verdict == b"made"]
    print(f"  {len(usable)} of {len(modules)} modules make a pipeline")
    return Program([program, *usable])


def find_workloads(packaged: Path, corpus: Path | None) -> tuple[list[Workload], list[str]]:
    """Also names the folders that the corpus lacks."""
    folders = sorted(filter(Path.is_dir, corpus.iterdir())) if corpus else []
    workloads, missing = [], []
    for version in ("9", "11"):
        found = [folder for folder in folders if folder.name.startswith(f"d3d{version}-")]
        missing += [] if found else [f"d3d{version}-*"]
        workloads += [Workload(f"{name}-{folder.name}", partial(direct3d, version, dxvk, folder),
                               0.6) for name, dxvk in DXVK.items() for folder in found]
    if corpus and (slang := corpus / "slang-shaders").is_dir():
        workloads += [Workload("retroarch-crt-royale", partial(crt_royale, slang), 0.14),
                      Workload("retroarch-presets", partial(retroarch_presets, slang), 0.55)]
    else:
        missing.append("slang-shaders")
    workloads += [Workload("dolphin", dolphin), Workload("gtk4", gtk, 0.25),
                  Workload("llama.cpp", llama, 0.85)]
    public = [folder for folder in folders if any(folder.rglob("*.spv"))]
    missing += [] if public else ["folders of .spv files"]
    workloads.append(Workload("spirv-packaged", partial(replay, packaged)))
    workloads += [Workload(f"spirv-{folder.name}", partial(replay, folder)) for folder in public]
    return workloads, missing
