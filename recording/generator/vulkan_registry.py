"""Reads the types of vk.xml, and which versions and extensions bring them."""
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Dict, List, Optional, Tuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


@dataclass
class Field:
    name: str
    type: str
    pointers: int
    dimensions: List[str]
    attributes: Dict[str, str]


def is_for_vulkan(element: Element) -> bool:
    return "vulkan" in (element.get("api") or element.get("supported") or "vulkan").split(",")


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext(".//name") or ""


class Registry:
    """Aliases are resolved: only the first name of a type or a value comes out."""

    def __init__(self, path: str) -> None:
        root = ElementTree.parse(path).getroot()
        self.types = {name_of(t): t for t in root.iterfind("types/type") if is_for_vulkan(t)}
        self.revision = "".join(self.types["VK_HEADER_VERSION"].itertext()).split()[-1]
        self.aliases = {n: t.attrib["alias"] for n, t in self.types.items() if t.get("alias")}
        self.values: Dict[str, Dict[str, int]] = defaultdict(dict)  # of bits, their positions
        self._origins: Dict[str, List[str]] = defaultdict(list)
        for enums in root.iterfind("enums[@type]"):
            if enums.get("type") != "constants":
                for enum in filter(is_for_vulkan, enums.iterfind("enum")):
                    self._add_value(enums.attrib["name"], enum, "0")
        # These come with their type, even if another extension has another name for them.
        base = {name for values in self.values.values() for name in values}
        owners = root.findall("feature") + root.findall("extensions/extension")
        required = [pair for o in filter(is_for_vulkan, owners) for pair in self._read_owner(o)]
        for name, origin in required:
            origins = self._origins[self.resolve(name)]
            if origin not in origins and self.resolve(name) not in base:
                origins.append(origin)

    def _read_owner(self, owner: Element) -> List[Tuple[str, str]]:
        number = owner.attrib["number"]
        is_version = owner.tag == "feature"
        origin = "VK_VERSION_" + number.replace(".", "_") if is_version else name_of(owner)
        items = [i for r in owner.iterfind("require") if is_for_vulkan(r) for i in r]
        for item in filter(is_for_vulkan, items):
            if item.tag == "enum" and item.get("extends"):
                self._add_value(item.attrib["extends"], item, number)
        return [(name_of(i), origin) for i in items if i.tag in ("type", "enum")]

    def _add_value(self, enumeration: str, enum: Element, extension: str) -> None:
        name, values = name_of(enum), self.values[self.resolve(enumeration)]
        if enum.get("alias"):
            self.aliases[name] = enum.attrib["alias"]
        elif enum.get("offset"):
            first = 1000000000 + (int(enum.get("extnumber", extension)) - 1) * 1000
            values[name] = first + int(enum.attrib["offset"])
        elif enum.get("bitpos"):
            values[name] = int(enum.attrib["bitpos"])
        elif "FlagBits" not in enumeration:
            values[name] = int(enum.attrib["value"], 0)

    def resolve(self, name: str) -> str:
        return self.resolve(self.aliases[name]) if name in self.aliases else name

    def category(self, name: str) -> str:
        return self.types[name].get("category", "")

    def exists(self, name: str) -> bool:
        return bool(self._origins.get(name))

    def origins(self, name: str) -> str:
        origins = self._origins.get(name, [])
        return "" if "VK_VERSION_1_0" in origins else " ".join(origins)

    def _fields(self, name: str) -> List[Field]:
        fields = []
        for member in filter(is_for_vulkan, self.types[name].iterfind("member")):
            text = "".join(member.itertext()).removesuffix(member.findtext("comment", ""))
            kind = self.resolve(member.findtext("type", ""))
            if ":" in text:
                kind = "bit field"
            dimensions = re.findall(r"\[(.*?)\]", text)
            fields.append(Field(name_of(member), kind, text.count("*"), dimensions, member.attrib))
        return fields

    def fields(self, name: str) -> List[Field]:
        """Without sType and pNext."""
        return self._fields(name)[0 if self.structure_type(name) is None else 2:]

    def structure_type(self, name: str) -> Optional[int]:
        first = self.types[name].find("member[@values]")
        if first is None or name_of(first) != "sType":
            return None
        return self.values["VkStructureType"].get(self.resolve(first.attrib["values"]))

    def structures(self) -> List[str]:
        return [n for n in self.types if self.category(n) == "struct" and self.exists(n)]

    def extended_by(self, name: str) -> List[str]:
        """The structures in whose chains it may be."""
        heads = self.types[name].get("structextends", "").split(",")
        return [self.resolve(head) for head in heads if head]

    def bits_of(self, flags: str) -> str:
        """Flags that are only reserved have no type for their bits, and keep their own name."""
        definition = self.types[flags]
        return self.resolve(definition.get("requires") or definition.get("bitvalues") or flags)
