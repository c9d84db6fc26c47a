"""What every test here does: run a program without the layer and with it, and judge the layer."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from screen import Screen, private_screen
from tools import built, require_tool, vulkan_driver

Result = TypeVar("Result")

OUR_LAYER = "VK_LAYER_SPVCACHE_optimizer"
VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"
HANG_SECONDS = 900

DEVICE_CHAIN = re.compile(r"vkCreateDevice layer callstack setup to:(.*?)<Device>", re.S)
CHAIN_LINK = re.compile(r"\s(VK_LAYER_\w+)$", re.M)
LOADER_LINE = re.compile(r"(\w+ \| )*LAYER: .*\n")
VALIDATION_MESSAGE = re.compile(r"Validation (?:Error|Warning|Performance Warning): \[ (\S+) \]")


def validation_messages(output: str) -> set[str]:
    """By name, since their text holds handles and ids."""
    return set(VALIDATION_MESSAGE.findall(output))


def spirv_error(module: Path) -> str:
    # The validation layer judges by the features of the device; this allows any layout.
    command = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", str(module)]
    run = subprocess.run(command, capture_output=True, text=True)
    return run.stderr or f"status {run.returncode}" if run.returncode else ""


class Side:
    """Runs programs, either all with the layer or all without, in a home of their own."""

    screen: Screen  # within both_on_screen

    def __init__(self, home: Path, layered: bool) -> None:
        home.mkdir()
        self.home = home
        self.layered = layered
        self.messages: set[str] = set()
        self.environment = {
            "PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home),
            "SPVCACHE_SOCKET": str(home / "socket"), "SPVCACHE_DIR": str(home / "cache"),
            "SPVCACHE_DUMP": str(home / "dump"), "SPVCACHE_TIMEOUT_MS": "120000",
            "VK_ICD_FILENAMES": vulkan_driver(), "VK_INSTANCE_LAYERS": VALIDATION_LAYER,
            "VK_LOADER_DEBUG": "layer", "MESA_SHADER_CACHE_DISABLE": "true",
            # Zink takes a device that is a CPU only when software rendering is asked for.
            "GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1", "PIGLIT_PLATFORM": "glx"}
        (home / "dump").mkdir()

    def start(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, env=self.environment, cwd=self.home, text=True,
                              errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=HANG_SECONDS)

    def run(self, command: list[str], may_fail: bool = False) -> str:
        """Returns both streams, less the loader's log."""
        require_tool(command[0])
        run = self.start([built("spvcache"), "run", "--", *command] if self.layered else command)
        output = LOADER_LINE.sub("", run.stdout)
        assert may_fail or run.returncode == 0, \
            f"{command[0]} ended with status {run.returncode}:\n{output[-2000:]}"
        self.check_chains(run.stdout)
        self.messages |= validation_messages(output)
        return output

    def check_chains(self, log: str) -> None:
        """The loader prints each device's layers, from the application down to the driver."""
        wanted = [OUR_LAYER, VALIDATION_LAYER] if self.layered else [VALIDATION_LAYER]
        chains = [CHAIN_LINK.findall(chain) for chain in DEVICE_CHAIN.findall(log)]
        assert chains, f"no Vulkan device was made:\n{log[-2000:]}"
        for chain in chains:
            assert [name for name in chain if name in (OUR_LAYER, VALIDATION_LAYER)] == wanted, \
                f"the layers should be {wanted}, and are {chain}"

    def statistics(self) -> dict[str, Any]:
        run = self.start([built("spvcache"), "stats", "--json"])
        assert run.returncode == 0, run.stdout
        return dict(json.loads(run.stdout))

    def stop_daemon(self) -> None:
        self.start([built("spvcache"), "stop"])


class Comparison(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="spvcache-apps-")))
        self.plain = Side(self.scratch / "plain", layered=False)
        self.layered = Side(self.scratch / "layered", layered=True)
        self.addCleanup(self.keep_dump)
        self.addCleanup(self.layered.stop_daemon)

    def keep_dump(self) -> None:
        kept = built(f"apps/{self.id().rpartition('.')[2]}")
        shutil.rmtree(kept, ignore_errors=True)
        shutil.copytree(self.layered.home / "dump", kept)

    def both(self, work: Callable[[Side], Result]) -> tuple[Result, Result]:
        return work(self.plain), work(self.layered)

    def both_on_screen(self, work: Callable[[Side], Result]) -> tuple[Result, Result]:
        """Each side has a new screen."""
        def on_screen(side: Side) -> Result:
            with private_screen(side.home) as side.screen:
                side.environment["DISPLAY"] = side.screen.display
                return work(side)
        return self.both(on_screen)

    def assert_no_fallback(self) -> dict[str, Any]:
        """Returns the daemon's statistics."""
        statistics = self.layered.statistics()
        self.assertEqual((statistics["fallbacks"], statistics["workers_lost"]), (0, 0))
        return statistics

    def assert_layer_did_well(self, least_modules: int, least_results: int = 0) -> None:
        """Each valid shader that was sent came back valid, and validation has nothing new."""
        self.assertEqual(self.layered.messages - self.plain.messages, set(),
                         "validation messages that only come with the layer")
        require_tool("spirv-val")
        dump = self.layered.home / "dump"
        results = sorted(dump.glob("*.opt.spv"))
        originals = sorted(set(dump.glob("*.spv")) - set(results))
        invalid = {original.stem for original in originals if spirv_error(original)}
        valid_results = [path for path in results if path.name.split(".")[0] not in invalid]
        self.assertEqual({path.name: error for path in valid_results
                          if (error := spirv_error(path))}, {}, "invalid results")
        self.assertGreaterEqual(len(originals), least_modules)
        self.assertGreaterEqual(len(valid_results), least_results)

        statistics = self.assert_no_fallback()
        self.assertLessEqual(statistics["unchanged"] + statistics["invalid"], len(invalid),
                             "valid modules that were sent and not optimized")
        self.assertGreaterEqual(statistics["optimized"], len(valid_results))
        print(f"{len(originals)} modules ({len(invalid)} invalid as they came), {len(results)} "
              f"results, {len(self.plain.messages)} kinds of message without the layer")
