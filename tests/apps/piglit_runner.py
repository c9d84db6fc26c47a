"""Chooses among piglit's GLSL execution tests, and runs many of them to a process."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Runner = Callable[[list[str]], str]  # from a command to what it printed

SPREAD = 3.5  # a version or extension with n tests gives this many times the root of n

# These read 35,000 files; a pattern that starts with a literal is many times faster than "^".
GLSL_STAGE = re.compile(r"\n\[(vertex|fragment|geometry|compute|tessellation \w+) shader\]")
PROBE = re.compile(r"\n[ \t]*(relative )?probe ")
NEEDS_ES = re.compile(r"\nGL(SL)? ES\b")
TEST_START = re.compile(r"^PIGLIT TEST: (\d+) - ", re.M)
VERDICT = re.compile(r'^PIGLIT: \{"(?:subtest": \{".*" |result"): "(\w+)"', re.M)


class Outcome(NamedTuple):
    verdict: str  # piglit's own word, or "crash"
    output: str


def piglit_root() -> Path:
    named = os.environ.get("PIGLIT")
    for root in [Path(named)] if named else Path("/usr/lib").glob("*/piglit"):
        if (root / "bin/shader_runner").exists():
            return root
    raise AssertionError("piglit is not installed: there is no shader_runner")


def executes_glsl(test: Path) -> bool:
    text = test.read_text(errors="replace")
    return bool(GLSL_STAGE.search(text) and PROBE.search(text) and not NEEDS_ES.search(text))


def choose_tests(root: Path) -> list[Path]:
    """Evenly spaced tests of each desktop GLSL version and extension, whatever their results."""
    groups = defaultdict(list)
    for folder in root / "tests/spec", root / "generated_tests/spec":
        for test in sorted(filter(executes_glsl, folder.rglob("*.shader_test"))):
            groups[test.relative_to(folder).parts[0]].append(test)
    chosen = []
    for _, tests in sorted(groups.items()):
        count = min(len(tests), math.ceil(SPREAD * math.sqrt(len(tests))))
        chosen += [tests[i * len(tests) // count] for i in range(count)]
    return chosen


def read_outcomes(output: str) -> list[Outcome]:
    """One for each test that started. Each is announced twice, once on either stream."""
    texts: defaultdict[str, str] = defaultdict(str)
    pieces = TEST_START.split(output)
    for number, text in zip(pieces[1::2], pieces[2::2]):
        texts[number] += text
    verdicts = (VERDICT.search(text) for text in texts.values())
    return [Outcome(verdict[1] if verdict else "crash", text)
            for verdict, text in zip(verdicts, texts.values())]


def run_tests(root: Path, tests: list[Path], run: Runner) -> list[Outcome]:
    """A crash or a missing feature can end the process; a new one goes on from the next test."""
    outcomes: list[Outcome] = []
    while len(outcomes) < len(tests):
        output = run([str(root / "bin/shader_runner"), *map(str, tests[len(outcomes):]),
                      "-auto", "-fbo", "-report-subtests"])
        outcomes += read_outcomes(output) or read_outcomes("PIGLIT TEST: 1 - \n" + output)
    return outcomes
