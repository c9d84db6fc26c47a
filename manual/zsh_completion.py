"""Writes the completions for zsh."""

import re
from shlex import quote

from help_text import Help, Option, Takes


def described(word: str, text: str) -> str:
    escaped = re.sub(r"([][\\:$`])", r"\\\1", text)
    return f"{word}[{escaped}]"


def call(command: str, words: list[str]) -> str:
    return " \\\n        ".join([command, *map(quote, words)])


def function(name: str, lines: list[str]) -> str:
    return "\n    ".join([f"{name}() {{", *lines]) + "\n}\n"


def names_function(page: Help, option: Option) -> str:
    return f"_{page.identifier}_{option.flag.lstrip('-')}"


def specification(page: Help, option: Option) -> str:
    if option.takes == Takes.NOTHING:
        return described(option.flag, option.text)
    actions = {Takes.FILE: "_files", Takes.FOLDER: "_files -/", Takes.TEXT: " ",
               Takes.NAMES: names_function(page, option)}
    joint = "+" if len(option.flag) == 2 else "=-" if option.attached else "="
    return f"*{described(option.flag + joint, option.text)}:value:{actions[option.takes]}"


def arguments(page: Help) -> list[str]:
    lines = []
    specifications = [specification(page, option) for option in page.options]
    if page.runs_program:
        lines += ["local dashes=${words[(i)--]}", "if ((dashes < CURRENT)); then",
                  "    shift $dashes words", "    ((CURRENT -= dashes))", "    _normal",
                  "    return", "fi"]
    if page.actions:
        specifications.append(f"1:action:({' '.join(page.actions)})")
    if page.starts_with_program:
        specifications += ["(-)1:program:_command_names -e", "*::argument:_normal"]
    elif page.takes_files:
        specifications.append("*:file:_files")
    return [*lines, call("_arguments -S :", specifications)]


def commands(page: Help) -> list[str]:
    rows = [f"{command.word}:{command.summary}" for command in page.commands]
    return ["local -a rows", call("rows=(", [*rows, "help:describe a command"]) + " )",
            "if [[ $CURRENT == 2 && $PREFIX == -* ]]; then", "    compadd -- --help --version",
            "elif [[ $CURRENT == 2 || ($CURRENT == 3 && $words[2] == help) ]]; then",
            "    _describe command rows", "else", "    shift words", "    ((CURRENT--))",
            "    case $words[1] in",
            *(f"    {command.word}) _{command.identifier} ;;" for command in page.commands),
            "    esac", "fi"]


def functions(page: Help) -> list[str]:
    lists = [function(names_function(page, option),
                      [call("_values -s , name", [described(row.term, row.text)
                                                  for row in option.names])])
             for option in page.options if option.names]
    return [*lists, function(f"_{page.identifier}",
                             commands(page) if page.commands else arguments(page))]


def render(program: Help) -> str:
    return "\n".join([f"#compdef {program.name}\n# Made from its --help.\n",
                      *(text for page in [*program.commands, program] for text in functions(page)),
                      f'_{program.identifier} "$@"\n'])
