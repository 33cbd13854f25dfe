"""Reads A32, Thumb-2 and A64 disassembly, and says what each instruction reads and writes.

An instruction that is not listed here counts as a leak: division, square roots, table look-ups in memory, and
whatever else may take a time that depends on its operands.
"""

import re
import subprocess
from dataclasses import dataclass, replace
from functools import cache

CONDITIONS = "eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"
# SVE's names for the conditions after a comparison of lanes.
LANE_CONDITIONS = "none|any|first|nfrst|last|nlast|pmore|plast|tcont|tstop"
FLAGS = ("sign and zero", "carry and overflow")
# SVE's shortest, which every store writes at least. It only lays out frames: the scan takes every branch.
VECTOR_BYTES = 16

# A kind is named after what it writes; it reads its other operands. With an "s", it also sets the flags.
COMMON = {
    "first": "mov|mvn|movw|add|addw|sub|subw|rsb|neg|and|orr|orn|eor|eon|bic|lsl|lsr|asr|ror"
    "|[us]xt[bhw]|[us]bfx|[us]bfiz|extr|rev|adrp?",
    "first, with flags": "adc|sbc|rsc|ngc|rrx",
    "part of first": "movt|movk|bfi|bfc|bfxil",
    "flags": "cmp|cmn|tst|teq",
    "nothing": "nop|bti|it[te]*",
}
A32 = COMMON | {
    "product": "mul|mla|mls",
    "first two": "umull",
    "part of first two": "umlal|umaal",
    "load": "ldr[bhd]?|vldr|vld[1-4]",
    "store": "str[bhd]?|vstr|vst[1-4]",
    "list": "v?(push|pop|(ld|st)m(ia|db|ib|da)?)",
    "vector": "v(mov[ln]?|mvn|dup|(add|sub)[lw]?|paddl|padal|neg|and|orr|orn|eor|bic|bsl|bit|bif"
    "|mull?|mlal?|mlsl?|shll?|shrn?|sra|sli|sri|ext|trn|zip|uzp|swp|rev64|ceq|cgt|cge|clt|tst)",
    "branch": "b|bl|bx|cbn?z",
}
A64 = COMMON | {
    "first": COMMON["first"] + "|movz|movn|cnt[bhwd]|rdvl|addvl|addpl|fmov|umov|ptrue|pfalse",
    "part of first": COMMON["part of first"] + "|(inc|dec)[bhwd]",
    "first, with flags": COMMON["first, with flags"] + "|csel|csetm?|csinc|csinv|csneg|cinc|cinv|cneg",
    "first and flags": "whilel[oste]|cmp(eq|ne|hi|hs|lo|ls|ge|gt|le|lt)",
    "product": "mul|umulh|madd|msub|mneg|umull|umaddl",
    "load": "ldu?r[bh]?|ldp|ld[1-4]r?[bhwd]?",
    "store": "stu?r[bh]?|stp|st[1-4][bhwd]?",
    "vector": "movi|mvni|movprfx|dup|dupm|ins|not|sel|bsl|bit|bif|subr|mla|mls|mad|msb|shl|[us]shr"
    "|[us]sra|sli|sri|ext|(umull|umlal|umlsl|u(add|sub)[lw]|xtn|shrn|uxtl|u?shll)2?|(uzp|zip|trn)[12]|rev64"
    "|uaddlp|uadalp|cm(eq|hi|hs|ge|gt|le|lt|tst)|tbl|splice|uq(add|sub)|umin|cnt|uunpklo",
    "branch": "b|bl|ret|cbn?z|tbn?z",
}
ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12", "wsp": "sp", "x30": "lr", "w30": "lr"}


@dataclass(frozen=True)
class Instruction:
    address: int
    text: str
    is_a64: bool
    kind: str | None
    name: str  # without its condition, "s" and width
    condition: str | None
    sets_flags: bool
    operands: tuple[str, ...]
    literal: int | None  # the address that it loads from, where that is relative to pc

    def __str__(self):
        return f"{self.address:x}: {self.text}"


@cache
def parse_mnemonic(mnemonic, is_a64):
    """Its kind, name and condition, and whether it sets the flags."""
    condition = (
        rf"\.(?P<condition>{CONDITIONS}|{LANE_CONDITIONS})" if is_a64 else f"(?P<condition>{CONDITIONS})"
    )
    # "bls" is a branch if lower or the same, not a call that sets the flags.
    for ending in ("(?P<s>)", "(?P<s>s)"):
        for kind, names in (A64 if is_a64 else A32).items():
            width = "" if is_a64 else r"(\.\w+)?"
            if found := re.fullmatch(f"(?P<name>{names}){ending}(?:{condition})?{width}", mnemonic):
                return kind, found["name"], found["condition"], bool(found["s"])
    return None, mnemonic, None, False


def disassemble(objdump, path):
    """An object's instructions and the words among them, by address; and the address of each symbol."""
    listing = subprocess.check_output([objdump, "-drz", "--no-show-raw-insn", path], text=True)
    is_a64 = "aarch64" in re.search(r"file format (.*)", listing)[1]
    assert listing.count("Disassembly of section") == 1, "the addresses of two sections would overlap"
    instructions, words, symbols = {}, {}, {}
    for line in listing.splitlines():
        if found := re.match(r" *([0-9a-f]+):\t(\S+)\s*([^@;<]*?)\s*(?:(?://|[@;<]).*)?$", line):
            address, mnemonic, rest = int(found[1], 16), found[2], found[3]
            if mnemonic == ".word":
                words[address] = int(rest, 16)
            operands = tuple(re.findall(r"\[.*?\]!?|\{.*?\}(?:\[\d+\])?|[^,\s][^,]*", rest))
            literal = re.search(r"([0-9a-f]+) <", line)
            instructions[address] = Instruction(
                address,
                f"{mnemonic} {rest}",
                is_a64,
                *parse_mnemonic(mnemonic, is_a64),
                operands,
                literal and int(literal[1], 16),
            )
        elif re.match(r"\s*[0-9a-f]+: R_(?!ARM_V4BX)", line) and instructions[address].kind == "branch":
            # Where the linker will send it is not to be seen.
            instructions[address] = replace(instructions[address], kind=None)
        elif label := re.match(r"([0-9a-f]+) <(.+)>:$", line):
            symbols[label[2]] = int(label[1], 16)
    return instructions, words, symbols


@cache
def registers_in(operand, is_a64):
    """Each register that an operand names, as (place, bytes). x3 and w3 are one place."""
    if found := re.fullmatch(r"\{([a-z])(\d+)\S*? ?- ?[a-z](\d+)\S*\}", operand):
        operand = " ".join(f"{found[1]}{number}" for number in range(int(found[2]), int(found[3]) + 1))
    sizes = {
        "x": 8,
        "w": 4,
        "r": 4,
        "b": 1,
        "h": 2,
        "s": 4,
        "d": 8,
        "q": 16,
        "v": 16,
        "z": VECTOR_BYTES,
        "p": 0,
    }
    registers = []
    for word in re.findall(r"(?<![#.\w])[a-z]\w+", operand):
        name = ALIASES.get(word, word)
        if name in ("sp", "lr", "pc"):
            registers.append((name, 8 if is_a64 and word[0] != "w" else 4))
        elif name in ("xzr", "wzr"):
            registers.append(("zero", sizes[name[0]]))
        elif re.fullmatch(r"[xwr]\d+", name):
            registers.append(("r" + name[1:], sizes[name[0]]))
        elif re.fullmatch(r"[bhsdqvzp]\d+", name):
            registers.append((name if name[0] == "p" else "vector", sizes[name[0]]))
    return tuple(registers)


def arm_divisions_in(objdump, path):
    """Division takes a time that depends on its operands, and no trace shows it."""
    listing = subprocess.check_output([objdump, "-dr", "--no-show-raw-insn", path], text=True)
    return re.findall(r":\t([usfv](?:div|sqrt)\S*)", listing) + re.findall(
        r"R_\w+\s+(__(?:aeabi_\w*div|u?div|u?mod)\w*)", listing
    )
