"""What the scripts that draw the README's bar charts share."""

import subprocess
import sys
from html import escape
from pathlib import Path

WIDTH, TOP = 720, 44  # the title is above TOP
BLUE = "#2f6fb3"


def run_benchmark(command: list[str]) -> str:
    """Passes its table on as it comes, and returns it. Exits if the benchmark fails."""
    table = ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as benchmark:
        for line in benchmark.stdout or []:
            print(line, end="", flush=True)
            table += line
    if benchmark.returncode != 0:
        sys.exit(1)
    return table


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def bar_shape(x: float, y: float, length: float, height: float, colour: str = BLUE) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.0f}" height="{height}" fill="{colour}"/>'


def write_chart(path: Path, title: str, height: int, shapes: list[str]) -> None:
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
             ' font-family="sans-serif" font-size="13" fill="#222">',
             f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
             text(16, 26, title, ' font-weight="bold"'), *shapes, "</svg>\n"]
    path.write_text("\n".join(lines), encoding="utf-8")
    print(f"\nThe chart is in {path}")
