#!/usr/bin/env python3
"""usage: chart.py OUT.svg COMMAND...

Runs the optimizer's benchmark, passes its table on, and draws a bar for each set of shaders.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

PEER = re.compile(r"^The optimizer beside spirv-opt ([^,]+),", re.MULTILINE)
SET = re.compile(r"^(.+): (\d+) modules, .*\n.*\n"
                 r"time, against spirv-opt -O .* ([\d.]+) x +>=.*\n.*\n"
                 r"output, against spirv-opt -O .* ([\d.]+) x +<=", re.MULTILINE)
NAMES = {"large": "large, generated", "corpus": "from Debian packages",
         "glsl": "small, GLSL", "hlsl": "small, HLSL", "slang": "small, Slang"}
WIDTH, TOP, ROW, LEFT, LONGEST = 720, 44, 30, 210, 310


@dataclass
class Bar:
    label: str
    times_faster: float
    size: float


def read_bars(table: str) -> list[Bar]:
    return [Bar(f"{NAMES.get(Path(path).name, Path(path).name)} ({count})",
                float(times), float(size))
            for path, count, times, size in SET.findall(table)]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def draw_bar(bar: Bar, y: int, scale: float) -> list[str]:
    length = bar.times_faster * scale
    change = f"{abs(1 - bar.size):.0%} {'smaller' if bar.size <= 1 else 'larger'}"
    return [text(LEFT - 10, y + 15, bar.label, ' text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="20" fill="#2f6fb3"/>',
            text(LEFT + length + 8, y + 15, f"{bar.times_faster:.0f}×, output {change}")]


def draw(bars: list[Bar], peer: str) -> str:
    height = TOP + ROW * len(bars) + 6
    scale = LONGEST / max(bar.times_faster for bar in bars)
    title = f"Times as fast as spirv-opt -O {peer}, by set of shaders (and their number)"
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
             ' font-family="sans-serif" font-size="13" fill="#222">',
             f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
             text(16, 26, title, ' font-weight="bold"')]
    for index, bar in enumerate(bars):
        lines += draw_bar(bar, TOP + ROW * index, scale)
    return "\n".join([*lines, "</svg>\n"])


def main() -> int:
    table = ""
    with subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE, text=True) as benchmark:
        for line in benchmark.stdout or []:
            print(line, end="", flush=True)
            table += line
    if benchmark.returncode != 0:
        return 1
    bars, peer = read_bars(table), PEER.search(table)
    if not bars or not peer:
        sys.exit("chart: the benchmark printed no row to draw")
    Path(sys.argv[1]).write_text(draw(bars, peer[1]), encoding="utf-8")
    print(f"\nThe chart is in {sys.argv[1]}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
