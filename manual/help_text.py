"""Reads a program's --help, the one source of its man page and its completions.

A text has "Usage:" lines, paragraphs, "Example:" lines, and lists. A list has a title that ends in
a colon, and indented rows. A row that starts with a dash is an option; any other has two spaces
between its term and its text. Deeper lines continue a row.
"""

import os
import re
import subprocess
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

FLAG = r"--?[A-Za-z][\w-]*"
VALUE = r"""\[?=\S+| (?:\[?[A-Z][A-Z_,=:|.\]]*(?= |$)|<[^>]*>|"[^"]*"|'[^']*'|\S+(?=  ))"""
OPTION = re.compile(rf"(?P<term>{FLAG}(?:{VALUE})?(?:, {FLAG}(?:{VALUE})?)*)(?: +(?P<text>.*))?$")
DEEPEST_ROW = 6

# The options whose value is taken from a list, by the list's title.
LISTED_VALUES = {"--passes": "Passes", "--skip": "Passes", "--finders": "Finders"}


class Takes(Enum):
    NOTHING = auto()
    TEXT = auto()
    FILE = auto()
    FOLDER = auto()
    NAMES = auto()  # from a list, with commas


@dataclass
class Row:
    term: str
    text: str


@dataclass
class Option:
    flag: str
    text: str
    takes: Takes
    names: list[Row]
    attached: bool  # the help shows its value after "="


@dataclass
class Help:
    name: str  # as it is typed: "spvcached" or "spvcache opt"
    summary: str = ""
    usages: list[str] = field(default_factory=list)  # what follows the name
    paragraphs: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    lists: dict[str, list[Row]] = field(default_factory=dict)
    commands: list["Help"] = field(default_factory=list)

    @property
    def word(self) -> str:
        return self.name.split()[-1]

    @property
    def identifier(self) -> str:
        """For shell functions: "spvcache opt" and "spvcache-opt" get different ones."""
        return self.name.replace("-", "_").replace(" ", "__")

    @property
    def options(self) -> list[Option]:
        rows = [row for rows in self.lists.values() for row in rows if row.term.startswith("-")]
        found = {option.flag: option for row in rows for option in self.options_in(row)}
        return list(found.values())

    def options_in(self, row: Row) -> list[Option]:
        spellings = re.findall(rf"({FLAG})({VALUE})?", row.term + "  ")
        value = spellings[-1][1] if spellings else ""
        options = []
        for flag, _ in spellings:
            names = self.lists.get(LISTED_VALUES.get(flag, ""), [])
            takes = Takes.NAMES if names else kind_of_value(value)
            options.append(Option(flag, row.text, takes, names, value.startswith("=")))
        return options

    @property
    def operands(self) -> list[str]:
        """The words of the usage lines that are neither options nor their values."""
        valued = {option.flag for option in self.options if option.takes != Takes.NOTHING}
        words = re.findall(r"[\w=-]+", " ".join(self.usages))
        return [word for before, word in zip([""] + words, words)
                if before not in valued and not word.startswith("-")]

    @property
    def actions(self) -> list[str]:
        return [word for word in dict.fromkeys(self.operands) if word.islower()]

    @property
    def takes_files(self) -> bool:
        return any(kind_of_value(word) == Takes.FILE for word in self.operands)

    @property
    def runs_program(self) -> bool:
        """Whether a command line follows "--"."""
        return bool({"PROGRAM", "TEST"} & set(self.operands))

    @property
    def starts_with_program(self) -> bool:
        """Whether that command line also starts at the first word that is no option."""
        return self.runs_program and not self.takes_files


def kind_of_value(value: str) -> Takes:
    name = value.strip(" =<>").upper()
    if not name or name.startswith("["):
        return Takes.NOTHING
    if name in ("DIR", "FOLDER"):
        return Takes.FOLDER
    return Takes.FILE if name in ("IN", "OUT", "FILE", "PATH") else Takes.TEXT


def add_row(rows: list[Row], line: str) -> None:
    text = line.strip()
    if rows and len(line) - len(line.lstrip()) > DEEPEST_ROW:
        rows[-1].text = f"{rows[-1].text} {text}".strip()
    elif option := OPTION.match(text):
        rows.append(Row(option["term"], option["text"] or ""))
    else:
        term, _, rest = text.partition("  ")
        rows.append(Row(term, rest.strip()))


def add_block(page: Help, lines: list[str]) -> None:
    """Takes what stands between two empty lines."""
    rows = None
    prose: list[str] = []
    for line, following in zip(lines, lines[1:] + [""]):
        if usage := re.match(rf"(?:Usage:| {{6}}) {re.escape(page.name)}(?: |$)(.*)", line):
            page.usages.append(usage[1])
        elif example := re.match(r"(?:Examples?:| {8,9}) (spvcache.*)|Examples?: (.*)", line):
            page.examples.append(example[1] or example[2])
        elif line.startswith("  "):
            rows = page.lists.setdefault("Options", []) if rows is None else rows
            add_row(rows, line)
        elif line.endswith(":") and following.startswith("  "):
            if prose and not prose[-1].endswith("."):
                line = " ".join([*prose, line])
                prose = []
            rows = page.lists.setdefault(line[:-1], [])
        else:
            prose.append(line)
    if prose:
        page.paragraphs.append(" ".join(prose))


def parse(name: str, text: str) -> Help:
    page = Help(name)
    for block in text.split("\n\n"):
        add_block(page, [line for line in block.splitlines() if line.strip()])
    if not page.usages or not page.paragraphs:
        raise SystemExit(f"'{name} --help' needs a 'Usage: {name}' line and a description")
    sentence = re.split(r"[.:;](?: |$)", page.paragraphs[0])[0]
    page.summary = sentence[0].lower() + sentence[1:]
    return page


def read(program: Path, *words: str) -> Help:
    """The help of a program, with that of each command that it lists."""
    # The search for leaks is slow, and cannot work under a tracer.
    environment = {**os.environ, "LSAN_OPTIONS": "detect_leaks=0"}
    text = subprocess.run([program.absolute(), *words, "--help"], env=environment, check=True,
                          stdout=subprocess.PIPE, encoding="utf-8").stdout
    page = parse(" ".join([program.name, *words]), text)
    for row in [] if words else page.lists.get("Commands", []):
        page.commands.append(read(program, row.term))
        page.commands[-1].summary = row.text
    return page
