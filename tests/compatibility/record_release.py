"""Has a release fill a user's folder, and records that with what its commands print about it.

Usage, from the repository's root: SPVCACHE_BUILD=FOLDER record_release.py OUTPUT
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import wire_client as wire
from user_folder import UserFolder

KERNEL = (b"OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\n"
          b"OpMemoryModel Physical64 OpenCL\n")

# The shader, the application and the options.
REQUESTS = [
    ("sample", b"quake", wire.options()),
    ("sample", b"quake", wire.options(passes="ssa-rewrite,cfg-cleanup")),
    ("sample", b"", wire.options(skip="ssa-rewrite")),
    ("sample", b"caf\xe9", wire.options(flags=wire.KEEP_DEBUG)),
    ("lines", b"quake", wire.options(flags=wire.STRIP_DEBUG)),
    ("variants", b"doom", wire.options()),
    ("variants", b"doom", wire.options(values={1: 9, 2: 9})),
    ("variants", b"doom", wire.options(wire.FREEZE, wire.COMPUTE_STAGE, "main", values={0: 1})),
    ("variants", b"doom", wire.options(values={each: 9 for each in range(100, 170)})),
    ("large", "Öde \"Welt\" 2".encode(), wire.options()),
    ("large", b"quake", wire.options(flags=wire.STRIP_DEBUG)),
    ("kernel", b"doom", wire.options()),
    ("denied", b"doom", wire.options()),
]

CONFIGURATION = """\ufeff# The cache lives on the large disk.
version = 1
cache-dir = "/mnt/games/shader cache"
socket = ~/run/spvcache
max-size = 4G
Max_Size = 20.5 GiB ; the last one counts
workers = '3'
Job Timeout = 30
exit-when-idle = 1h 30min   # long enough for a break
timeout = 250ms
""".replace("\n", "\r\n")


def make_shaders(build: Path, folder: Path) -> None:
    folder.mkdir()
    for name, *source in (("sample", "tests/support/shaders/sample.comp"),
                          ("variants", "tests/support/shaders/variants.comp"),
                          ("lines", "tests/ir/sample.frag", "-g"),
                          ("warmed", "tests/ir/sample.frag"),
                          ("denied", "tests/broken/misfires.comp"),
                          ("denied-unseen", "tests/broken/misfires.comp", "-g0")):
        subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.1", *source,
                        "-o", folder / f"{name}.spv"], check=True)
    subprocess.run(["spirv-as", "--target-env", "spv1.0", "-o", folder / "kernel.spv"],
                   input=KERNEL, check=True)
    (folder / "large.spv").write_bytes((build / "shaders/large/foliage.vert.spv").read_bytes())


def fill(user: UserFolder) -> list[dict[str, object]]:
    daemon = user.start()
    answers: list[dict[str, object]] = []
    for name, application, options in REQUESTS:
        code = (user.path / f"shaders/{name}.spv").read_bytes()
        result = daemon.optimize(code, options, application)
        assert daemon.optimize(code, options, application).flags == wire.HIT
        answers.append({"shader": name, "options": options.hex(), "ticket": result.ticket.hex(),
                        "status": result.status})
    assert daemon.optimize(b"no module", application=b"quake").status == wire.INVALID
    user.spvcache("warm", "shaders/warmed.spv")
    user.spvcache("deny", "add", "shaders/denied.spv", "--note", "black lakes")
    user.spvcache("deny", "add", "shaders/denied-unseen.spv", "--note", 'flimmert "übel"')
    user.spvcache("deny", "add", "0123456789abcdef0123456789abcdef")
    user.spvcache("get", "shaders/denied.spv", "-o", "/dev/null")
    user.stop()
    return answers


def record(user: UserFolder, output: Path) -> None:
    def keep(name: str, *arguments: str) -> None:
        (output / name).write_bytes(user.spvcache(*arguments))

    make_shaders(user.build, user.path / "shaders")
    (output / "requests.json").write_text("".join(json.dumps(each) + "\n" for each in fill(user)))
    subprocess.run(["tar", "-cJf", output / "folder.tar.xz", "-C", user.path, "--numeric-owner",
                    "--sort=name", "--mtime=@0", "--exclude=*-lock", "--exclude=cache/warm",
                    "cache", "shaders"], check=True)
    keep("stats.prom", "stats", "--prometheus")
    daemon = user.start()
    names = {"stats": daemon.statistics(), "totals": daemon.statistics(wire.TOTALS),
             "flush": daemon.statistics(wire.FLUSH)}
    (output / "counters.json").write_text(json.dumps(
        {reply: {name: type(value).__name__ for name, value in values.items()}
         for reply, values in names.items()}) + "\n")
    keep("stats.json", "stats", "--json")
    keep("list.json", "list", "--json")
    keep("denials.json", "deny", "list", "--json")
    keep("export.spvcache", "export", "-")
    user.stop()

    user.environment["SPVCACHE_DIR"] = "imported"
    user.start()
    user.spvcache("import", "--denials", output / "export.spvcache")
    keep("imported.json", "list", "--json")
    user.stop()

    (output / "config").write_bytes(CONFIGURATION.encode())
    (output / "config.json").write_bytes(user.show_configuration(output / "config"))


def main() -> None:
    if len(sys.argv) != 2 or os.geteuid() != 0:
        sys.exit(f"{__doc__}Entries belong to a uid, so run it under `unshare --map-root-user`.")
    with tempfile.TemporaryDirectory() as folder:
        record(UserFolder(Path(folder)), Path(sys.argv[1]).resolve())


if __name__ == "__main__":
    main()
