"""Times the launches of one program that the rig's cases compare."""

import itertools
import shutil
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from player import COMPILES, Launch, Player, Precompilation, Program, Rig, RigError
from timer_log import Calls

RECORDING_OFF = {"SPVCACHE_RECORD": "no"}
# For each case, the lists of pairs that it fills, and the two starts that each list compares.
COMPARISONS: dict[str, dict[str, tuple[str, str]]] = {
    "first": {},
    "second": {"second": ("plain", "second")},
    "filled": {"filled": ("plain", "filled")},
    "recording": {"known": ("second, not recorded", "second"),
                  "new": ("filled, not recorded", "filled")},
    "precompiled": {"precompiled": ("hits", "precompiled")},
    "imported": {"imported": ("hits", "imported")},
}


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


@dataclass
class Export:
    data: bytes
    calls: Calls  # of the launch that was recorded


@dataclass
class Precompiled:
    recorded: Calls
    run: Precompilation
    probed: Launch  # after it, with the driver asked about each pipeline

    def unrecorded(self) -> int:
        """How many pipelines the program made now, and not in the launch that was recorded."""
        before = self.recorded.by_stages()
        return sum(max(0, len(pipelines) - len(before.get(stages, [])))
                   for stages, pipelines in self.probed.calls.by_stages().items())


@dataclass
class Times:
    pairs: dict[str, list[Pair]] = field(default_factory=lambda: defaultdict(list))
    precompiled: dict[str, list[Precompiled]] = field(default_factory=lambda: defaultdict(list))
    export: Export = field(init=False)  # of a first launch

    def compile_seconds(self) -> float:
        """With an empty cache and no layer."""
        return statistics.median(pair.plain.calls.wall for pair in self.pairs["first"])


@dataclass(eq=False)
class Start:
    """A launch that can be measured again, since it leaves the player's caches as they are."""
    player: Player
    program: Program
    layered: bool

    def launch(self, asked: str | None = None) -> Launch:
        copy = self.player.copy(self.player.home.with_name("copy"))
        launch = copy.launch(self.program, self.layered, asked)
        shutil.rmtree(copy.home)
        return launch


def turns(seconds: float) -> Iterator[int]:
    """1 and -1 in turn, as the direction in which to take a list: once, and then for that long."""
    deadline = time.monotonic() + seconds
    for direction in itertools.cycle((1, -1)):
        yield direction
        if time.monotonic() > deadline:
            return


def export_launch(player: Player, launch: Launch) -> Export:
    path = player.home / "export"
    player.spvcache("export", "--recordings", str(path))
    data = path.read_bytes()
    path.unlink()
    return Export(data, launch.calls)


def import_launch(player: Player, export: Export) -> None:
    path = player.home / "export"
    path.write_bytes(export.data)
    player.spvcache("import", "--recordings", str(path))
    path.unlink()


def precompile(player: Player, program: Program, recorded: Calls) -> Precompiled:
    return Precompiled(recorded, player.precompile(), Start(player, program, True).launch(COMPILES))


def later_starts(plain: Player, layered: Player, program: Program) -> dict[str, Start]:
    """What can follow the two players' first launches."""
    unrecorded = replace(program, environment=program.environment | RECORDING_OFF)
    second = layered.copy(layered.home.with_name("second"))
    starts = {"second, not recorded": Start(second, unrecorded, True),
              "second": Start(second, program, True),
              "plain": Start(plain, program, False),
              "filled": Start(plain, program, True),
              "filled, not recorded": Start(plain, unrecorded, True)}
    if not plain.own_caches():
        return starts | {"hits": starts["plain"]}
    hits = plain.copy(plain.home.with_name("hits"))
    hits.delete_own_caches()
    return starts | {"hits": Start(hits, program, False)}


def compare_starts(times: Times, starts: dict[str, Start], cases: list[str], seconds: float,
                   direction: int) -> None:
    """Later launches spend only milliseconds in the driver, so they need more samples."""
    wanted = {name: (starts[before], starts[after]) for case in cases
              for name, (before, after) in COMPARISONS[case].items()}
    needed = list(dict.fromkeys(start for start in starts.values()
                                if any(start in pair for pair in wanted.values())))
    for order in turns(seconds) if needed else ():
        launches = {start: start.launch() for start in needed[::order * direction]}
        for name, (before, after) in wanted.items():
            times.pairs[name].append(Pair(launches[before], launches[after]))


def time_launches(rig: Rig, program: Program, folder: Path, cases: list[str], seconds: float,
                  imported: Export | None = None) -> Times:
    """Launches that are compared are close in time."""
    times, homes = Times(), folder / "homes"
    for direction in turns(seconds):
        homes.mkdir()
        plain, layered = Player(rig, homes / "plain"), Player(rig, homes / "layered")
        first = {player: player.launch(program, player is layered)
                 for player in [plain, layered][::direction]}
        if first[plain].cache_entries == 0:
            raise RigError("a first launch left no file in the driver's cache, so compiles "
                           "cannot be counted")
        times.pairs["first"].append(Pair(first[plain], first[layered]))
        times.export = export_launch(layered, first[layered])

        starts = later_starts(plain, layered, program)
        if "precompiled" in cases:
            # Not on a copy: the recording names the folder of this player's driver cache.
            layered.update_driver()
            times.precompiled["precompiled"].append(
                precompile(layered, program, first[layered].calls))
            starts["precompiled"] = Start(layered, program, True)
        if imported:
            newcomer = Player(rig, homes / "newcomer")
            import_launch(newcomer, imported)
            times.precompiled["imported"].append(precompile(newcomer, program, imported.calls))
            starts["imported"] = Start(newcomer, program, True)
        compare_starts(times, starts, cases, seconds / 2, direction)
        shutil.rmtree(homes)
    return times
