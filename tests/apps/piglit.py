"""piglit's GLSL execution tests, through Zink."""

from collections import Counter

from comparison import Comparison, Side, validation_messages
from piglit_runner import Outcome, choose_tests, piglit_root, run_tests

LEAST_PASSES = 2000
TESTS_TO_A_PROCESS = 100


class Piglit(Comparison):
    def test_piglit(self) -> None:
        root = piglit_root()
        tests = choose_tests(root)

        def outcomes(side: Side) -> list[Outcome]:
            return [outcome for start in range(0, len(tests), TESTS_TO_A_PROCESS)
                    for outcome in run_tests(root, tests[start:start + TESTS_TO_A_PROCESS],
                                             lambda command: side.run(command, may_fail=True))]

        plain, layered = self.both_on_screen(outcomes)
        for title, side in ("without the layer", plain), ("with the layer", layered):
            print(f"{len(side)} tests {title}:", dict(Counter(test.verdict for test in side)))
        for test, before, after in zip(tests, plain, layered, strict=True):
            with self.subTest(str(test)):
                if before.verdict == "pass":
                    self.assertEqual(after.verdict, "pass", after.output)
                self.assertLessEqual(validation_messages(after.output),
                                     validation_messages(before.output), after.output)
        self.assertGreaterEqual(sum(test.verdict == "pass" for test in plain), LEAST_PASSES)
        self.assert_layer_did_well(least_modules=LEAST_PASSES)
