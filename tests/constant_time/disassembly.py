"""Follows secrets through x86-64 machine code, for instructions that Valgrind cannot run or does not judge.

Only the pointers that a kernel is given are public, and what is computed from them and from constants. All of
memory and every vector register is secret. A mask that chooses which lanes of memory are touched counts as
part of the address. An instruction that is not listed here counts as a leak.
"""

import re
import subprocess
from dataclasses import dataclass

from building import run

# Whatever their operands, these take the same time, and write only their first operand.
VECTOR = re.compile(
    r"v(movdq[au](64)?|movq|p(add|sub)[bdq]|p(and|andn|or|xor)q?|ps(ll|rl|ra)v?[dq]|pmuludq|pmullq|pmadd52[lh]uq"
    r"|pbroadcastq|(broadcast|extract)i64x[24]|pternlogq|pblend(d|mq)|pshufd|perm([bdq]|[it]2q)|alignq|punpck[lh]qdq"
    r"|pminuq|popcntq|pmovqb|pmovzxbq|pcmp(eq|ltu)q|ptestmq|zeroupper)$|k(and|andn|or|xor)b$"
)
COPIES = {"mov", "movabs", "movzx", "lea"}
MASK_COPIES = {"kmovb", "kmovw", "kmovq"}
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
CALLER_SAVED = {"rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", *(f"k{i}" for i in range(8))}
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
    operand = re.sub(r"\{.*", "", operand)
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
    masks = set(re.findall(r"\{(k\d)\}", "".join(instruction.operands)))
    if name != "lea" and any("[" in place and not registers_in(place) | masks <= public for place in places):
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
    elif name in MASK_COPIES:
        is_clean = is_public(places[1]) or places[1].startswith("[rip")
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


def scan_with_control(folder, spoiled):
    """Requires that no kernel of a library leaks, and that `spoiled` does once it branches on a secret just
    before it returns. Gives the names of the kernels."""
    run("make", "fp_kernels.o", cwd=folder)
    functions = functions_of(folder / "fp_kernels.o")
    exported = re.findall(r" T (\w+)", run("nm", folder / "fp_kernels.o").stdout)
    for name in exported:
        assert leaks_in(functions, name) == [], name

    body = functions[spoiled]
    end = next(index for index, instruction in enumerate(body) if instruction.mnemonic == "ret")
    branch = Instruction(-1, "jne", [f"{body[end].address:x}"])
    planted = [Instruction(-2, "cmp", ["[rsp]", "0x0"]), branch]
    assert leaks_in(functions | {spoiled: body[:end] + planted + body[end:]}, spoiled) == [str(branch)]
    return set(exported)
