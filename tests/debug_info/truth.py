"""truth.py SPVCACHE SHADER...: judges the optimized debug information of shaders by what a debugger
shows in the original. Each is a file, or the seed of a random one."""

import pathlib
import subprocess
import sys

from debugger import Debugger, Stop
from listing import Listing
from random_programs import program

INPUTS = [(0, 3, 2, 1), (3, 2, 0, 5)]
PROMOTE = "inline-entry-points-exhaustive,private-to-local,scalar-replacement,ssa-rewrite"
# Each is a row of runs. A later run reads values and inlined calls, as DXC and Slang write them.
WAYS: list[list[list[str]]] = [
    [[]],
    [["--freeze"]],
    [["--skip", "ssa-rewrite"]],
    [["--passes", "scalar-replacement,ssa-rewrite"], []],
    [["--passes", PROMOTE], ["--freeze"]],
    [["--passes", "private-to-local,ssa-rewrite,merge-return,eliminate-dead-members"]],
    [["--passes", "temporaries-by-value,ssa-rewrite,hoist-common-code,outline-expressions"]],
]


def run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}: {done.stdout} {done.stderr}"
    return done.stdout


def optimize(spvcache: str, source: str, target: str, flags: list[str]) -> None:
    report = run(spvcache, "opt", "--json", source, "-o", target, *flags)
    assert '"optimized"' in report, report


def compare(original: list[Stop], optimized: list[Stop]) -> int:
    """Gives how many scalars were shown."""
    assert [s.stored for s in original] == [s.stored for s in optimized], "it computes otherwise"
    count = 0
    for truth, stop in zip(original, optimized):
        assert stop.stack == truth.stack, f"at {truth.stack}, it claims to be at {stop.stack}"
        for key in truth.shown.keys() & stop.shown.keys():
            assert (
                stop.shown[key] == truth.shown[key]
            ), f"at {truth.stack}, {key} is {truth.shown[key]} but shows {stop.shown[key]}"
            count += 1
    return count


def judge(spvcache: str) -> tuple[int, int]:
    """Gives the scalars that the outputs show, and those that the original does."""
    original = Listing("in.spv")
    truths = [Debugger(original, inputs).stops for inputs in INPUTS]
    shown = 0
    for way in WAYS:
        print(way, file=sys.stderr)
        source = "in.spv"
        for flags in way:
            optimize(spvcache, source, "bare.spv", [*flags, "--strip-debug"])
            optimize(spvcache, source, "out.spv", flags)
            source = "out.spv"
        run("spirv-val", "--target-env", "vulkan1.1", "out.spv")
        output = Listing("out.spv")
        assert output.code() == Listing("bare.spv").code(), "the code is not the same"
        for inputs, truth in zip(INPUTS, truths):
            shown += compare(truth, Debugger(output, inputs).stops)
    return shown, len(WAYS) * sum(len(stop.shown) for truth in truths for stop in truth)


def main(spvcache: str, *shaders: str) -> None:
    shown = total = 0
    for shader in shaders:
        print(shader, file=sys.stderr)
        source = program(int(shader)) if shader.isdigit() else pathlib.Path(shader).read_text()
        pathlib.Path("in.frag").write_text(source)
        run("glslangValidator", "--target-env", "vulkan1.1", "-gVS", "in.frag", "-o", "in.spv")
        more_shown, more = judge(spvcache)
        shown, total = shown + more_shown, total + more
    print(f"{shown} of {total} scalars were shown, and all were right")
    assert 2 * shown > total


if __name__ == "__main__":
    main(*sys.argv[1:])
