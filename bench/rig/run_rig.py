"""Measures real programs with and without the layer. Runs inside the rig's root; see enter.sh."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import Code, compare_code
from launches import Export, export_launch, time_launches
from player import Player, Program, Rig, RigError
from rows import print_code, print_times
from workloads import Context, Workload, find_workloads

CASES = ["first", "second", "filled", "precompiled", "recording", "imported", "code"]
# NVK is slow, and estimates no cycles. It comes first, so that RADV can import what it recorded.
USUAL_CASES = {"nvk": CASES[:4], "radv": CASES, "radv-files": CASES[:4]}
USUAL_DRIVERS = ["nvk", "radv"]
NVK_TARGET = 1.03
# The shims pretend to be a Radeon RX 6800 and a GeForce RTX 30.
DRIVERS = {
    "radv": {"VK_DRIVER_FILES": "/usr/share/vulkan/icd.d/radeon_icd.json",
             "LD_PRELOAD": "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID": "navi21"},
    "nvk": {"VK_DRIVER_FILES": "/usr/share/vulkan/icd.d/nouveau_icd.json",
            "LD_PRELOAD": "libnouveau_noop_drm_shim.so", "NOUVEAU_CHIPSET": "170"},
    "lavapipe": {"VK_DRIVER_FILES": "/usr/share/vulkan/icd.d/lvp_icd.json"},
}
DRIVERS["radv-files"] = DRIVERS["radv"] | {"MESA_DISK_CACHE_MULTI_FILE": "1"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", type=Path, required=True, help="the rig's built programs")
    parser.add_argument("--build", type=Path, required=True, help="the folder with spvcache")
    parser.add_argument("--packaged", type=Path, required=True, help="the packaged corpus")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--programs", nargs="*", help="those with one of these words in the name")
    parser.add_argument("--cases", nargs="*", choices=CASES)
    parser.add_argument("--drivers", nargs="*", choices=USUAL_CASES)
    parser.add_argument("--friend", choices=DRIVERS, default="nvk",
                        help="the driver on which the case 'imported' records")
    parser.add_argument("--seconds", type=float, default=10, help="for starting new rounds")
    parser.add_argument("--sample", type=float, default=1, help="scales the number of shaders")
    parser.add_argument("--keep", type=Path, help="gets the modules that the case 'code' saw")
    return parser.parse_args()


def start_display() -> str:
    """The server ends with the root's other processes."""
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-extension", "GLX"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    if not (number := server.stdout and server.stdout.readline().strip()):
        sys.exit("Xvfb did not start")
    return f":{number}"


def keep_modules(code: Code, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for module in code.original.log.glob("*.spv"):
        shutil.copy(module, folder)
    (folder / "stages.txt").write_text("".join(
        f"{stage.code} {stage.kind} {stage.values}".strip() + "\n"
        for stage in sorted(code.original.calls.stages())))


class Measurer:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.window = {"DISPLAY": start_display(), "MESA_VK_WSI_DEBUG": "sw,noshm,linear"}
        self.exports: dict[tuple[str, str], Export] = {}  # by driver and program

    def prepare(self, workload: Workload, driver: str, folder: Path) -> tuple[Rig, Program]:
        context = Context(self.arguments.parts.resolve(), DRIVERS[driver] | self.window,
                          self.arguments.sample)
        return (Rig(context.parts, self.arguments.build.resolve() / "spvcache",
                    context.environment), workload.prepare(context, folder))

    def friends_export(self, workload: Workload, folder: Path) -> Export:
        if export := self.exports.pop((self.arguments.friend, workload.name), None):
            return export
        folder.mkdir()
        rig, program = self.prepare(workload, self.arguments.friend, folder)
        friend = Player(rig, folder / "home")
        return export_launch(friend, friend.launch(program, layered=True))

    def measure(self, workload: Workload, driver: str, folder: Path) -> None:
        print(f"\n{workload.name} on {driver}", flush=True)
        rig, program = self.prepare(workload, driver, folder)
        cases = self.arguments.cases or USUAL_CASES[driver]
        if timed := [case for case in cases if case != "code"]:
            imported = (self.friends_export(workload, folder / "friend")
                        if "imported" in cases else None)
            times = time_launches(rig, program, folder, timed, self.arguments.seconds, imported)
            if driver == self.arguments.friend:
                self.exports[driver, workload.name] = times.export
            for case in timed:
                print_times(case, times, NVK_TARGET if driver == "nvk" else workload.target)
        if "code" in cases:
            code = compare_code(rig, program, folder)
            print_code(code)
            if self.arguments.keep:
                keep_modules(code, self.arguments.keep / driver / workload.name)


def main() -> None:
    arguments = parse_arguments()
    workloads, missing = find_workloads(arguments.packaged.resolve(),
                                        arguments.corpus and arguments.corpus.resolve())
    chosen = [workload for workload in workloads
              if any(word in workload.name for word in arguments.programs or [""])]
    if missing:
        print(f"Left out, since CORPUS does not have them: {', '.join(missing)}")
    if not chosen:
        sys.exit(f"no such program among: {' '.join(workload.name for workload in workloads)}")

    measurer = Measurer(arguments)
    failed = []
    for driver in arguments.drivers or USUAL_DRIVERS:
        for workload in chosen:
            # Not in /tmp, which is in memory here: a player's caches are on a disk.
            with tempfile.TemporaryDirectory(dir=arguments.parts.resolve()) as folder:
                try:
                    measurer.measure(workload, driver, Path(folder))
                except RigError as error:
                    print(error, file=sys.stderr)
                    failed.append(f"{workload.name} on {driver}")
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
