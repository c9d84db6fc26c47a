"""A module as spirv-dis lists it, and what can be counted without running it."""

import re
import subprocess
from typing import NamedTuple

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\S+', re.DOTALL)
LINE = re.compile(r'(?:[^"\n]+|"(?:[^"\\]|\\.)*")+', re.DOTALL)
NUMBERED = {
    "0": "InfoNone", "1": "CompilationUnit", "18": "GlobalVariable", "20": "Function",
    "21": "LexicalBlock", "23": "Scope", "24": "NoScope", "25": "InlinedAt", "26": "LocalVariable",
    "28": "Declare", "29": "Value", "103": "Line", "104": "NoLine",
}  # fmt: skip
# These cannot have a line, or only share that of their branch.
LINELESS = {"OpFunction", "OpFunctionParameter", "OpFunctionEnd", "OpLabel", "OpPhi", "OpVariable",
            "OpSelectionMerge", "OpLoopMerge", "OpLine", "OpNoLine"}  # fmt: skip


class Inst(NamedTuple):
    """A debug instruction has its own name as `op`, and only its own operands as `args`."""

    result: str
    op: str
    args: list[str]


class Listing:
    def __init__(self, path: str) -> None:
        command = ["spirv-dis", "--raw-id", "--no-header", "--no-indent", path]
        text = subprocess.run(command, check=True, capture_output=True).stdout.decode("latin-1")
        self.insts: list[Inst] = []
        debug_set = ""
        for line in LINE.findall(text):
            words = TOKEN.findall(line)
            result = words[0] if words[1:2] == ["="] else ""
            op, *args = words[2:] if result else words
            if op == "OpExtInstImport" and ".DebugInfo." in args[0]:
                debug_set = result
            elif op.startswith("OpExtInst") and args[1:2] == [debug_set]:
                op = "Debug" + NUMBERED.get(args[2], args[2].removeprefix("Debug"))
                args = args[3:]
            self.insts.append(Inst(result, op, args))
        self.of = {inst.result: inst for inst in self.insts}
        self.first_code = next(i for i, inst in enumerate(self.insts) if inst.op == "OpFunction")

    def number(self, constant: str) -> int:
        return int(self.of[constant].args[1])

    def name(self, variable: str) -> tuple[str, int]:
        """Of a debug variable: its name and the line of its declaration."""
        args = self.of[variable].args
        return self.of[args[0]].args[0], self.number(args[3])

    def code(self) -> list[str]:
        """The functions without debug instructions, in a form that does not depend on ids."""
        body = [i for i in self.insts[self.first_code:] if not i.op.startswith("Debug")]
        names = {inst.result: f"%{index}" for index, inst in enumerate(body) if inst.result}

        def spelt(word: str) -> str:
            if word.startswith("%") and word not in names:
                names[word] = "(itself)"
                names[word] = f"({self.of[word].op} {hash(spelt_args(self.of[word]))})"
            return names.get(word, word)

        def spelt_args(inst: Inst) -> str:
            return " ".join(map(spelt, inst.args))

        return [f"{inst.op} {spelt_args(inst)}" for inst in body]

    def line_counts(self) -> tuple[int, int]:
        """The instructions that have a line, and those that could have one."""
        with_line = total = 0
        has_line = False
        for inst in self.insts[self.first_code:]:
            if inst.op in ("OpLabel", "DebugLine", "DebugNoLine"):
                has_line = inst.op == "DebugLine"
            elif not inst.op.startswith("Debug") and inst.op not in LINELESS:
                with_line += has_line
                total += 1
        return with_line, total

    def valued_variables(self) -> set[tuple[str, int]]:
        """Those that have memory, or somewhere a value that is not undefined."""
        places = {"DebugValue": 1, "DebugDeclare": 1, "DebugGlobalVariable": 7}
        return {
            self.name(inst.result if inst.op == "DebugGlobalVariable" else inst.args[0])
            for inst in self.insts
            if inst.op in places
            and self.of[inst.args[places[inst.op]]].op not in ("OpUndef", "DebugInfoNone")
        }
