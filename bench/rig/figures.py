"""Compares the GPU code that the driver makes for one program with the layer and without it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from player import DETAILS, Launch, Player, Program, Rig
from timer_log import Calls, Stage

# Of a shader, by the names that RADV and NVK give them. Less is better.
COSTS = {"Instructions": "instructions", "Instruction count": "instructions",
         "Latency": "cycles of latency", "Inverse Throughput": "busy cycles"}
SPILLS = ("Spilled SGPRs", "Spilled VGPRs", "Scratch size", "SLM Size")
OCCUPANCY = "Subgroups per SIMD"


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
    plain = Player(rig, folder / "plain").launch(program, layered=False, asked=DETAILS)
    layered = Player(rig, folder / "layered").launch(program, layered=True, asked=DETAILS)
    return Code(plain, layered.calls.stages(), layered.driver_calls.stages(),
                list(match_shaders(plain.calls, layered.calls)))
