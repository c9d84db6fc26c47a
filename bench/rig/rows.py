"""Prints the rig's figures beside their targets."""

import statistics

from figures import COSTS, Code, Pair

FILLED_CACHE_TARGET = 1.15
ADDED_MILLISECONDS_TARGET = 0.05
TOTAL_CODE_TARGET, SHADER_CODE_TARGET = 1.0, 1.02


def print_row(measure: str, figure: float, target: float, details: str) -> None:
    shown = f"{figure:.3f}" if isinstance(figure, float) else str(figure)
    verdict = "met" if float(shown) <= target else "MISSED"
    print(f"  {measure:<38}{shown:>8}  <= {target:<5g}{verdict:<7} {details}", flush=True)


def describe_times(pairs: list[Pair]) -> str:
    """The range of the pairs' ratios, and the times of the pair with the median one."""
    pairs = sorted(pairs, key=Pair.ratio)
    plain, layered = pairs[len(pairs) // 2].plain.calls, pairs[len(pairs) // 2].layered.calls
    return (f"{pairs[0].ratio():.2f} to {pairs[-1].ratio():.2f} of {len(pairs)}; "
            f"{plain.wall * 1e3:.1f} -> {layered.wall * 1e3:.1f} ms; threads' processor time "
            f"{plain.thread * 1e3:.1f} -> {layered.thread * 1e3:.1f} ms; "
            f"{len(plain.pipelines)} -> {len(layered.pipelines)} pipelines")


def print_times(case: str, pairs: list[Pair], first_target: float) -> None:
    ratio = statistics.median_high(map(Pair.ratio, pairs))
    if case == "first":
        print_row("first launch", ratio, first_target, describe_times(pairs))
        return
    if case == "second":
        title = "second launch"
        print_row(f"{title}: ms added to a pipeline",
                  statistics.median(map(Pair.added_seconds, pairs)) * 1e3,
                  ADDED_MILLISECONDS_TARGET, describe_times(pairs))
    else:
        title = "filled cache"
        print_row(title, ratio, FILLED_CACHE_TARGET, describe_times(pairs))
    usual = max(pair.plain.cache_entries for pair in pairs)
    print_row(f"{title}: new cache entries", max(pair.layered.cache_entries for pair in pairs),
              usual, f"{usual} without the layer")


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
