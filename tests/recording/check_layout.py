"""check_layout.py [CC_FLAG]...: has the compiler compare registry.inc with the Vulkan headers.

It prints how many sizes, offsets and values it compared: those that the headers have.
"""
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

INCLUDE = "#define VK_ENABLE_BETA_EXTENSIONS\n#include <vulkan/vulkan.h>\n"
ABIS = [["-m32"], ["-m32", "-malign-double"], ["-m64"]]


def compile_c(source: str, *flags: str) -> str:
    command = ["cc", "-xc", "-", *flags, *sys.argv[1:]]
    return subprocess.run(command, input=source, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def claims(headers: str, abi: int) -> Iterator[str]:
    known = set(re.findall(r"typedef (?:struct|union) (\w+) \{", headers))
    constants = set(re.findall(r"^ +(VK_\w+) = ", headers, re.MULTILINE))
    are_bits = False
    for line in Path("recording/registry.inc").read_text().splitlines():
        row, name, *rest = re.findall(r"\w+", line) + ["", ""]
        if row == "STRUCTURE" and name in known:
            yield f"sizeof({name}) == {rest[1 + abi]}"
        elif row == "MEMBER" and name in known:
            yield f"offsetof({name}, {rest[0]}) == {rest[1 + abi]}"
        elif row == "ENUMERATION":
            are_bits = "FlagBits" in name
        elif row == "ENUMERANT" and name in constants:
            yield f"{name} == {'1U << ' * are_bits}{rest[0]}"


def main() -> None:
    headers = compile_c(INCLUDE, "-E")
    for abi, flags in enumerate(ABIS):
        checks = [f'_Static_assert({claim}, "");\n' for claim in claims(headers, abi)]
        compile_c(INCLUDE + "".join(checks), "-fsyntax-only", *flags)
    print(len(checks))


if __name__ == "__main__":
    main()
