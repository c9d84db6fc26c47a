"""Writes man pages. NAME.man beside this file adds the sections that --help does not have."""

import re
from pathlib import Path

from help_text import FLAG, Help, Row

# As they are, troff would obey these or set them as typographic marks, which cannot be pasted.
ESCAPES = {"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "`": r"\(ga", "~": r"\(ti",
           "^": r"\(ha"}


def escape(text: str) -> str:
    escaped = "".join(ESCAPES.get(letter, letter if letter.isascii() else rf"\[u{ord(letter):04X}]")
                      for letter in text)
    return rf"\&{escaped}" if text.startswith(".") else escaped


def marked(text: str, placeholders: set[str]) -> str:
    """With flags in bold and placeholders in italics."""
    pieces = re.split(rf"((?<![\w-]){FLAG}|\b[A-Z]+\b(?!-))", text)
    fonts = ["B" if re.fullmatch(FLAG, piece) else "I" if piece in placeholders else ""
             for piece in pieces]
    return "".join(rf"\f{font}{escape(piece)}\fR" if font else escape(piece)
                   for font, piece in zip(fonts, pieces))


def placeholders_of(page: Help) -> set[str]:
    terms = [row.term for rows in page.lists.values() for row in rows]
    return set(re.findall(r"\b[A-Z]+\b", " ".join(page.usages + terms)))


def page_name(page: Help) -> str:
    return page.name.replace(" ", "-")


def list_row(row: Row, placeholders: set[str]) -> list[str]:
    is_option = row.term.startswith("-")
    term = marked(row.term, placeholders) if is_option else rf"\fB{escape(row.term)}\fR"
    return [".TP", term, *([marked(row.text, placeholders)] if row.text else [])]


def body(page: Help, heading: str) -> list[str]:
    placeholders = placeholders_of(page)
    lines = ["\n.PP\n".join(marked(text, placeholders) for text in page.paragraphs)]
    for title, rows in page.lists.items():
        short = len(title.split()) <= 3
        lines += [f'{heading} "{escape(title.upper())}"'] if short else [".PP", escape(title) + ":"]
        lines += [line for row in rows for line in list_row(row, placeholders)]
    if page.examples:
        lines += [f"{heading} EXAMPLES", ".EX", *map(escape, page.examples), ".EE"]
    return lines


def render(pages: list[Help], related: list[str], version: str, date: str) -> str:
    """One man page. `man spvcache opt` and `man spvcache-opt` find the same, so it holds both."""
    name = page_name(pages[0])
    summary = "; ".join(page.summary for page in pages)
    lines = [f'.TH {escape(name.upper())} 1 {date} "spvcache {version}" "User Commands"',
             ".nr HY 0", ".nh", ".ad l",  # flags and paths are not to be hyphenated
             ".SH NAME", rf"{escape(name)} \- {escape(summary)}", ".SH SYNOPSIS"]
    lines.append("\n.br\n".join(
        rf"\fB{escape(page.name)}\fR {marked(usage, placeholders_of(page))}".strip()
        for page in pages for usage in page.usages))
    lines.append(".SH DESCRIPTION")
    if len(pages) == 1:
        lines += body(pages[0], ".SH")
    else:
        names = " and ".join(rf"\fB{escape(page.name)}\fR" for page in pages)
        lines.append(f"{names} have different command lines. Each has its section below.")
        for page in pages:
            lines += [f'.SH "{escape(page.name.upper())}"', *body(page, ".SS")]
    extra = Path(__file__).with_name(f"{name}.man")
    if extra.exists():
        lines += extra.read_text(encoding="utf-8").splitlines()
    lines += ['.SH "SEE ALSO"', ",\n".join(f".BR {escape(other)} (1)" for other in related)]
    return "\n".join(lines) + "\n"


def render_all(programs: list[Help], version: str, date: str) -> dict[str, str]:
    """By the name of the file. The first program's page comes last."""
    groups: dict[str, list[Help]] = {}
    for program in programs:
        for page in [program, *program.commands]:
            groups.setdefault(page_name(page), []).append(page)
    main, *others = groups
    files = {f"{name}.1": render(groups[name], [main], version, date) for name in others}
    return {**files, f"{main}.1": render(groups[main], sorted(others), version, date)}
