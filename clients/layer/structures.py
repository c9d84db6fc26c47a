"""structures.py VK_XML: prints structures.inc, the shape of each structure that the layer copies.

A shape is the members' types without their names, so the compiler works out the size for its ABI.
"""
import itertools
import math
import re
import sys
from typing import Dict, Iterator, List, Tuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

EXTENDED = {
    "VkDeviceCreateInfo",
    "VkComputePipelineCreateInfo",
    "VkGraphicsPipelineCreateInfo",
    "VkRayTracingPipelineCreateInfoKHR",
    "VkRayTracingPipelineCreateInfoNV",
    "VkPipelineShaderStageCreateInfo",
    "VkShaderModuleCreateInfo",
}
SCALARS = {
    "uint32_t": "uint32_t",
    "int32_t": "uint32_t",
    "float": "uint32_t",
    "uint64_t": "uint64_t",
    "size_t": "size_t",
    "uint8_t": "uint8_t",
    "char": "uint8_t",
}


def is_for_vulkan(element: Element) -> bool:
    return "vulkan" in element.get("api", "vulkan").split(",")


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext(".//name") or ""


class Registry:
    def __init__(self, root: Element) -> None:
        self.types = {name_of(t): t for t in root.iterfind("types/type") if is_for_vulkan(t)}
        self.numbers = dict(structure_types(root))

    def c_type(self, name: str) -> str:
        if name in SCALARS:
            return SCALARS[name]
        definition = self.types[name]
        category = definition.get("category")
        if definition.get("alias"):
            return self.c_type(definition.attrib["alias"])
        if category == "struct":
            return f"struct {{ {self.shape(definition.findall('member'))} }}"
        if category == "enum":
            return "uint32_t"
        if category == "funcpointer":
            return "size_t"
        if category == "handle":
            return "size_t" if definition.findtext("type") == "VK_DEFINE_HANDLE" else "uint64_t"
        return self.c_type(definition.findtext("type", category or ""))

    def elements(self, member: Element) -> List[str]:
        """The member's type, once for each element if it is an array."""
        declaration = "".join(member.itertext()).removesuffix(member.findtext("comment", ""))
        if ":" in declaration:
            raise ValueError(f"bit fields are not supported: {declaration}")
        kind = "size_t" if "*" in declaration else self.c_type(member.findtext("type", ""))
        return [kind] * math.prod(int(n) for n in re.findall(r"\[(.*?)\]", declaration))

    def shape(self, members: List[Element]) -> str:
        runs = itertools.groupby(e for m in members if is_for_vulkan(m) for e in self.elements(m))
        return " ".join(f"{kind} m{i}[{len(list(run))}];" for i, (kind, run) in enumerate(runs))

    def rows(self) -> Dict[int, str]:
        rows = {}
        for name, definition in self.types.items():
            if EXTENDED.isdisjoint(definition.get("structextends", "").split(",")):
                continue
            members = [m for m in definition.findall("member") if is_for_vulkan(m)]
            number = self.numbers.get(members[0].attrib["values"])
            if number is not None:
                rows[number] = f"STRUCTURE({number}, {name}, {self.shape(members[2:])})"
        return rows


def structure_types(root: Element) -> Iterator[Tuple[str, int]]:
    for enum in root.iterfind("enums[@name='VkStructureType']/enum[@value]"):
        yield enum.attrib["name"], int(enum.attrib["value"])
    for owner in root.findall("feature") + root.findall("extensions/extension"):
        if "vulkan" not in (owner.get("api") or owner.attrib["supported"]).split(","):
            continue
        for enum in owner.iterfind("require/enum[@extends='VkStructureType']"):
            if "offset" in enum.attrib:
                extension = int(enum.get("extnumber") or owner.attrib["number"])
                first = 1000000000 + (extension - 1) * 1000
                yield name_of(enum), first + int(enum.attrib["offset"])
            elif "value" in enum.attrib:
                yield name_of(enum), int(enum.attrib["value"])


def main() -> None:
    registry = Registry(ElementTree.parse(sys.argv[1]).getroot())
    version = "".join(registry.types["VK_HEADER_VERSION"].itertext()).split()[-1]
    print(f"/* Made by `make vulkan-structures` from the Vulkan registry, revision {version}. */")
    for _, row in sorted(registry.rows().items()):
        print(row)


if __name__ == "__main__":
    main()
