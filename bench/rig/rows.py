"""Prints the rig's figures beside their targets."""

import statistics
from typing import Any

from figures import COSTS, Code
from launches import Pair, Precompiled, Times

FILLED_CACHE_TARGET = 1.15
ADDED_MILLISECONDS_TARGET = 0.05
PRECOMPILED_TARGET, OWN_HITS_TARGET = 0.05, 1.15  # either will do
PROCESSOR_TARGET, PAYING_PROCESSOR_TARGET = 1.0, 0.6
RECORDED_MICROSECONDS_TARGET, NEW_RECORD_TARGET = 10, 0.02
TOTAL_CODE_TARGET, SHADER_CODE_TARGET = 1.0, 1.02


def print_row(measure: str, figure: float, target: float, details: str) -> None:
    shown = f"{figure:.3f}" if isinstance(figure, float) else str(figure)
    verdict = "met" if float(shown) <= target else "MISSED"
    print(f"  {measure:<42}{shown:>8}  <= {target:<5g}{verdict:<7} {details}", flush=True)


def describe_times(pairs: list[Pair]) -> str:
    """The range of the pairs' ratios, and the times of the pair with the median one."""
    pairs = sorted(pairs, key=Pair.ratio)
    plain, layered = pairs[len(pairs) // 2].plain.calls, pairs[len(pairs) // 2].layered.calls
    threads = statistics.median(pair.layered.calls.thread / pair.plain.calls.thread
                                for pair in pairs)
    return (f"{pairs[0].ratio():.2f} to {pairs[-1].ratio():.2f} of {len(pairs)}; "
            f"{plain.wall * 1e3:.1f} -> {layered.wall * 1e3:.1f} ms; threads' processor time "
            f"{plain.thread * 1e3:.1f} -> {layered.thread * 1e3:.1f} ms, median {threads:.2f}; "
            f"{len(plain.pipelines)} -> {len(layered.pipelines)} pipelines")


def median_ratio(pairs: list[Pair]) -> float:
    return statistics.median_high(map(Pair.ratio, pairs))


def print_later_launch(case: str, pairs: list[Pair]) -> None:
    if case == "second":
        title = "second launch"
        print_row(f"{title}: ms added to a pipeline",
                  statistics.median(map(Pair.added_seconds, pairs)) * 1e3,
                  ADDED_MILLISECONDS_TARGET, describe_times(pairs))
    else:
        title = "filled cache"
        print_row(title, median_ratio(pairs), FILLED_CACHE_TARGET, describe_times(pairs))
    usual = max(pair.plain.cache_entries for pair in pairs)
    print_row(f"{title}: new cache entries", max(pair.layered.cache_entries for pair in pairs),
              usual, f"{usual} without the layer")


def print_recording(times: Times) -> None:
    """New pipelines are timed on the driver's hits, since a compile's noise would hide the cost."""
    known, new = times.pairs["known"], times.pairs["new"]
    print_row("recording: us added to a known pipeline",
              statistics.median(map(Pair.added_seconds, known)) * 1e6,
              RECORDED_MICROSECONDS_TARGET, describe_times(known))
    added = statistics.median(pair.layered.calls.wall - pair.plain.calls.wall for pair in new)
    print_row("recording: new ones, against compiling", added / times.compile_seconds(),
              NEW_RECORD_TARGET, describe_times(new))


def describe_report(report: dict[str, Any]) -> str:
    return "; ".join([f"{report['state']} after compiling {report['compiled']} of "
                      f"{report['pipelines']}",
                      *(f"{one['count']} {one['kind']}: {one['reason']}"
                        for one in report["reasons"])])


def print_precompiled(case: str, times: Times, rounds: list[Precompiled], pays: bool) -> None:
    worst = max(rounds, key=lambda one: len(one.probed.driver_calls.compiled))
    print_row(f"{case}: pipelines compiled", len(worst.probed.driver_calls.compiled),
              worst.unrecorded() + (worst.run.report["unsupported"] if case == "imported" else 0),
              f"of {len(worst.probed.calls.pipelines)}; {worst.unrecorded()} were not in the "
              f"recorded launch; {worst.probed.cache_entries} new cache entries")

    pairs, empty = times.pairs[case], times.compile_seconds()
    spent = statistics.median_high(pair.layered.calls.wall for pair in pairs)
    hits = spent / median_ratio(pairs)
    print_row(f"{case} launch", spent / empty,
              round(max(PRECOMPILED_TARGET, OWN_HITS_TARGET * hits / empty), 3),
              f"{empty * 1e3:.1f} -> {spent * 1e3:.1f} ms; {median_ratio(pairs):.2f} of the "
              f"driver's own hits: {describe_times(pairs)}")

    game = statistics.median(pair.plain.calls.thread for pair in times.pairs["first"])
    replay = statistics.median(one.run.processor_seconds for one in rounds)
    print_row(f"{case}: processor time", replay / game,
              PAYING_PROCESSOR_TARGET if pays else PROCESSOR_TARGET,
              f"{game * 1e3:.0f} -> {replay * 1e3:.0f} ms; {describe_report(worst.run.report)}")

    # The calls leave out what the replay is charged for too: loading the driver, making a device
    # and writing the cache. The whole launch has those, and also all else that the program does.
    whole = statistics.median(pair.plain.processor_seconds for pair in times.pairs["first"])
    print(f"    against the program's whole first launch of {whole * 1e3:.0f} ms: "
          f"{replay / whole:.2f}")


def print_times(case: str, times: Times, first_target: float) -> None:
    if case == "first":
        pairs = times.pairs[case]
        print_row("first launch", median_ratio(pairs), first_target, describe_times(pairs))
    elif case == "recording":
        print_recording(times)
    elif case in times.precompiled:
        print_precompiled(case, times, times.precompiled[case],
                          first_target <= PAYING_PROCESSOR_TARGET)
    else:
        print_later_launch(case, times.pairs[case])


def print_code(code: Code) -> None:
    print(f"  the driver got {len(code.replaced())} of {len(code.given)} stages in another form, "
          f"and made {len(code.shaders)} shaders")
    for cost, name in COSTS.items():
        if shaders := [shader for shader in code.shaders if cost in shader.plain]:
            before = sum(shader.plain[cost] for shader in shaders)
            after = sum(shader.layered[cost] for shader in shaders)
            print_row(f"{name}: total", after / before, TOTAL_CODE_TARGET, f"{before} -> {after}")
            worst = max(shaders, key=lambda shader: shader.ratio(cost))
            over = sum(shader.ratio(cost) > SHADER_CODE_TARGET for shader in shaders)
            print_row(f"{name}: worst shader", worst.ratio(cost), SHADER_CODE_TARGET,
                      f"{over} over; {worst.plain[cost]} -> {worst.layered[cost]} in "
                      f"{worst.name()}" if over else "")
    for measure, harmed in (
            ("shaders that spill more", [one for one in code.shaders if one.spills_more()]),
            ("shaders that lost occupancy", [one for one in code.shaders if one.lost_occupancy()])):
        print_row(measure, len(harmed), 0, f"such as {harmed[0].name()}" if harmed else "")
