"""Follows secrets through x86-64 machine code, for instructions that Valgrind cannot run or does not judge.

Only the pointers that a kernel is given are public, and what is computed from them and from constants. All of
memory and every vector register is secret. An instruction that is not listed here counts as a leak.
"""

import re
import subprocess
from dataclasses import dataclass

# Whatever their operands, these take the same time, and write only their first operand.
VECTOR = re.compile(
    r"v(movdq[au](64)?|p(add|sub)q|p(and|andn|or|xor)q?|ps[lr]lq|psraq|pmuludq|pmadd52[lh]uq|pbroadcastq"
    r"|pternlogq|pblendd|pshufd|zeroupper)$"
)
COPIES = {"mov", "movabs", "movzx", "lea"}
SETS_FLAGS = {"add", "sub", "and", "or", "xor", "neg", "cmp", "test"}
READS_FLAGS = re.compile(r"(adc|sbb|adcx|adox|cmov\w+|set\w+)$")
MAY_SET_FLAGS = {
    "imul",
    "shl",
    "shr",
    "sar",
    "shld",
    "shrd",
    "bt",
    "stc",
    "clc",
    "not",
    "rorx",
    "shlx",
    "shrx",
}
HARMLESS = {"push", "nop", "endbr64", "ret"}
AT_ENTRY = frozenset({"rdi", "rsi", "rdx", "rcx", "rsp", "rip"})
CALLER_SAVED = {"rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11"}
FLAGS = {"zero flag", "other flags"}


@dataclass
class Instruction:
    address: int
    mnemonic: str
    operands: list[str]

    def __str__(self):
        return f"{self.address:x}: {self.mnemonic} {','.join(self.operands)}"


def functions_of(path):
    """The instructions of each function in an object file or archive."""
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", "-Mintel", path], text=True)
    functions = {}
    for line in listing.splitlines():
        if label := re.match(r"[0-9a-f]+ <(.+)>:$", line):
            instructions = functions.setdefault(label[1], [])
        elif found := re.match(r" *([0-9a-f]+):\t(?:(?:data16|cs) )*(\S+) *([^#<]*)", line):
            operands = [re.sub(r"\w+ (PTR|BCST) ", "", text).strip() for text in found[3].split(",") if text]
            instructions.append(Instruction(int(found[1], 16), found[2], operands))
    return functions


def divisions_in(path):
    """Division takes a time that depends on its operands, and Valgrind does not report it."""
    undefined = subprocess.check_output(
        ["nm", "--undefined-only", path], text=True, stderr=subprocess.DEVNULL
    )
    return re.findall(r"__u?(?:div|mod)\w+", undefined) + [
        f"{name} {instruction}"
        for name, instructions in functions_of(path).items()
        for instruction in instructions
        if re.match(r"[ivf]?(div|sqrt)", instruction.mnemonic)
    ]


def place_of(operand):
    """A register under its 64-bit name; anything else as it is."""
    if found := re.match(r"(r\d+)[dwb]?$", operand):
        return found[1]
    if found := re.match(r"[re]?([abcd])[xlh]$", operand):
        return f"r{found[1]}x"
    if found := re.match(r"[re]?(si|di|bp|sp)l?$", operand):
        return f"r{found[1]}"
    return operand


def registers_in(address):
    return {place_of(word) for word in re.findall(r"\b[a-z]\w+", address[address.index("[") :])}


def public_after(instruction, public):
    """The places that are public after the instruction, or None where it may leak."""
    name, places = instruction.mnemonic, [place_of(operand) for operand in instruction.operands]
    if name == "nop" or (name, places) == ("xchg", ["rax", "rax"]):
        return public
    if name != "lea" and any("[" in place and not registers_in(place) <= public for place in places):
        return None
    if name.startswith("j"):
        needed = set() if name == "jmp" else {"zero flag"} if name in ("je", "jne") else FLAGS
        is_direct = re.fullmatch(r"[0-9a-f]+", places[0]) and not name.endswith("cxz")
        return public if needed <= public and is_direct else None

    def is_public(place):
        return place in public or place[0].isdigit() or (name == "lea" and registers_in(place) <= public)

    written, is_clean = set(places[:1]), False
    if name in HARMLESS:
        written = set()
    elif VECTOR.match(name) or name == "pop":
        pass
    elif name == "leave":
        written = {"rbp"}
    elif name == "call":
        written = CALLER_SAVED | FLAGS
    elif name == "imul" and len(places) == 3:
        written, is_clean = written | FLAGS, is_public(places[1])
    elif name == "mulx":
        written = set(places[:2])
    elif name in COPIES:
        is_whole = re.match(r"e|r(?!\d+[wb])|\[", instruction.operands[0])
        is_clean = is_public(places[1]) and bool(is_whole or places[0] in public)
    elif name in SETS_FLAGS or name in ("inc", "dec"):
        is_clean = all(map(is_public, places)) or (name == "xor" and places[0] == places[1])
        written = (set() if name in ("cmp", "test") else written) | (
            FLAGS if name in SETS_FLAGS or not is_clean else {"zero flag"}
        )
    elif READS_FLAGS.match(name) or (name in MAY_SET_FLAGS and (name != "imul" or len(places) > 1)):
        written |= FLAGS
    else:
        return None

    # A pointer may be parked on the stack, until the frame moves.
    if "rsp" in written or name in ("push", "pop", "leave"):
        public = {place for place in public if "[" not in place}
    if is_clean:
        return public | {place for place in written if "[" not in place or registers_in(place) == {"rsp"}}
    return public - written


def leaks_in(functions, name, at_entry=AT_ENTRY):
    """Every instruction that may leak, on some path through that function and those that it calls."""
    instructions = functions[name]
    callees = {body[0].address: callee for callee, body in functions.items() if body and callee != name}
    index_of = {instruction.address: index for index, instruction in enumerate(instructions)}
    public_at, pending, leaks = {0: set(at_entry)}, [0], set()
    while pending:
        index = pending.pop()
        instruction = instructions[index]
        public = public_after(instruction, public_at[index])
        following = [] if instruction.mnemonic in ("ret", "jmp") else [index + 1]
        if public is not None and instruction.mnemonic.startswith("j"):
            following.append(index_of.get(int(instruction.operands[0], 16), len(instructions)))
        if public is not None and instruction.mnemonic == "call":
            callee = next((callees[at] for at in callees if f"{at:x}" == instruction.operands[0]), None)
            passed = public_at[index] & AT_ENTRY
            leaks.update(leaks_in(functions, callee, passed) if callee else [str(instruction)])
        if public is None or len(instructions) in following:
            leaks.add(str(instruction))
            continue
        for successor in following:
            merged = public_at.get(successor, public) & public
            if merged != public_at.get(successor):
                public_at[successor] = merged
                pending.append(successor)
    return sorted(leaks)
