"""The Fossilize archives under CORPUS, which others recorded."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from comparison import Comparison, Side
from tools import built

LEAST_OPTIMIZED = 0.97  # as in the corpus suite: real programs ship a few invalid modules


VALIDATION = Path("build/validation").resolve()
COMPLAINT = re.compile(r"^Validation (?:Error|Warning): .*(?:\n.+)*", re.M)
# Faults in the public archives' own shaders, which their programs gave to the driver too.
RECORDED_FAULT = re.compile(r"Result Type of OpArrayLength|OriginLowerLeft execution mode|"
                            r"BuiltIn VertexId|Mismatch in BuiltIn blocks")


def find_archives() -> list[str]:
    archives = sorted(map(str, Path(os.environ["CORPUS"]).resolve().rglob("*.foz")))
    assert archives, "CORPUS holds no .foz file"
    return archives


def run_validated(side: Side, command: list[str]) -> tuple[str, str]:
    """Returns its output, and what the validation layer said in all its processes."""
    # Each process opens the log anew, which would empty a plain file.
    pipe, log, settings = side.home / "pipe", side.home / "log", side.home / "settings.txt"
    os.mkfifo(pipe)
    settings.write_text(f"khronos_validation.log_filename = {pipe}\n"
                        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
                        "khronos_validation.report_flags = error,warn,info\n")
    manifest = VALIDATION / "share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json"
    (side.home / manifest.name).write_text(
        manifest.read_text().replace('"libVkLayer', f'"{VALIDATION}/lib/libVkLayer'))
    # The driver would load the system's, which is too old for this layer.
    (side.home / "libstdc++.so.6").symlink_to(VALIDATION / "lib/libstdc++.so.6")
    side.environment |= {"VK_LAYER_SETTINGS_PATH": str(settings), "VK_LAYER_PATH": str(side.home),
                         "LD_LIBRARY_PATH": str(side.home)}
    with log.open("w") as output, subprocess.Popen(["cat", pipe], stdout=output), pipe.open("w"):
        run = side.start(command)
        side.stop_daemon()
    return run.stdout, log.read_text(errors="replace")


class Archives(Comparison):
    def precompile(self, wrapper: list[str]) -> None:
        side = self.layered
        del side.environment["MESA_SHADER_CACHE_DISABLE"], side.environment["VK_LOADER_DEBUG"]
        output, log = run_validated(side, [*wrapper, built("spvcache"), "precompile", "--json",
                                           *find_archives()])
        print(output)
        self.assertIn("Validation Layer Active", log)
        complaints = COMPLAINT.findall(log)
        self.assertEqual([one for one in complaints if not RECORDED_FAULT.search(one)], [])
        print(f"{len(complaints)} complaints, all of known faults in the archives' shaders")
        report, = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
        # Debian 12's lavapipe has no disk cache, so what it has created is missing afterwards.
        created = report["ready"] + report["unverified"] + report["missing"]
        self.assertEqual(created + report["unsupported"], report["pipelines"])
        self.assertGreater(created, report["unsupported"])

    def test_archives_are_precompiled_on_lavapipe(self) -> None:
        self.precompile([])

    def test_archives_are_precompiled_on_radv(self) -> None:
        self.precompile([str(Path("build/mesa25/with-radv").resolve())])

    def test_archives_are_warmed(self) -> None:
        archives = find_archives()
        # With an option, even the modules that the layer would leave alone are optimized.
        run = self.layered.start([built("spvcache"), "warm", "--for-driver", "--json",
                                  *archives])
        lines = run.stdout.splitlines()
        warnings = [line for line in lines if not line.startswith("{")]
        self.assertEqual(run.returncode, 0, "\n".join(warnings))

        reports = [json.loads(line) for line in lines if line.startswith("{")]
        worst: dict[str, str] = {}  # by Fossilize's hash, over a module and its variants
        for report in reports:
            if "module" in report and worst.get(report["module"], "optimized") == "optimized":
                worst[report["module"]] = report["status"]
        counts = Counter(worst.values())
        print(f"{len(archives)} archives, {len(worst)} distinct modules: {dict(counts)}",
              *warnings, sep="\n")
        self.assertGreater(counts["optimized"], LEAST_OPTIMIZED * len(worst))
        self.assertGreaterEqual(self.assert_no_fallback()["optimized"], counts["optimized"])
