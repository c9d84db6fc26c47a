"""Runs a shader of integers as a debugger would, and stops at each store to a storage buffer."""

import operator
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, NamedTuple

from listing import Inst, Listing

Value = Any  # an int, a bool, a tuple of values, a Pointer, or None where it is undefined
Path = tuple[int, ...]
Key = tuple[tuple[int, ...], tuple[str, int], Path]  # lines of the calls, a variable, a scalar

OPERATORS: dict[str, Callable[..., Any]] = {
    "OpIAdd": operator.add, "OpISub": operator.sub, "OpIMul": operator.mul,
    "OpSNegate": operator.neg, "OpNot": operator.invert, "OpBitwiseAnd": operator.and_,
    "OpBitwiseOr": operator.or_, "OpBitwiseXor": operator.xor, "OpIEqual": operator.eq,
    "OpINotEqual": operator.ne, "OpSLessThan": operator.lt, "OpSLessThanEqual": operator.le,
    "OpSGreaterThan": operator.gt, "OpSGreaterThanEqual": operator.ge,
    "OpLogicalNot": operator.not_, "OpLogicalAnd": operator.and_, "OpLogicalOr": operator.or_,
    "OpSelect": lambda test, a, b: a if test else b,
}  # fmt: skip


def lanewise(op: str, values: list[Value]) -> Value:
    if op == "OpSelect" and isinstance(values[0], bool):
        return OPERATORS[op](*values)
    if isinstance(values[0], tuple):
        return tuple(lanewise(op, list(lanes)) for lanes in zip(*values))
    if None in (values[:1] if op == "OpSelect" else values):
        return None
    result = OPERATORS[op](*values)
    return result if type(result) is not int else (result + 2**31) % 2**32 - 2**31


def extract(value: Value, path: Path) -> Value:
    return extract(value[path[0]], path[1:]) if path else value


def insert(value: Value, path: Path, part: Value) -> Value:
    if not path:
        return part
    return (*value[: path[0]], insert(value[path[0]], path[1:], part), *value[path[0] + 1:])


def scalars(value: Value, path: Path) -> Iterator[tuple[Path, int]]:
    if isinstance(value, tuple):
        for index, member in enumerate(value):
            yield from scalars(member, (*path, index))
    elif value is not None:
        yield path, value


@dataclass
class Pointer:
    memory: list[Value]  # of one item
    path: Path = ()
    is_watched: bool = False

    def load(self) -> Value:
        return extract(self.memory[0], self.path)


Parts = list[tuple[Path, Value]]  # later ones cover earlier ones


@dataclass
class Call:
    ids: dict[str, Value]
    line: int = 0
    scope: list[str] = field(default_factory=list)  # the operands of the DebugScope in force
    variables: dict[tuple[str, str], Parts] = field(default_factory=dict)  # and the inlined call


class Stop(NamedTuple):
    stored: Value
    stack: list[tuple[str, int]]  # a function's name and a line, outermost first
    shown: dict[Key, int]


class Debugger:
    def __init__(self, module: Listing, inputs: tuple[int, ...]) -> None:
        self.module = module
        self.index = {inst.result: at for at, inst in enumerate(module.insts)}
        self.globals: dict[str, Parts] = {}
        self.stops: list[Stop] = []
        self.calls = [Call({})]
        ids = self.calls[0].ids
        for inst in module.insts[: module.first_code]:
            if inst.op == "OpVariable" and inst.args[1] == "Input":
                ids[inst.result] = Pointer([inputs])
            elif inst.op == "DebugGlobalVariable" and inst.args[7] in ids:
                self.globals[inst.result] = [((), ids[inst.args[7]])]
            elif inst.op.startswith(("OpConstant", "OpSpecConstant", "OpVariable", "OpUndef")):
                ids[inst.result] = self.compute(inst, ids)
        self.run(next(i.args[1] for i in module.insts if i.op == "OpEntryPoint"), [])

    def filled(self, type_id: str, scalar: Value) -> Value:
        _, op, args = self.module.of[type_id]
        if op == "OpTypeStruct":
            return tuple(self.filled(member, scalar) for member in args)
        if op in ("OpTypeVector", "OpTypeArray"):
            count = int(args[1]) if op == "OpTypeVector" else self.module.number(args[1])
            return (self.filled(args[0], scalar),) * count
        return scalar

    def compute(self, inst: Inst, ids: dict[str, Value]) -> Value:
        op, (type_id, *args) = inst.op.replace("OpSpec", "Op"), inst.args
        if op == "OpConstantOp":
            op, args = "Op" + args[0], args[1:]
        values = [ids[arg] for arg in args if arg[0] == "%"]
        literals = tuple(int(arg) for arg in args if arg.lstrip("-").isdigit())
        if op in OPERATORS:
            return lanewise(op, values)
        if op == "OpVariable":
            start = values[0] if values else self.filled(self.module.of[type_id].args[1], None)
            return Pointer([start], (), args[0] in ("Uniform", "StorageBuffer"))
        if op in ("OpCompositeConstruct", "OpConstantComposite"):
            is_vector = self.module.of[type_id].op == "OpTypeVector"
            parts = [v if is_vector and isinstance(v, tuple) else (v,) for v in values]
            return sum(parts, ())
        simple: dict[str, Callable[[], Value]] = {
            "OpConstant": lambda: literals[0],
            "OpConstantTrue": lambda: True,
            "OpConstantFalse": lambda: False,
            "OpConstantNull": lambda: self.filled(type_id, 0),
            "OpUndef": lambda: self.filled(type_id, None),
            "OpCopyObject": lambda: values[0],
            "OpLoad": lambda: values[0].load(),
            "OpAccessChain": lambda: Pointer(
                values[0].memory, (*values[0].path, *values[1:]), values[0].is_watched
            ),
            "OpCompositeExtract": lambda: extract(values[0], literals),
            "OpCompositeInsert": lambda: insert(values[1], literals, values[0]),
            "OpVectorShuffle": lambda: tuple((values[0] + values[1])[i] for i in literals),
            "OpVectorExtractDynamic": lambda: values[0][values[1]],
            "OpVectorInsertDynamic": lambda: insert(values[0], (values[2],), values[1]),
        }
        return simple[op]()

    def describe(self, inst: Inst, call: Call) -> None:
        if inst.op in ("DebugLine", "DebugNoLine"):
            call.line = self.module.number(inst.args[1]) if inst.args else 0
        elif inst.op in ("DebugScope", "DebugNoScope"):
            call.scope = inst.args
        elif inst.op in ("DebugValue", "DebugDeclare"):
            variable, value, _, *indices = inst.args
            if self.module.of[self.module.of[variable].args[5]].op == "DebugCompilationUnit":
                parts = self.globals.setdefault(variable, [])
            else:
                parts = call.variables.setdefault((variable, "".join(call.scope[1:])), [])
            path = tuple(map(self.module.number, indices))
            parts[:] = [part for part in parts if part[0][: len(path)] != path]
            parts.append((path, call.ids[value]))

    def show(self, stop: Stop, lines: tuple[int, ...], variable: str, parts: Parts) -> None:
        shown: dict[Path, int] = {}
        for path, value in parts:
            shown = {at: scalar for at, scalar in shown.items() if at[: len(path)] != path}
            if not isinstance(value, Pointer) or not value.is_watched:
                shown.update(scalars(value.load() if isinstance(value, Pointer) else value, path))
        for path, scalar in shown.items():
            stop.shown[lines, self.module.name(variable), path] = scalar

    def show_call(self, stop: Stop, call: Call, line: int, scope: list[str]) -> None:
        """Adds a frame of the source, after those that it was inlined in."""
        of = self.module.of
        if scope[1:]:
            site = of[scope[1]].args
            self.show_call(stop, call, self.module.number(site[0]), site[1:])
        visible = scope[:1]
        while visible and of[visible[-1]].op == "DebugLexicalBlock":
            visible.append(of[visible[-1]].args[3])
        lines = tuple(line for _, line in stop.stack)
        for (variable, inlined_at), parts in call.variables.items():
            if inlined_at == "".join(scope[1:]) and of[variable].args[5] in visible:
                self.show(stop, lines, variable, parts)
        stop.stack.append((of[of[visible[-1]].args[0]].args[0] if visible else "", line))

    def store(self, pointer: Pointer, value: Value) -> None:
        if not pointer.is_watched:
            pointer.memory[0] = insert(pointer.memory[0], pointer.path, value)
            return
        stop = Stop(value, [], {})
        for variable, parts in self.globals.items():
            self.show(stop, (), variable, parts)
        for call in self.calls[1:]:
            self.show_call(stop, call, call.line, call.scope)
        self.stops.append(stop)

    def branch(self, inst: Inst, call: Call, label: str) -> int:
        """Sets the phis of the block that is taken, and gives its place."""
        target, *rest = inst.args
        if inst.op == "OpBranchConditional":
            target = {True: rest[0], False: rest[1]}[call.ids[target]]
        elif inst.op == "OpSwitch":
            target = dict(zip(rest[1::2], rest[2::2])).get(str(call.ids[target]), rest[0])
        at = self.index[target] + 1
        phis = {}
        while (phi := self.module.insts[at]).op == "OpPhi":
            phis[phi.result] = call.ids[phi.args[phi.args.index(label) - 1]]
            at += 1
        call.ids.update(phis)
        return self.index[target]

    def run(self, function: str, arguments: list[Value]) -> Value:
        call = Call(dict(self.calls[0].ids))
        self.calls.append(call)
        ids, at, label = call.ids, self.index[function] + 1, ""
        while not (inst := self.module.insts[at]).op.startswith("OpReturn"):
            at += 1
            if inst.op.startswith("Debug"):
                self.describe(inst, call)
            elif inst.op == "OpLabel":
                label, call.line, call.scope = inst.result, 0, []
            elif inst.op.startswith(("OpBranch", "OpSwitch")):
                at = self.branch(inst, call, label)
            elif inst.op == "OpStore":
                self.store(ids[inst.args[0]], ids[inst.args[1]])
            elif inst.op == "OpFunctionParameter":
                ids[inst.result] = arguments.pop(0)
            elif inst.op == "OpFunctionCall":
                ids[inst.result] = self.run(inst.args[1], [ids[arg] for arg in inst.args[2:]])
            elif inst.result and inst.op != "OpPhi":
                ids[inst.result] = self.compute(inst, ids)
        self.calls.pop()
        return ids[inst.args[0]] if inst.args else None
