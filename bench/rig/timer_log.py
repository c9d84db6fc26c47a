"""Reads what the timer layer wrote during one launch."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple


class Stage(NamedTuple):
    kind: int  # a VkShaderStageFlagBits
    code: str  # the module's hash; empty if the program gave an identifier
    values: str  # the specialization constants' bits, as "ID=0xBITS ID=0xBITS"


@dataclass
class Pipeline:
    stages: tuple[Stage, ...]  # none if it only links libraries
    seconds: float  # with its share of the time that its modules took
    executables: list[dict[str, int]]  # the driver's statistics, if they were asked for


@dataclass
class Calls:
    wall: float = 0  # seconds, summed over all threads
    thread: float = 0  # the processor time of the threads that made the calls
    pipelines: list[Pipeline] = field(default_factory=list)
    compiled: list[tuple[Stage, ...]] = field(default_factory=list)  # if the timer was asked

    def by_stages(self) -> dict[tuple[Stage, ...], list[Pipeline]]:
        """Threads make pipelines in any order, so launches are matched by these."""
        groups = defaultdict(list)
        for pipeline in self.pipelines:
            groups[pipeline.stages].append(pipeline)
        return dict(groups)

    def stages(self) -> set[Stage]:
        return {stage for pipeline in self.pipelines for stage in pipeline.stages}


def stage_of(stage: dict[str, Any], modules: dict[int, str]) -> Stage:
    values = " ".join(f"{number}={bits:#x}" for number, bits in stage["values"].items())
    code = stage["code"] if "code" in stage else modules.get(stage["module"], "")
    return Stage(stage["stage"], code, values)


def read_calls(log: Path) -> Calls:
    calls = Calls()
    modules: dict[int, str] = {}
    module_seconds: dict[str, float] = defaultdict(float)
    for record in map(json.loads, log.read_text().splitlines()):
        seconds = record["wall_ns"] / 1e9
        calls.wall += seconds
        calls.thread += record["thread_ns"] / 1e9
        if record["call"] == "module":
            modules[record["module"]] = record["code"]
        if record["call"] in ("module", "identifier"):
            module_seconds[record.get("code") or modules[record["module"]]] += seconds
        stages = tuple(stage_of(stage, modules) for stage in record.get("stages", []))
        if record["call"] == "compile":
            calls.compiled.append(stages)
        if record["call"] == "pipeline":
            calls.pipelines.append(Pipeline(stages, seconds, record.get("executables", [])))

    uses = Counter(stage.code for pipeline in calls.pipelines for stage in pipeline.stages)
    for pipeline in calls.pipelines:
        pipeline.seconds += sum(module_seconds[stage.code] / uses[stage.code]
                                for stage in pipeline.stages)
    return calls
