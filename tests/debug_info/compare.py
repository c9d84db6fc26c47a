"""compare.py SPVCACHE MODULE...: checks that each output is valid and has the code that it would
have without debug information, and that no less of that is left than after `spirv-opt -O`."""

import sys
from collections import Counter

from listing import Listing
from truth import optimize, run


def check_code(spvcache: str, path: str, output: Listing) -> None:
    """The input is stripped without being read, and loses the constants that stood for lines."""
    run(spvcache + "-opt", "--skip-validation", "--strip-nonsemantic", path, "-o", "bare.spv")
    run("spirv-opt", "--eliminate-dead-const", "bare.spv", "-o", "bare.spv")
    optimize(spvcache, "bare.spv", "bare.spv", [])
    assert output.code() == Listing("bare.spv").code(), f"{path}: the code is not the same"


def count(spvcache: str, path: str) -> Counter[str]:
    optimize(spvcache, path, "ours.spv", [])
    run("spirv-val", "ours.spv")
    run("spirv-opt", "-O", path, "-o", "theirs.spv")
    outputs = {"ours": Listing("ours.spv"), "theirs": Listing("theirs.spv")}
    check_code(spvcache, path, outputs["ours"])
    counts: Counter[str] = Counter()
    for who, output in outputs.items():
        counts[who + " lines"], counts[who + " instructions"] = output.line_counts()
        counts[who + " variables"] = len(output.valued_variables())
    return counts


def main(spvcache: str, *paths: str) -> None:
    total = sum((count(spvcache, path) for path in paths), Counter[str]())
    print(len(paths), "modules:", dict(total))
    # The outputs differ in length, so it is the share with a line that counts.
    assert (
        total["ours lines"] * total["theirs instructions"]
        >= total["theirs lines"] * total["ours instructions"]
    )
    assert total["ours variables"] >= total["theirs variables"] > 0


if __name__ == "__main__":
    main(*sys.argv[1:])
