"""Runs the quick tests, or with --all every test, or those whose names hold one of the words."""

import argparse
import os
import sys
import unittest

from archives import Archives
from piglit import Piglit
from programs import Full, Quick


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()

    groups: list[type[unittest.TestCase]] = [Quick]
    if arguments.all:
        groups += [Full, Piglit, *([Archives] if os.environ.get("CORPUS") else [])]
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*.test_*{word}*" for word in arguments.words or [""]]
    suite = unittest.TestSuite(map(loader.loadTestsFromTestCase, groups))
    if suite.countTestCases() == 0:
        parser.error("no test has such a name")
    sys.exit(not unittest.TextTestRunner(sys.stdout, verbosity=2).run(suite).wasSuccessful())


if __name__ == "__main__":
    main()
