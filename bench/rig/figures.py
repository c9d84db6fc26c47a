"""Takes the rig's measurements of one program, each with the layer against without it."""

import itertools
import shutil
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from player import DRIVER_CALLS, Launch, Player, Program, Rig, RigError
from timer_log import Calls, Stage, read_calls

# Of a shader, by the names that RADV and NVK give them. Less is better.
COSTS = {"Instructions": "instructions", "Instruction count": "instructions",
         "Latency": "cycles of latency", "Inverse Throughput": "busy cycles"}
SPILLS = ("Spilled SGPRs", "Spilled VGPRs", "Scratch size", "SLM Size")
OCCUPANCY = "Subgroups per SIMD"


@dataclass
class Pair:
    plain: Launch
    layered: Launch

    def ratio(self) -> float:
        return self.layered.calls.wall / self.plain.calls.wall

    def added_seconds(self) -> float:
        """To the median pipeline."""
        plain, layered = self.plain.calls.by_stages(), self.layered.calls.by_stages()
        return statistics.median(
            after.seconds - before.seconds for stages in plain.keys() & layered.keys()
            for before, after in zip(plain[stages], layered[stages]))


def turns(seconds: float) -> Iterator[int]:
    """1 and -1 in turn, as the direction in which to take a list: once, and then for that long."""
    deadline = time.monotonic() + seconds
    for direction in itertools.cycle((1, -1)):
        yield direction
        if time.monotonic() > deadline:
            return


def relaunch(player: Player, program: Program, layered: bool) -> Launch:
    """Leaves the player's caches as they are, so that the same launch can be measured again."""
    copy = player.copy(player.home.with_name("copy"))
    launch = copy.launch(program, layered)
    shutil.rmtree(copy.home)
    return launch


def time_launches(rig: Rig, program: Program, folder: Path, cases: list[str],
                  seconds: float) -> dict[str, list[Pair]]:
    """Each launch with the layer is next in time to the one that it is compared with."""
    pairs = defaultdict(list)
    for direction in turns(seconds):
        plain, layered = Player(rig, folder / "plain"), Player(rig, folder / "layered")
        first = {player: player.launch(program, player is layered)
                 for player in [plain, layered][::direction]}
        if first[plain].cache_entries == 0:
            raise RigError("a first launch left no file in the driver's cache, so compiles "
                           "cannot be counted")
        pairs["first"].append(Pair(first[plain], first[layered]))

        # Later launches spend only milliseconds in the driver, so they need more samples.
        later = [(case, player) for case, player in
                 (("second", layered), ("plain", plain), ("filled", plain))
                 if case in (*cases, "plain")]
        for order in turns(seconds / 2) if len(later) > 1 else ():
            launches = {case: relaunch(player, program, case != "plain")
                        for case, player in later[::order * direction]}
            for case in launches.keys() - {"plain"}:
                pairs[case].append(Pair(launches["plain"], launches[case]))
        shutil.rmtree(plain.home)
        shutil.rmtree(layered.home)
    return pairs


@dataclass
class Shader:
    """One executable of a pipeline, and the driver's statistics of it."""
    stages: tuple[Stage, ...]
    plain: dict[str, int]
    layered: dict[str, int]

    def ratio(self, cost: str) -> float:
        return max(self.layered[cost], 1) / max(self.plain[cost], 1)

    def spills_more(self) -> bool:
        return any(self.layered.get(name, 0) > self.plain.get(name, 0) for name in SPILLS)

    def lost_occupancy(self) -> bool:
        return self.layered.get(OCCUPANCY, 0) < self.plain.get(OCCUPANCY, 0)

    def name(self) -> str:
        return " ".join(f"{stage.code} {stage.values}".strip() for stage in self.stages
                        if stage.kind & self.plain["stages"])


@dataclass
class Code:
    original: Launch  # its log folder has the modules
    given: set[Stage]  # what the program asked for
    received: set[Stage]  # what the driver made pipelines of
    shaders: list[Shader] = field(default_factory=list)

    def replaced(self) -> set[Stage]:
        """The stages of which the driver got another form."""
        originals = {stage.code for stage in self.given}
        unchanged = {stage for stage in self.received if stage.code in originals}
        return self.given - unchanged


def match_shaders(plain: Calls, layered: Calls) -> Iterator[Shader]:
    """Pipelines that differ only in their state are paired in the order of their size."""
    def size(executable: dict[str, int]) -> list[int]:
        return [executable["stages"], *(executable.get(cost, 0) for cost in COSTS)]

    others = layered.by_stages()
    for stages, pipelines in plain.by_stages().items():
        before, after = (sorted((one for made in side for one in made.executables), key=size)
                         for side in (pipelines, others.get(stages, [])))
        if len(before) == len(after):
            yield from (Shader(stages, *sides) for sides in zip(before, after))


def compare_code(rig: Rig, program: Program, folder: Path) -> Code:
    plain = Player(rig, folder / "plain").launch(program, layered=False, details=True)
    layered = Player(rig, folder / "layered").launch(program, layered=True, details=True)
    return Code(plain, layered.calls.stages(), read_calls(layered.log / DRIVER_CALLS).stages(),
                list(match_shaders(plain.calls, layered.calls)))
