"""Writes the man pages and shell completions of some programs under a share/ folder."""

import argparse
import os
import time
from pathlib import Path

import bash_completion
import fish_completion
import help_text
import man_pages
import zsh_completion


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("share", type=Path)
    parser.add_argument("programs", type=Path, nargs="+")
    arguments = parser.parse_args()
    share: Path = arguments.share
    programs = [help_text.read(program) for program in arguments.programs]

    # A command may have gone since the last build.
    for page in share.glob("man/man1/*.1"):
        page.unlink()
    for program in programs:
        name = program.name
        write(share / f"bash-completion/completions/{name}", bash_completion.render(program))
        write(share / f"zsh/site-functions/_{name}", zsh_completion.render(program))
        write(share / f"fish/vendor_completions.d/{name}.fish", fish_completion.render(program))

    seconds = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    date = time.strftime("%Y-%m-%d", time.gmtime(seconds))
    for name, text in man_pages.render_all(programs, arguments.version, date).items():
        write(share / "man/man1" / name, text)


if __name__ == "__main__":
    main()
