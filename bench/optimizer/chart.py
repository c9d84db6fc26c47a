#!/usr/bin/env python3
"""usage: chart.py OUT.svg COMMAND...

Runs the optimizer's benchmark, passes its table on, and draws a bar for each set of shaders.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from charts import TOP, bar_shape, run_benchmark, text, write_chart

PEER = re.compile(r"^The optimizer beside spirv-opt ([^,]+),", re.MULTILINE)
SET = re.compile(r"^(.+): (\d+) modules, .*\n.*\n"
                 r"time, against spirv-opt -O .* ([\d.]+) x +>=.*\n.*\n"
                 r"output, against spirv-opt -O .* ([\d.]+) x +<=", re.MULTILINE)
NAMES = {"large": "large, generated", "corpus": "from Debian packages",
         "glsl": "small, GLSL", "hlsl": "small, HLSL", "slang": "small, Slang",
         "dxvk2": "DXVK 2", "dxvk3": "DXVK 3", "llama": "llama.cpp", "retroarch": "RetroArch",
         "vkd3d": "vkd3d-proton"}
ROW, LEFT, LONGEST = 30, 210, 310


@dataclass
class Bar:
    label: str
    times_faster: float
    size: float


def read_bars(table: str) -> list[Bar]:
    return [Bar(f"{NAMES.get(Path(path).name, Path(path).name)} ({count})",
                float(times), float(size))
            for path, count, times, size in SET.findall(table)]


def draw_bar(bar: Bar, y: int, scale: float) -> list[str]:
    length = bar.times_faster * scale
    change = f"{abs(1 - bar.size):.0%} {'smaller' if bar.size <= 1 else 'larger'}"
    return [text(LEFT - 10, y + 15, bar.label, ' text-anchor="end"'),
            bar_shape(LEFT, y, length, 20),
            text(LEFT + length + 8, y + 15, f"{bar.times_faster:.0f}×, output {change}")]


def main() -> None:
    table = run_benchmark(sys.argv[2:])
    bars, peer = read_bars(table), PEER.search(table)
    if not bars or not peer:
        sys.exit("chart: the benchmark printed no row to draw")
    scale = LONGEST / max(bar.times_faster for bar in bars)
    write_chart(Path(sys.argv[1]),
                f"Times as fast as spirv-opt -O {peer[1]}, by set of shaders (and their number)",
                TOP + ROW * len(bars) + 6,
                [shape for index, bar in enumerate(bars)
                 for shape in draw_bar(bar, TOP + ROW * index, scale)])


if __name__ == "__main__":
    main()
