"""make_schema.py VK_XML: prints registry.inc. It fails on a member that needs a decision."""
import math
import sys
from typing import Dict, Iterator, List, NamedTuple, Set, Tuple

import schema_rules as rules
from vulkan_registry import Field, Registry


class Abi(NamedTuple):
    pointer: int
    alignment_of_64_bits: int


ABIS = [Abi(4, 4), Abi(4, 8), Abi(8, 8)]  # in the order of schema.c's FOR_THIS_ABI
NUMBERS = {
    "void": ("U8", 1), "uint8_t": ("U8", 1), "uint16_t": ("U16", 2), "uint32_t": ("U32", 4),
    "int32_t": ("I32", 4), "float": ("FLOAT", 4), "VkBool32": ("BOOL", 4), "uint64_t": ("U64", 8),
    "VkSampleMask": ("U32", 4), "VkDeviceSize": ("U64", 8), "VkDeviceAddress": ("U64", 8),
}
MAX_EXTENDED = 4
MAX_DYNAMIC_STATES = 127


def by_member(table: Dict[str, str]) -> Dict[str, str]:
    return {member: name for name, members in table.items() for member in members.split()}


RULES = by_member(rules.RULES)
DYNAMIC = by_member(rules.DYNAMIC)


def fields_of(registry: Registry, name: str) -> List[Field]:
    fields = registry.fields(name)
    for field in fields:
        if field.type == "VkClearColorValue":  # a union with no selector, so its bits are kept
            field.type, field.dimensions = "uint32_t", ["4"]
    return fields


class Layout:
    """Where a C compiler puts members."""

    def __init__(self, registry: Registry, abi: Abi) -> None:
        self.registry, self.abi = registry, abi

    def measure(self, field: Field) -> Tuple[int, int]:
        """The size and alignment of one element."""
        category = self.registry.category(field.type)
        if field.pointers or field.type == "size_t" or category == "funcpointer":
            return self.abi.pointer, self.abi.pointer
        if category in ("struct", "union"):
            return self.place(field.type)[1:]
        base = self.registry.types[field.type].findtext("type")
        if base == "VK_DEFINE_HANDLE":
            return self.abi.pointer, self.abi.pointer
        if category in ("enum", "bitmask", "handle"):
            size = 8 if category == "handle" or base == "VkFlags64" else 4
        else:
            size = NUMBERS[field.type][1]
        return size, min(size, self.abi.alignment_of_64_bits)

    def place(self, name: str) -> Tuple[List[int], int, int]:
        """The members' offsets, then the size and alignment of the whole."""
        has_chain = self.registry.structure_type(name) is not None
        end, alignment = (2 * self.abi.pointer, self.abi.pointer) if has_chain else (0, 1)
        offsets = []
        for field in fields_of(self.registry, name):
            size, step = self.measure(field)
            offsets.append(0 if self.registry.category(name) == "union" else end + -end % step)
            end = max(end, offsets[-1] + size * math.prod(map(int, field.dimensions)))
            alignment = max(alignment, step)
        return offsets, end + -end % alignment, alignment


class Schema:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.layouts = [Layout(registry, abi) for abi in ABIS]
        self.links = {n: registry.extended_by(n) for n in registry.structures()}
        self.structures: Set[str] = set()
        self.enumerations: Set[str] = set()
        self.keys: Set[str] = set()
        for root in filter(registry.exists, rules.ROOTS):
            self.reach(root, [])

    def recorded_fields(self, name: str) -> List[Field]:
        return [] if name in rules.SKIPPED + rules.REFUSED else fields_of(self.registry, name)

    def reach(self, name: str, path: List[str]) -> None:
        if name in path:
            raise ValueError(f"{name} can contain itself, so decoding would have no bound")
        self.structures.add(name)
        if name in rules.SKIPPED + rules.REFUSED:
            return
        if self.registry.types[name].get("allowduplicate") == "true":
            raise ValueError(f"{name} may be in a chain twice, which the format cannot hold")
        inner = [f.type for f in self.recorded_fields(name)
                 if f"{rules.key(name)}.{f.name}" not in rules.OMITTED
                 and self.registry.category(f.type) in ("struct", "union")]
        for other in inner + [link for link, heads in self.links.items() if name in heads]:
            self.reach(other, path + [name])

    def heads(self, name: str) -> List[str]:
        """What extends a chained structure is in the same chains as that one."""
        direct = [head for head in self.links.get(name, []) if head in self.structures]
        return list(dict.fromkeys(direct + [h for head in direct for h in self.heads(head)]))

    def element(self, key: str, field: Field) -> Tuple[str, str]:
        """The MemberType and the target."""
        category = self.registry.category(field.type)
        if key in rules.OMITTED or key == "Shader.pCode":
            return "OMITTED" if key in rules.OMITTED else "CODE", "0"
        if field.type == "char" and field.pointers:
            return "STRING", "0"
        if category in ("struct", "union"):
            return category.upper(), f"INDEX_{field.type}"
        if category == "handle":
            return "HANDLE", rules.HANDLES[field.type]
        if category == "enum":
            self.enumerations.add(field.type)
            return "BIT" if "FlagBits" in field.type else "ENUM", f"INDEX_{field.type}"
        if category == "bitmask":
            bits = self.registry.bits_of(field.type)
            self.enumerations.add(bits)
            is_wide = self.registry.types[field.type].findtext("type") == "VkFlags64"
            return "FLAGS64" if is_wide else "FLAGS", f"INDEX_{bits}"
        if field.type == "void" and "len" not in field.attributes:
            raise ValueError(f"{key} points to bytes of unknown length")
        return "SIZE" if field.type == "size_t" else NUMBERS[field.type][0], "0"

    def shape(self, kind: str, field: Field, earlier: List[str]) -> Tuple[str, int]:
        """The MemberShape and the `length`."""
        if "selection" in field.attributes:
            selection = self.registry.resolve(field.attributes["selection"])
            return "INLINE", next(v[selection] for v in self.registry.values.values()
                                  if selection in v)
        if kind == "UNION":
            return "INLINE", earlier.index(field.attributes["selector"])
        if kind in ("OMITTED", "CODE") or field.pointers == (kind == "STRING"):
            return "INLINE", 0
        if field.attributes.get("altlen") == "(rasterizationSamples + 31) / 32":
            return "SAMPLE_MASK", earlier.index("rasterizationSamples")
        if "len" in field.attributes:
            return "ARRAY", earlier.index(field.attributes["len"].split(",")[0])
        return "POINTER", 0

    def conditions(self, key: str, kind: str, field: Field, earlier: List[str]) -> str:
        """The members `optional`, `rule`, `dynamic` and `enable`."""
        has_rule = key in RULES or key in DYNAMIC or key in rules.ENABLES or kind == "OMITTED"
        is_reference = field.pointers or kind == "HANDLE"
        if is_reference and "noautovalidity" in field.attributes and not has_rule:
            raise ValueError(f"{key} may be ignored, and schema_rules.py does not say when")
        is_optional = field.attributes.get("optional", "").startswith("true")
        is_optional = (is_optional or key in rules.OPTIONAL) and key not in rules.REQUIRED
        dynamic = f"PLACE_OF(VK_DYNAMIC_STATE_{DYNAMIC[key]})" if key in DYNAMIC else "0"
        enable = earlier.index(rules.ENABLES[key]) + 1 if key in rules.ENABLES else 0
        return f"{int(is_optional)}, {RULES.get(key, 'NONE')}, {dynamic}, {enable}"

    def structure_rows(self, name: str) -> Iterator[str]:
        fields = self.recorded_fields(name)
        places = [layout.place(name) for layout in self.layouts]
        number = self.registry.structure_type(name)
        treatment = ("SKIPPED" if name in rules.SKIPPED else
                     "REFUSED" if name in rules.REFUSED else "RECORDED")
        heads = [f"INDEX_{h} + 1" for h in self.heads(name) if treatment == "RECORDED"]
        if len(heads) > MAX_EXTENDED:
            raise ValueError(f"{name} extends more structures than a row has room for")
        self.keys.add(rules.key(name))
        yield (f"STRUCTURE({name}, {'NO_STRUCTURE_TYPE' if number is None else number}, "
               f"{tuple(p[1] for p in places)}, {len(fields)}, {treatment}, "
               f"{RULES.get(rules.key(name), 'NONE')}, \"{self.registry.origins(name)}\", "
               f"{', '.join(heads) or 0})")
        for i, field in enumerate(fields):
            key, earlier = f"{rules.key(name)}.{field.name}", [f.name for f in fields[:i]]
            self.keys.add(key)
            kind, target = self.element(key, field)
            shape, length = self.shape(kind, field, earlier)
            yield (f"MEMBER({name}, {field.name}, {tuple(p[0][i] for p in places)}, {kind}, "
                   f"{target}, {shape}, {math.prod(map(int, field.dimensions))}, {length}, "
                   f"{self.conditions(key, kind, field, earlier)})")

    def enumeration_rows(self, name: str) -> Iterator[str]:
        values = sorted(self.registry.values[name].items(), key=lambda item: item[1])
        if name == "VkDynamicState" and len(values) > MAX_DYNAMIC_STATES:
            raise ValueError("there are more dynamic states than a PipelineState has bits for")
        yield f"ENUMERATION({name}, {len(values)})"
        for value_name, value in values:
            yield f"ENUMERANT({value_name}, {value}, \"{self.registry.origins(value_name)}\")"

    def rows(self) -> Iterator[str]:
        types = {n: self.registry.structure_type(n) for n in {*self.structures, *self.links}}
        ordered = sorted(types, key=lambda n: (types[n] is None, types[n] or 0, n))
        for name in filter(self.structures.__contains__, ordered):
            yield from self.structure_rows(name)
        for name in sorted(self.enumerations):
            yield from self.enumeration_rows(name)
        for name in ordered:
            if name not in self.structures and types[name] is not None:
                yield f"OTHER_STRUCTURE({name}, {types[name]})"
        named = {*RULES, *DYNAMIC, *rules.ENABLES, *rules.OMITTED, *rules.OPTIONAL, *rules.REQUIRED}
        if named - self.keys:
            raise ValueError(f"schema_rules.py names what is not there: {named - self.keys}")


def main() -> None:
    registry = Registry(sys.argv[1])
    macros = ["STRUCTURE", "MEMBER", "ENUMERATION", "ENUMERANT", "OTHER_STRUCTURE"]
    print(f"/* Made by `make vulkan-structures` from the Vulkan registry, revision "
          f"{registry.revision}. */\n/* clang-format off */")
    print(*(f"#ifndef {m}\n#define {m}(...)\n#endif" for m in macros), sep="\n")
    print(*Schema(registry).rows(), sep="\n")
    print(*(f"#undef {m}" for m in macros), sep="\n")


if __name__ == "__main__":
    main()
