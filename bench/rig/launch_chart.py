"""usage: launch_chart.py OUT.svg COMMAND...

Runs the rig, or `cat` on its saved output, and draws three bars for each real program on RADV.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from charts import BLUE, TOP, bar_shape, run_benchmark, text, write_chart

PROGRAM = re.compile(r"^(\S+) on radv\n((?:  .*\n)+)", re.MULTILINE)
FIRST = re.compile(r"^  first launch +([\d.]+) ", re.MULTILINE)
PRECOMPILED = re.compile(r"^  precompiled launch .*? ([\d.]+) -> ([\d.]+) ms", re.MULTILINE)
NAMES = {"dxvk2-d3d11-wicked": "Direct3D 11, DXVK 2", "dxvk3-d3d11-wicked": "Direct3D 11, DXVK 3",
         "retroarch-crt-royale": "RetroArch", "dolphin": "Dolphin", "gtk4": "GTK 4",
         "llama.cpp": "llama.cpp"}
CASES = {"alone": "#a5a5a5", "first launch with spvcache": "#8db4de", "precompiled": BLUE}
LEGEND, ROW, BAR, LEFT, LONGEST = 26, 52, 14, 170, 420


@dataclass
class Group:
    label: str
    milliseconds: tuple[float, float, float]  # in the order of CASES


def read_groups(table: str) -> list[Group]:
    groups = []
    for name, rows in PROGRAM.findall(table):
        first, precompiled = FIRST.search(rows), PRECOMPILED.search(rows)
        if name in NAMES and first and precompiled:
            alone = float(precompiled[1])
            groups.append(Group(NAMES[name],
                                (alone, alone * float(first[1]), float(precompiled[2]))))
    return groups


def draw_legend() -> list[str]:
    shapes, x = [], LEFT
    for case, colour in CASES.items():
        shapes += [bar_shape(x, TOP - 2, BAR, BAR, colour), text(x + BAR + 6, TOP + 10, case)]
        x += 7 * len(case) + 44
    return shapes


def draw_group(group: Group, top: int) -> list[str]:
    """Each program has its own scale, on which it takes the same length alone."""
    shapes = [text(LEFT - 10, top + 2 * BAR - 2, group.label, ' text-anchor="end"')]
    for index, (spent, colour) in enumerate(zip(group.milliseconds, CASES.values())):
        y, length = top + BAR * index, max(1, LONGEST * spent / group.milliseconds[0])
        shapes += [bar_shape(LEFT, y, length, BAR - 1, colour),
                   text(LEFT + length + 6, y + 11, f"{spent:,.0f} ms", ' font-size="12"')]
    return shapes


def main() -> None:
    if groups := read_groups(run_benchmark(sys.argv[2:])):
        write_chart(Path(sys.argv[1]),
                    "Time spent creating pipelines after a driver update, on AMD's RADV",
                    TOP + LEGEND + ROW * len(groups),
                    draw_legend() + [shape for index, group in enumerate(groups)
                                     for shape in draw_group(group, TOP + LEGEND + ROW * index)])


if __name__ == "__main__":
    main()
