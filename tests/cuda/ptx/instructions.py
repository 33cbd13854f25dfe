"""The meaning of one PTX instruction, as a C statement over machine.h.

An operand is C text, or a list of such for a vector.
"""

import re


class Untranslatable(Exception):
    pass


# In these tables a, b and c are the sources as the instruction's type, and A to D as they stand.
# The type `wide` has twice its `bits`.
INTEGER = {
    "mov": "{a}",
    "add": "{a} + {b}",
    "sub": "{a} - {b}",
    "neg": "-{a}",
    "abs": "{a} < 0 ? -{a} : {a}",
    "min": "{a} < {b} ? {a} : {b}",
    "max": "{a} > {b} ? {a} : {b}",
    "mul.lo": "{a} * {b}",
    "mul.hi": "({wide}){a} * {b} >> {bits}",
    "mul.wide": "({wide}){a} * {b}",
    "mad.lo": "{a} * {b} + {c}",
    "mad.hi": "(({wide}){a} * {b} >> {bits}) + {c}",
    "mad.wide": "({wide}){a} * {b} + {C}",
    # A GPU does not trap here, and the compiler may divide ahead of the test for zero.
    "div": "{b} ? {a} / {b} : -1",
    "rem": "{b} ? {a} % {b} : -1",
    "not": "~{a}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
    "shl": "(u32){B} < {bits} ? {a} << {B} : 0",
    "shr": "(u32){B} < {bits} ? {a} >> {B} : {a} >> ({bits} - 1) >> 1",
    "shf.l.wrap": "((u64){b} << 32 | {a}) << ({c} & 31) >> 32",
    "shf.r.wrap": "((u64){b} << 32 | {a}) >> ({c} & 31)",
    "shf.l.clamp": "((u64){b} << 32 | {a}) << ({c} < 32 ? {c} : 32) >> 32",
    "shf.r.clamp": "((u64){b} << 32 | {a}) >> ({c} < 32 ? {c} : 32)",
    "popc": "__builtin_popcountll({a})",
    "clz": "{a} ? __builtin_clzll({a}) - (64 - {bits}) : {bits}",
    "brev": "reversed({a}, {bits})",
    "prmt": "permuted((u64){b} << 32 | {a}, {c})",
    "bfi": "{b} ^ ({b} ^ {a} << ({C} & ({bits} - 1))) & field_mask({C}, {D}, {bits})",
    "selp": "{C} ? {a} : {b}",
}
UNSIGNED = {
    "bfind": "{a} ? 63 - __builtin_clzll({a}) : -1",
    "bfind.shiftamt": "{a} ? __builtin_clzll({a}) - (64 - {bits}) : -1",
    "bfe": "({a} & field_mask({B}, {C}, {bits})) >> ({B} & ({bits} - 1))",
}
SIGNED = {"bfe": "signed_field({a}, {B}, {C}, {bits})"}
PREDICATE = {"mov": "{A} != 0", "not": "!{A}", "and": "{A} && {B}", "or": "{A} || {B}", "xor": "!{A} != !{B}"}
# Only what rounds to nearest, as C does.
DOUBLE = {
    "mov": "{a}",
    "neg": "-{a}",
    "abs": "fabs({a})",
    "min": "fmin({a}, {b})",
    "max": "fmax({a}, {b})",
    "add": "{a} + {b}",
    "sub": "{a} - {b}",
    "mul": "{a} * {b}",
    "div.rn": "{a} / {b}",
    "rcp.rn": "1 / {a}",
    "fma.rn": "fma({a}, {b}, {c})",
    "selp": "{C} ? {a} : {b}",
}
COMPARISONS = {
    "eq": "{a} == {b}",
    "ne": "{a} < {b} || {a} > {b}",
    "lt": "{a} < {b}",
    "le": "{a} <= {b}",
    "gt": "{a} > {b}",
    "ge": "{a} >= {b}",
    # These also hold where a source is not a number.
    "neu": "{a} != {b}",
    "ltu": "!({a} >= {b})",
    "leu": "!({a} > {b})",
    "gtu": "!({a} <= {b})",
    "geu": "!({a} < {b})",
}
# With the carry flag: the two terms, and whether they are added or subtracted.
CHAINED = {
    "add": ("{a}", "+", "{b}"),
    "sub": ("{a}", "-", "{b}"),
    "mad.lo": ("{a} * {b}", "+", "{c}"),
    "mad.hi": ("({wide}){a} * {b} >> {bits}", "+", "{c}"),
}

SPACE = r"(?:\.(?:global|local|param|const))"  # all lie in the host's one address space
TYPE = r"\.([bsu](?:8|16|32|64)|f64)"
INTEGER_TYPE = r"\.([bsu](?:8|16|32|64))"


def c_type(kind):
    """The C type of a PTX type's bits."""
    return ("s" if kind[0] == "s" else "u") + kind[1:]


def fill(template, kind, sources):
    bits = int(kind[1:]) if kind != "pred" else 1
    names = {"bits": bits, "wide": f"{c_type(kind)[0]}{2 * bits}"}
    for name, source in zip("abcd", sources, strict=False):
        names[name] = f"(f64){{{source}}}.value" if kind == "f64" else f"({c_type(kind)}){source}"
        names[name.upper()] = source
    return template.format_map(names)


def as_list(operand):
    return operand if isinstance(operand, list) else [operand]


def pointer(address, kind, count):
    return f"{c_type(kind)}* at = checked({address}, {count * int(kind[1:]) // 8});"


def load(kind, targets, address):
    targets = as_list(targets)
    moves = [f"{target} = at[{i}];" for i, target in enumerate(targets)]
    return f"{{ {pointer(address, kind, len(targets))} {' '.join(moves)} }}"


def store(kind, address, sources):
    sources = as_list(sources)
    moves = [f"at[{i}] = {source};" for i, source in enumerate(sources)]
    return f"{{ {pointer(address, kind, len(sources))} {' '.join(moves)} }}"


def atomic_add(kind, target, address, amount):
    return f"{{ {pointer(address, kind, 1)} u64 old = *at; *at += {amount}; {target} = old; }}"


def move_vector(kind, target, source):
    """Splits a register into its parts, or joins them; the lowest comes first."""
    if isinstance(target, list):
        width = int(kind[1:]) // len(target)
        moves = [f"{part} = (u{width})(whole >> {width * i});" for i, part in enumerate(target)]
        return f"{{ u64 whole = {source}; {' '.join(moves)} }}"
    width = int(kind[1:]) // len(source)
    return (
        f"{target} = {' | '.join(f'(u64)(u{width}){part} << {width * i}' for i, part in enumerate(source))};"
    )


def chained(name, reads, writes, kind, target, sources):
    left, sign, right = (fill(part, kind, sources) for part in CHAINED[name])
    bits, flag_kind = int(kind[1:]), "kCarry" if sign == "+" else "kBorrow"
    exact = f"(u{2 * bits})(u{bits})({left}) {sign} (u{bits})({right})"
    if reads:
        exact += f" {sign} READ_FLAG({flag_kind})"
    if not writes:
        return f"{target} = {exact};"
    set_flag = f"flag = exact >> {bits} & 1; flag_kind = {flag_kind};"
    return f"{{ u{2 * bits} exact = {exact}; {target} = exact; {set_flag} }}"


def computation(name, kind, target, sources):
    """An instruction that only sets its target, or None."""
    if name.startswith("setp.") and name[5:] in COMPARISONS:
        return f"{target} = {fill(COMPARISONS[name[5:]], kind, sources)};"
    if kind == "f64" and name in DOUBLE:
        return f"{target} = (f64){{.value = {fill(DOUBLE[name], kind, sources)}}}.bits;"
    tables = {"p": [PREDICATE], "b": [INTEGER], "u": [INTEGER, UNSIGNED], "s": [INTEGER, SIGNED], "f": []}
    for table in tables[kind[0]]:
        if name in table:
            return f"{target} = {fill(table[name], kind, sources)};"
    return None


def statement(opcode, operands):
    """Raises Untranslatable for an instruction, modifier or type that is not modelled."""

    def form(pattern):
        return re.fullmatch(pattern, opcode)

    if form(r"bra(\.uni)?"):
        return f"goto {operands[0]};"
    if form("ret"):
        return "goto done;"
    if form("trap"):
        return 'fail("trap");'
    if match := form(rf"ldu?{SPACE}?(?:\.nc)?(?:\.v[24])?{TYPE}"):
        return load(match[1], *operands)
    if match := form(rf"st(?:\.volatile)?{SPACE}?(?:\.v[24])?{TYPE}"):
        return store(match[1], *operands)
    if match := form(rf"atom(?:\.global)?\.add{INTEGER_TYPE}"):
        return atomic_add(match[1], *operands)
    if form(rf"cvta(\.to)?{SPACE}\.u64"):
        return f"{operands[0]} = {operands[1]};"
    if match := form(rf"cvt{INTEGER_TYPE}{INTEGER_TYPE}"):
        return f"{operands[0]} = ({c_type(match[1])})({c_type(match[2])}){operands[1]};"
    if match := form(rf"cvt\.rn\.f64{INTEGER_TYPE}"):
        return f"{operands[0]} = (f64){{.value = ({c_type(match[1])}){operands[1]}}}.bits;"
    if (match := form(rf"mov{INTEGER_TYPE}")) and any(isinstance(operand, list) for operand in operands):
        return move_vector(match[1], *operands)
    if (match := form(rf"(add|sub|mad)(c)?(\.lo|\.hi|)(\.cc)?{INTEGER_TYPE}")) and (match[2] or match[4]):
        return chained(match[1] + match[3], match[2], match[4], match[5], operands[0], operands[1:])
    if match := form(r"(.+)\.([bsu](?:16|32|64)|f64|pred)"):
        if text := computation(match[1], match[2], operands[0], operands[1:]):
            return text
    raise Untranslatable(f"unknown instruction {opcode}")
