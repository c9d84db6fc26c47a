"""The Fossilize archives under CORPUS, which others recorded."""

import json
import os
from collections import Counter
from pathlib import Path

from comparison import Comparison
from tools import built

LEAST_OPTIMIZED = 0.97  # as in the corpus suite: real programs ship a few invalid modules


class Archives(Comparison):
    def test_archives(self) -> None:
        archives = sorted(Path(os.environ["CORPUS"]).resolve().rglob("*.foz"))
        self.assertTrue(archives, "CORPUS holds no .foz file")
        # With an option, even the modules that the layer would leave alone are optimized.
        run = self.layered.start([built("spvcache"), "warm", "--for-driver", "--json",
                                  *map(str, archives)])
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
