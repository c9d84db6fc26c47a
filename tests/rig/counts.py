"""What a player's driver compiles with the layer, counted by the rig's own means."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from figures import compare_code
from player import COMPILES, Player, Program, Rig

BUILD = Path(os.environ.get("SPVCACHE_BUILD", "build")).resolve()
UBERSHADER = Path("build/shaders/ubershader").resolve()
VARIANTS = 3
TOO_SMALL_BYTES = 2000


def radv_rig() -> Rig:
    lines = subprocess.check_output(["build/mesa25/with-radv", "env"], text=True,
                                    env={"PATH": os.environ["PATH"]}).splitlines()
    environment = dict(line.split("=", 1) for line in lines)
    return Rig(BUILD / "bench/rig", BUILD / "spvcache",
               environment | {"SPVCACHE_TIMEOUT_MS": "120000"})


def variants(count: int) -> list[str]:
    arguments = []
    for line in (UBERSHADER / "variants.txt").read_text().splitlines()[:count]:
        arguments += line.replace("true", "1").replace("false", "0").split()
        arguments.append(str(UBERSHADER / "ubershader.frag.spv"))
    return arguments


def small_modules() -> list[str]:
    return [str(path) for path in sorted(Path("build/corpus").resolve().rglob("*.spv"))
            if path.stat().st_size < TOO_SMALL_BYTES]


def game(variant_count: int = VARIANTS) -> Program:
    return Program([str(BUILD / "bench/rig/replay"), *small_modules(), *variants(variant_count)])


def jobs(player: Player) -> tuple[int, int, int]:
    """Over all the player's launches: requests, optimized modules and fallbacks."""
    totals = json.loads(player.spvcache("run", "--", str(player.rig.spvcache), "stats",
                                        "--json"))["totals"]
    player.spvcache("stop")
    return totals["hits"] + totals["misses"], totals["optimized"], totals["fallbacks"]


class Counts(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="spvcache-rig-")))
        self.player = Player(radv_rig(), self.scratch / "home")

    def test_only_what_can_gain_is_replaced(self) -> None:
        code = compare_code(self.player.rig, game(), self.scratch)
        large = {stage for stage in code.given
                 if (code.original.log / f"{stage.code}.spv").stat().st_size > 100_000}
        self.assertEqual(len(large), VARIANTS)
        self.assertGreaterEqual(len(code.given - large), 10, "too few small modules ran")
        self.assertEqual(code.replaced(), large)
        self.assertEqual(len({stage.code for stage in code.received - code.given}), VARIANTS)
        self.assertGreaterEqual(len(code.shaders), len(code.original.calls.pipelines))

    def test_a_second_launch_compiles_nothing(self) -> None:
        self.assertGreater(self.player.launch(game(), layered=True).cache_entries, VARIANTS)
        self.assertEqual(jobs(self.player), (VARIANTS, VARIANTS, 0))
        self.assertEqual(self.player.launch(game(), layered=True).cache_entries, 0)
        self.assertEqual(jobs(self.player), (VARIANTS, VARIANTS, 0))

    def test_a_filled_cache_is_used_and_only_new_pipelines_are_sent(self) -> None:
        self.assertGreater(self.player.launch(game(1), layered=False).cache_entries, 1)
        self.assertEqual(self.player.launch(game(1), layered=True).cache_entries, 0)
        self.assertEqual(jobs(self.player), (0, 0, 0))
        self.assertGreater(self.player.launch(game(2), layered=True).cache_entries, 0)
        self.assertEqual(jobs(self.player), (1, 1, 0))
        self.assertEqual(self.player.launch(game(2), layered=True).cache_entries, 0)

    def test_a_precompiled_launch_compiles_nothing(self) -> None:
        first = self.player.launch(game(1), layered=True, asked=COMPILES)
        self.assertGreater(len(first.driver_calls.compiled), 1)
        self.player.update_driver()
        self.assertEqual(self.player.precompile().report["state"], "ready")
        second = self.player.launch(game(1), layered=True, asked=COMPILES)
        self.assertEqual((second.driver_calls.compiled, second.cache_entries), ([], 0))


if __name__ == "__main__":
    unittest.main(verbosity=2)
