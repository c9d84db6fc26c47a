"""Writes the completions for bash. They use the helpers of the bash-completion package."""

from help_text import Help, Option, Takes


def offer(words: list[str]) -> str:
    return f'mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -W \'{" ".join(words)}\' ' \
           '-- "$cur")'


def offer_value(option: Option) -> str:
    if option.takes == Takes.NAMES:
        names = " ".join(row.term for row in option.names)
        return f'mapfile -t COMPREPLY < <(compgen -P "${{cur%"${{cur##*,}}"}}" -W \'{names}\' ' \
               '-- "${cur##*,}"); compopt -o nospace'
    return {Takes.FILE: "_filedir", Takes.FOLDER: "_filedir -d"}.get(option.takes, ":")


def hand_over(page: Help, valued: list[Option]) -> list[str]:
    """The rest of the line is another program's, whose own completions take over."""
    lines = ["local i", "for ((i = 2; i <= COMP_CWORD; i++)); do",
             '    if [[ ${COMP_WORDS[i - 1]} == -- ]]; then _command_offset "$i"; return; fi']
    if page.starts_with_program:
        flags = "|".join([option.flag for option in valued] + ["="])
        lines += [f"    case ${{COMP_WORDS[i - 1]}} in {flags}) continue ;; esac",
                  "    [[ ${COMP_WORDS[i]} == [-=]* || ${COMP_WORDS[i + 1]-} == = ]] && continue",
                  '    _command_offset "$i"; return']
    return [*lines, "done"]


def arguments(page: Help) -> list[str]:
    valued = [option for option in page.options if option.takes != Takes.NOTHING]
    flags = [option.flag + "=" * option.attached for option in page.options]
    lines = hand_over(page, valued) if page.runs_program else []
    lines += ["if [[ $cur == -*=* ]]; then prev=${cur%%=*} cur=${cur#*=}; fi", "case $prev in"]
    lines += [f"{option.flag}) {offer_value(option)}; return ;;" for option in valued]
    lines += ["esac", "if [[ $cur == -* ]]; then", f"    {offer(flags)}",
              "    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace"]
    if page.actions:
        lines += [f'elif [[ " ${{words[*]:2:cword-2}} " != *" "@({"|".join(page.actions)})" "* ]]; '
                  "then", f"    {offer(page.actions)}"]
    return lines + (["else", "    _filedir", "fi"] if page.takes_files else ["fi"])


def commands(page: Help) -> list[str]:
    names = [command.word for command in page.commands]
    return ["if ((cword == 1)); then", f"    {offer([*names, 'help', '--help', '--version'])}",
            "    return", "fi", "case ${words[1]} in", f"help) ((cword == 2)) && {offer(names)} ;;",
            *(f"{command.word}) _{command.identifier} ;;" for command in page.commands), "esac"]


def function(page: Help, lines: list[str]) -> str:
    return "\n    ".join([f"_{page.identifier}() {{", *lines]) + "\n}\n"


def render(program: Help) -> str:
    start = ["local cur prev words cword", "_init_completion -n = || return"]
    return "\n".join([
        f"# Completions for {program.name}, made from its --help.\n",
        *(function(command, arguments(command)) for command in program.commands),
        function(program, start + (commands(program) if program.commands else arguments(program))),
        f"complete -F _{program.identifier} {program.name}\n"])
