"""Measures real programs with and without the layer. Runs inside the rig's root; see enter.sh."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import Code, compare_code, time_launches
from player import Rig, RigError
from rows import print_code, print_times
from workloads import Context, Workload, find_workloads

CASES = ["first", "second", "filled", "code"]
USUAL_CASES = {"radv": CASES, "nvk": CASES[:-1]}  # NVK is slow, and estimates no cycles
NVK_TARGET = 1.03
# The shims pretend to be a Radeon RX 6800 and a GeForce RTX 30.
DRIVERS = {
    "radv": {"VK_DRIVER_FILES": "/usr/share/vulkan/icd.d/radeon_icd.json",
             "LD_PRELOAD": "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID": "navi21"},
    "nvk": {"VK_DRIVER_FILES": "/usr/share/vulkan/icd.d/nouveau_icd.json",
            "LD_PRELOAD": "libnouveau_noop_drm_shim.so", "NOUVEAU_CHIPSET": "170"},
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", type=Path, required=True, help="the rig's built programs")
    parser.add_argument("--build", type=Path, required=True, help="the folder with spvcache")
    parser.add_argument("--packaged", type=Path, required=True, help="the packaged corpus")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--programs", nargs="*", help="those with one of these words in the name")
    parser.add_argument("--cases", nargs="*", choices=CASES)
    parser.add_argument("--drivers", nargs="*", choices=DRIVERS)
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


def measure(workload: Workload, driver: str, context: Context, folder: Path,
            arguments: argparse.Namespace) -> None:
    print(f"\n{workload.name} on {driver}", flush=True)
    rig = Rig(context.parts, arguments.build.resolve() / "spvcache", context.environment)
    program = workload.prepare(context, folder)
    cases = arguments.cases or USUAL_CASES[driver]
    if timed := [case for case in cases if case != "code"]:
        pairs = time_launches(rig, program, folder, timed, arguments.seconds)
        for case in timed:
            print_times(case, pairs[case], workload.target if driver == "radv" else NVK_TARGET)
    if "code" in cases:
        code = compare_code(rig, program, folder)
        print_code(code)
        if arguments.keep:
            keep_modules(code, arguments.keep / driver / workload.name)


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

    window = {"DISPLAY": start_display(), "MESA_VK_WSI_DEBUG": "sw,noshm,linear"}
    failed = []
    for driver in arguments.drivers or DRIVERS:
        context = Context(arguments.parts.resolve(), DRIVERS[driver] | window, arguments.sample)
        for workload in chosen:
            # Not in /tmp, which is in memory here: a player's caches are on a disk.
            with tempfile.TemporaryDirectory(dir=context.parts) as folder:
                try:
                    measure(workload, driver, context, Path(folder), arguments)
                except RigError as error:
                    print(error, file=sys.stderr)
                    failed.append(f"{workload.name} on {driver}")
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
