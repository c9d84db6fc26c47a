"""Prints conditions.inc from Vulkan's registry: conditions.py path/to/vk.xml."""

import re
import sys
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import table

# Any one of the lists of names will do, if all its names hold.
Condition = list[list[str]]


def parse(tokens: list[str]) -> Condition:
    """Takes an expression off the front. Its operators bind equally, from the left."""
    result: Condition = [[]]
    operator = "+"
    while operator in "+,":
        token = tokens.pop(0)
        term = parse(tokens) if token == "(" else [[token]]
        result = result + term if operator == "," else [a + b for a in result for b in term]
        operator = tokens.pop(0) if tokens else ")"
    return result


def condition(expression: str | None) -> Condition:
    return parse(re.findall(r"[\w:]+|[+,()]", expression)) if expression else [[]]


def enabling(enable: Element) -> Condition:
    if name := enable.get("version") or enable.get("extension"):
        return [[name.replace("VK_API_VERSION", "VK_VERSION")]]
    value = enable.get("value")
    name = enable.get("feature") or (enable.attrib["member"] if value == "VK_TRUE" else value)
    assert name
    # Only structures of extensions share names. A core one may stand for the extension it took in.
    is_core = "Vulkan1" in enable.get("struct", enable.get("property", ""))
    return [[name, *names] for names in condition(None if is_core else enable.get("requires"))]


def enabled_by(registry: Element, path: str) -> dict[str, Condition]:
    return {
        item.attrib["name"]: [names for enable in item.iter("enable") for names in enabling(enable)]
        for item in registry.iterfind(path)
    }


def capabilities(registry: Element) -> dict[int, Condition]:
    known = enabled_by(registry, "spirvcapabilities/spirvcapability")
    return {
        entry.value: [names for name in entry.names for names in known.get(name, [])]
        for entry in table.read()["Capability"].entries
        if any(name in known for name in entry.names)
    }


def extensions(registry: Element) -> dict[str, Condition]:
    return {
        item.attrib["name"]: condition(item.get("depends"))
        for item in registry.iterfind("extensions/extension")
        if "vulkan" in item.attrib["supported"].split(",") and not item.get("platform")
    }


def dynamic_states(registry: Element) -> dict[int, Condition]:
    """The states whose features are named after them."""
    features = {
        name.lower(): name
        for member in registry.iterfind("types/type/member/name")
        if (name := member.text or "").startswith("extendedDynamicState")
    }
    states: dict[int, Condition] = {}
    for item in registry.iterfind("extensions/extension"):
        for enum in item.iterfind("require/enum[@extends='VkDynamicState'][@offset]"):
            words = re.sub(r"^VK_DYNAMIC_STATE|[A-Z]+$|_", "", enum.attrib["name"]).lower()
            number = int(enum.get("extnumber", item.attrib["number"]))
            for key in (f"extendeddynamicstate{generation}{words}" for generation in (2, 3)):
                if key in features:
                    states[10**9 + (number - 1) * 1000 + int(enum.attrib["offset"])] = [
                        [features[key]]
                    ]
    return states


def print_table(name: str, rows: dict[int, Condition] | dict[str, Condition]) -> None:
    is_named = isinstance(next(iter(rows)), str)
    print(f"\nstatic const {'Named' if is_named else 'Numbered'}Condition {name}[] = {{")
    for key, alternatives in sorted(rows.items()):
        text = " ".join(dict.fromkeys("+".join(dict.fromkeys(names)) for names in alternatives))
        print(f'    {{"{key}", "{text}"}},' if is_named else f'    {{{key}, "{text}"}},')
    print("};")


def main() -> None:
    registry = ElementTree.parse(sys.argv[1]).getroot()
    print("/* Made from Vulkan's registry by `make vulkan-conditions`. Do not edit. */")
    print_table("capabilities", capabilities(registry))
    print_table("spirv_extensions", enabled_by(registry, "spirvextensions/spirvextension"))
    print_table("extensions", extensions(registry))
    print_table("dynamic_states", dynamic_states(registry))


if __name__ == "__main__":
    main()
