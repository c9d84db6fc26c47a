"""Writes the completions for fish."""

from help_text import Help, Option, Takes

HELPERS = r"""
# True while the words are those of this command, and not yet of a program that follows "--".
function __spvcache_in
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]; and not contains -- -- $words
end

# Offers each NAME DESCRIPTION pair after the last comma.
function __spvcache_names
    set -l before (commandline -ct | string replace -r -- '^-[^=]*=' '' | string match -r '.*,')
    printf '%s\t%s\n' $argv | string replace -r '^' "$before"
end

function __spvcache_program
    set -l words (commandline -opc)
    set -l dashes (contains -i -- -- $words); or return
    set -e words[1..$dashes]
    complete -C (string join -- ' ' (string escape -- $words) (commandline -ct))
end
"""


def quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def option_words(option: Option) -> str:
    kind = "-l" if option.flag.startswith("--") else "-s" if len(option.flag) == 2 else "-o"
    if kind == "-o" and option.attached:  # fish would put a space before the value
        return f"-o {option.flag[1:]}= -d {quote(option.text)}"
    names = " ".join(f"{row.term} {quote(row.text)}" for row in option.names)
    values = {Takes.NOTHING: "", Takes.TEXT: " -x", Takes.FILE: " -r -F",
              Takes.FOLDER: " -x -a '(__fish_complete_directories)'",
              Takes.NAMES: " -x -a " + quote(f"(__spvcache_names {names})")}
    return f"{kind} {option.flag.lstrip('-')}{values[option.takes]} -d {quote(option.text)}"


def arguments(page: Help) -> list[str]:
    lines = [option_words(option) for option in page.options]
    if page.actions:
        actions = " ".join(page.actions)
        lines.append(f"-n 'not __fish_seen_subcommand_from {actions}' -a '{actions}'")
    if page.starts_with_program:
        lines.append("-a '(__fish_complete_subcommand --fcs-skip=2)'")
    return lines + (["-F"] if page.takes_files else [])


def commands(page: Help) -> list[str]:
    first = "-n 'test (count (commandline -opc)) = 1'"
    lines = [f"{first} -l help", f"{first} -l version", f"{first} -a help -d 'describe a command'"]
    for command in page.commands:
        lines += [f"{condition} -a {command.word} -d {quote(command.summary)}"
                  for condition in (first, "-n '__spvcache_in help'")]
        lines += [f"-n '__spvcache_in {command.word}' {line}" for line in arguments(command)]
    return lines


def render(program: Help) -> str:
    lines = ["-f", *(commands(program) if program.commands else arguments(program))]
    if any(page.runs_program for page in [program, *program.commands]):
        lines.append("-a '(__spvcache_program)'")
    return "\n".join([f"# Completions for {program.name}, made from its --help.", HELPERS,
                      *(f"complete -c {program.name} {line}" for line in lines), ""])
