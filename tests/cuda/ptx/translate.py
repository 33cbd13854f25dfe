"""Translates one kernel of a PTX module to C, and compiles it to a shared object with `launch` of machine.h.

    translate.py MODULE.ptx KERNEL OUTPUT.so

Threads run one after another, so there is no shared memory, barrier or warp operation.
The C is left in OUTPUT.c.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from instructions import Untranslatable, statement

NAME = r"[\w$%]+"
VARIABLE = re.compile(
    rf"(?:\.align (?P<align>\d+) )?\.[bsuf](?P<bits>\d+) (?:\.ptr (?:\.\w+ )*\d+ )?(?P<name>{NAME})"
    r"(?:\[(?P<count>\d+)\])?(?: = (?P<value>[^;]+))?"
)
FUNCTION_HEAD = re.compile(
    rf"\.(?:entry|func)\s*(?:\((?P<results>[^)]*)\))?\s*(?P<name>{NAME})\s*\((?P<parameters>[^)]*)\)[^{{;]*\{{"
)
# A brace, a label, or everything up to a semicolon.
STATEMENT = re.compile(rf"\s*([{{}}]|{NAME}:(?!:)|[^;]+;)")
CALL = re.compile(rf"(?:\((?P<results>[^)]*)\) ?,)? ?(?P<name>{NAME}) ?, ?\((?P<parameters>[^)]*)\)")


def c_name(name):
    return "v_" + re.sub(r"\W", "_", name)


@dataclass
class Function:
    results: list
    parameters: list
    statements: list


def read_function(text, head):
    statements, depth, position = [], 1, head.end()
    while True:
        match = STATEMENT.match(text, position)
        position = match.end()
        depth += {"{": 1, "}": -1}.get(match[1], 0)
        if depth == 0:
            break
        statements.append(" ".join(match[1].rstrip(";").split()))
    results, parameters = (list(VARIABLE.finditer(head[part] or "")) for part in ("results", "parameters"))
    return Function(results, parameters, statements)


def declaration(variable):
    """Every variable in memory is an array, so that its name is its address, as in PTX."""
    value = f" = {{{variable['value'].strip('{}')}}}" if variable["value"] else ""
    alignment = variable["align"] or int(variable["bits"]) // 8
    array = f"{c_name(variable['name'])}[{variable['count'] or 1}]"
    return f"_Alignas({alignment}) u{variable['bits']} {array}{value};"


def admission(variable):
    return "admit({0}, sizeof {0});".format(c_name(variable["name"]))


def registers(text, used):
    """Of `.reg .b32 %r<3>, t`, which declares %r0 to %r2 and t, those that are used."""
    kind, names = re.fullmatch(r"\.reg ?\.(\w+) (.*)", text).groups()
    declared = []
    for stem, count in re.findall(rf"({NAME})(?:<(\d+)>)?", names):
        declared += [f"{stem}{i}" for i in range(int(count))] if count else [stem]
    c_type = "u8" if kind == "pred" else f"u{kind[1:]}"
    return " ".join(f"{c_type} {c_name(name)};" for name in declared if name in used)


def operand(text, variables):
    text = text.strip()
    if text.startswith("{"):
        return [operand(part, variables) for part in text[1:-1].split(",")]
    if text.startswith("["):
        return " + ".join(operand(term, variables) for term in text[1:-1].split("+"))
    if text.startswith("!"):
        return "!" + operand(text[1:], variables)
    if text == "_":
        return "discarded"
    if re.fullmatch(r"%n?(tid|ctaid)\.[xy]", text):
        return text[1:].replace(".", "_")
    if re.fullmatch(r"0[dD][0-9A-Fa-f]{16}", text):
        return f"0x{text[2:]}ULL"
    if re.match(r"-?\d", text):
        return f"({text.rstrip('U')}ULL)"
    return f"(u64){c_name(text)}" if text in variables else c_name(text)


class Translation:
    def __init__(self, text):
        self.text = re.sub(r"//[^\n]*", "", text)
        self.heads = {head["name"]: head for head in FUNCTION_HEAD.finditer(self.text)}
        lines = re.findall(r"^(?:\.visible |\.weak )?\.(?:global|const) ([^;]*);", self.text, re.MULTILINE)
        self.variables = [VARIABLE.match(" ".join(line.split())) for line in lines]
        self.functions = {}  # in C, each after those that it calls

    def instruction(self, text, variables):
        guard, opcode, rest = re.fullmatch(r"(?:@(\S+) )?(\S+) ?(.*)", text).groups()
        if opcode in ("call", "call.uni"):
            call = CALL.fullmatch(rest)
            self.add_function(call["name"])
            arguments = map(c_name, re.findall(NAME, f"{call['results'] or ''} {call['parameters']}"))
            code = f"{c_name(call['name'])}((void*[]){{{', '.join(arguments)}}}); flag_kind = kNoFlag;"
        else:
            operands = re.findall(r" ?(\{[^}]*\}|[^,]+)", rest)
            code = statement(opcode, [operand(part, variables) for part in operands])
        return f"if ({operand(guard, variables)}) {{ {code} }}" if guard else code

    def body(self, function):
        used = set(re.findall(NAME, " ".join(function.statements)))
        variables = {each["name"] for each in self.variables + function.results + function.parameters}
        uncounted = 0
        for text in function.statements:
            is_instruction = text[0] not in "{}." and not text.endswith(":")
            uncounted += is_instruction
            if uncounted and (text.endswith(":") or re.match(r"(@\S+ )?(bra|ret)\b", text)):
                yield f"executed += {uncounted};"
                uncounted = 0
            if is_instruction:
                yield self.instruction(text, variables)
            elif text == "{":
                yield "{ const int scope = region_count;"
            elif text == "}":
                yield "region_count = scope; }"
            elif text.endswith(":"):
                yield f"{c_name(text[:-1])}:;"
            elif text.startswith(".reg"):
                yield registers(text, used)
            elif text.startswith((".local", ".param")):
                variable = VARIABLE.search(text)
                variables.add(variable["name"])
                yield f"{declaration(variable)} {admission(variable)}"
            elif not text.startswith(".pragma"):
                raise Untranslatable(f"unknown directive {text}")

    def add_function(self, name):
        """It takes the addresses of its results, and then those of its parameters."""
        if name in self.functions:
            return
        if name not in self.heads:
            raise Untranslatable(f"the module does not define {name}")
        function = read_function(self.text, self.heads[name])
        lines = [f"static void {c_name(name)}(void** arguments) {{"]
        lines.append(
            "const int callers_regions = region_count; u32 flag, flag_kind = kNoFlag; u64 discarded;"
        )
        epilogue = ["done: region_count = callers_regions;"]
        for i, variable in enumerate(function.results + function.parameters):
            own = c_name(variable["name"])
            lines.append(f"{declaration(variable)} {admission(variable)}")
            if i < len(function.results):
                epilogue.append(f"memcpy(arguments[{i}], {own}, sizeof {own});")
            else:
                lines.append(f"memcpy({own}, arguments[{i}], sizeof {own});")
        self.functions[name] = "\n".join([*lines, *self.body(function), *epilogue, "}"])

    def program(self, kernel):
        self.add_function(kernel)
        code = "\n".join(self.functions.values())
        variables = [variable for variable in self.variables if c_name(variable["name"]) in code]
        return "\n".join(
            [
                '#include "machine.h"',
                *(f"static {declaration(variable)}" for variable in variables),
                code,
                f"static void admit_module_variables(void) {{ {' '.join(map(admission, variables))} }}",
                f"static void run_thread(void** arguments) {{ {c_name(kernel)}(arguments); }}\n",
            ]
        )


def main(module, kernel, output):
    source = Path(output).with_suffix(".c")
    try:
        source.write_text(Translation(Path(module).read_text()).program(kernel))
    except Untranslatable as error:
        return str(error)
    # As in PTX, signed integers wrap, memory has no type, and a product and a sum round apart.
    flags = ["-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-O0", "-w", "-pipe", "-shared", "-fPIC"]
    return subprocess.call(["cc", *flags, "-I", Path(__file__).parent, source, "-o", output, "-lm"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
