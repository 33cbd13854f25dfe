"""Follows secrets through Arm machine code, on every path, into every call.

Only the pointers that a kernel is given are public, and what is computed from them and from constants. All of
memory and every vector register is secret, but for literal pools and for the slots of the stack in which
something public is parked. No secret may reach an address, a branch, the condition of a load, store or
multiplication, or the predicate of an SVE load or store.

A state maps each public place to its value, (base, offset). A place is a register, two of the flags, or four
bytes of the stack, which are named by their address. Known offsets tell one slot from another. A store
through a pointer whose value is unknown is taken to miss the parked slots, as it does in any kernel that
works.
"""

import re

from arm_instructions import FLAGS, VECTOR_BYTES, disassemble, registers_in

UNKNOWN = ("public", 0)
RETURN = ("return address", 0)
AT_ENTRY = {f"r{i}": UNKNOWN for i in range(4)} | {"sp": ("stack", 0), "lr": RETURN}
ALWAYS = {"zero": ("number", 0), "pc": UNKNOWN}
SETS_EVERY_FLAG = {"add", "sub", "rsb", "neg", "adc", "sbc", "rsc", "ngc", "cmp", "cmn"}


class Leak(Exception):
    pass


def either(one, other):
    """What is public in both states."""
    return {
        place: value if other[place] == value else UNKNOWN for place, value in one.items() if place in other
    }


def moved(value, distance):
    """`value` plus a number of bytes, of which None is public and unknown."""
    return UNKNOWN if value == UNKNOWN or distance is None else (value[0], value[1] + distance)


class Step:
    """One instruction's effect on a state, which it changes in place."""

    def __init__(self, instruction, state, words):
        self.instruction, self.state, self.words = instruction, state, words
        self.name, self.operands = instruction.name, instruction.operands
        self.return_to = None

    def registers(self, *operands):
        return [found for operand in operands for found in registers_in(operand, self.instruction.is_a64)]

    def places(self, *operands):
        return [place for place, _ in self.registers(*operands)]

    def get(self, place):
        return self.state.get(place) or ALWAYS.get(place)

    def are_public(self, places):
        return all(map(self.get, places))

    def put(self, place, value):
        if place == "pc":
            self.return_to = value or UNKNOWN
        elif value is None:
            self.state.pop(place, None)
        elif place == "sp" and value == UNKNOWN:
            self.state[place] = (f"stack from {self.instruction.address:x}", 0)
        elif place not in ("vector", "zero"):
            self.state[place] = value

    def value_of(self, operand, shift="lsl #0"):
        if found := re.fullmatch(r"#(-?(0x[0-9a-f]+|\d+))", operand):
            value = ("number", int(found[1], 0))
        else:
            places = self.places(operand)
            value = self.get(places[0]) if len(places) == 1 and operand[0] != "-" else UNKNOWN
        if shift == "lsl #0":
            return value
        if value[0] == "number" and (found := re.fullmatch(r"lsl #(\d+)", shift)):
            return ("number", value[1] << int(found[1]))
        return ("number", value[1] * VECTOR_BYTES) if value[0] == "number" and shift == "mul vl" else UNKNOWN

    def number(self, *operands):
        base, offset = self.value_of(*operands) if operands else ("number", 0)
        return offset if base == "number" else None

    def result(self, sources):
        """The value of an instruction whose sources are public."""
        if self.name in ("mov", "movw", "movz"):
            return self.value_of(*sources)
        if self.name in ("add", "addw", "sub", "subw", "addvl"):
            distance = self.number(*sources[1:], *["mul vl"] * (self.name == "addvl"))
            return moved(self.value_of(sources[0]), distance and distance * (-1 if "sub" in self.name else 1))
        if self.name in ("movt", "movk") and (low := self.number(sources[0])) is not None:
            high = self.number(*sources[1:], *["lsl #16"] * (self.name == "movt"))
            return ("number", low + high) if low < 1 << 16 <= high else UNKNOWN
        return UNKNOWN

    def compute(self):
        kind, is_a64 = self.instruction.kind, self.instruction.is_a64
        count = 0 if kind == "flags" else 2 if kind.endswith("two") else 1
        if kind == "vector":
            # VMOV may fill two general registers.
            count = max(1, [*self.places(*self.operands), "vector"].index("vector"))
        written, sources = self.places(*self.operands[:count]), self.operands[count:]
        # Thumb names a register once where it is both a source and the result.
        is_short = not is_a64 and len(sources) == 1 and not re.match("mov|mvn|neg|.xt|rev|adr|rrx", self.name)
        if kind.startswith("part") or is_short or any("/m" in source for source in sources):
            sources = self.operands
        reads = self.places(*sources)
        if kind == "first, with flags" or "rrx" in sources:
            reads += FLAGS
        if self.name in ("eor", "sub") and len(sources) == 2 and sources[0] == sources[1]:
            reads, sources = [], ("#0", "#0")
        value = self.result(sources) if self.are_public(reads) else None
        for place in written:
            self.put(place, value)
        if self.instruction.sets_flags or kind in ("flags", "first and flags"):
            # A32's logical instructions keep the overflow flag, and most keep the carry.
            is_whole = is_a64 or self.name in SETS_EVERY_FLAG
            self.put(FLAGS[0], value and UNKNOWN)
            self.put(FLAGS[1], value and (UNKNOWN if is_whole else self.get(FLAGS[1])))

    def transfer(self, registers, address, is_load):
        is_stack = address[0].startswith("stack")
        for place, size in registers:
            slots = [(address[0], at) for at in range(address[1] // 4 * 4, address[1] + size, 4)]
            is_whole = is_stack and address[1] % 4 == 0 and size >= 4
            if is_load:
                self.put(place, self.get(slots[0]) if is_whole and self.are_public(slots) else None)
            elif is_stack:
                for slot in slots:
                    self.put(slot, self.get(place) if is_whole else None)
            address = moved(address, size)

    def access(self):
        is_load = self.instruction.kind == "load"
        at = next((i for i, operand in enumerate(self.operands) if operand[0] == "["), None)
        if at is None or self.operands[at].startswith("[pc, #") or self.operands[at] == "[pc]":
            places, word = self.places(*self.operands[:at]), self.words.get(self.instruction.literal)
            for place in places:
                self.put(place, ("number", word) if self.name == "ldr" and word is not None else UNKNOWN)
            return
        data = self.registers(*(operand for operand in self.operands[:at] if not re.match(r"p\d", operand)))
        predicates = self.places(*(operand for operand in self.operands[1:at] if re.match(r"p\d", operand)))
        if not self.are_public(self.places(*self.operands[at:]) + predicates):
            raise Leak
        if is_load and re.match(r"p\d", self.operands[0]):
            self.put(self.operands[0], None)
        if self.name in ("ldrd", "strd") and len(data) == 1:
            data += [(f"r{int(data[0][0][1:]) + 1}", 4)]
        if re.fullmatch(r"(ld|st)u?r[bh]", self.name):
            data = [(data[0][0], 1 if self.name[-1] == "b" else 2)]
        base, *index = re.sub(r" ?:\d+", "", self.operands[at]).strip("[]!").split(", ")
        base = self.places(base)[0]
        address = moved(self.get(base), self.number(*index))
        if self.operands[at + 1 :]:
            self.put(base, moved(address, self.number(*self.operands[at + 1 :])))
        elif self.operands[at].endswith("!"):
            size = None if "[" in self.operands[0] else sum(size for _, size in data)
            self.put(base, address if index else moved(address, size))
        self.transfer(data, address, is_load)

    def access_list(self):
        name = self.name.lstrip("v").replace("push", "stmdb").replace("pop", "ldm")
        pointer = self.operands[0] if len(self.operands) == 2 else "sp!"
        base, data = self.places(pointer)[0], self.registers(self.operands[-1])
        if (address := self.get(base)) is None:
            raise Leak
        size = sum(size for _, size in data)
        if pointer.endswith("!"):
            self.put(base, moved(address, -size if name[3:] in ("db", "da") else size))
        start = {"db": -size, "da": 4 - size, "ib": 4}.get(name[3:], 0)
        self.transfer(data, moved(address, start), name.startswith("ld"))

    def run(self):
        """Raises Leak where the instruction may leak."""
        kind, condition = self.instruction.kind, self.instruction.condition
        tested = FLAGS[:1] if condition in ("eq", "ne", "mi", "pl") else FLAGS if condition else ()
        is_decided = self.are_public(tested)
        # A skipped move or addition takes its cycle all the same; nothing else is sure to.
        if kind is None or not (
            is_decided or kind in ("first", "first, with flags", "part of first", "flags")
        ):
            raise Leak
        before = dict(self.state) if condition else None
        if kind == "branch":
            if self.name in ("bx", "ret"):
                self.put("pc", self.get(self.places(*self.operands, "lr")[0]))
            elif not self.are_public(self.places(*self.operands[:-1])):
                raise Leak
        elif kind in ("load", "store"):
            self.access()
        elif kind == "list":
            self.access_list()
        elif kind != "nothing":
            self.compute()
        if self.return_to and (self.return_to != RETURN or condition):
            raise Leak
        if condition:
            merged = either(before, self.state)
            self.state.clear()
            self.state.update(merged)
            if not is_decided:
                for place in self.places(*self.operands[: kind != "flags"]):
                    self.put(place, None)
                if self.instruction.sets_flags or kind == "flags":
                    for flag in FLAGS:
                        self.put(flag, None)


class Scan:
    def __init__(self, objdump, path):
        self.instructions, self.words, self.symbols = disassemble(objdump, path)
        addresses = list(self.instructions)
        self.following = dict(zip(addresses, addresses[1:], strict=False))
        self.labels = {each.literal for each in self.instructions.values() if each.kind == "branch"}

    def leaks_in(self, name):
        """Every instruction that may leak, on some path through that function and those that it calls."""
        self.leaks = set()
        self.follow(self.symbols[name], AT_ENTRY, ())
        return sorted(self.leaks)

    def follow(self, entry, at_entry, callers):
        """The state in which the function returns, or None where no path does so without a leak."""
        states, pending, returned = {}, [(entry, dict(at_entry))], None
        while pending:
            address, state = pending.pop()
            while state is not None:
                if address in self.labels:
                    state = either(states.get(address, state), state)
                    if state == states.get(address):
                        break
                    states[address] = dict(state)
                instruction = self.instructions[address]
                step = Step(instruction, state, self.words)
                try:
                    step.run()
                    if step.return_to:
                        returned = state if returned is None else either(returned, state)
                        break
                    if instruction.kind == "branch":
                        state = self.branch(instruction, state, pending, (*callers, entry))
                    address = self.following.get(address)
                    if address is None and state is not None:
                        raise Leak
                except Leak:
                    self.leaks.add(str(instruction))
                    break
        return returned

    def branch(self, instruction, state, pending, callers):
        """The state at the next instruction, or None where this one never leads there."""
        target = instruction.literal
        if target not in self.instructions or target in callers and instruction.name == "bl":
            raise Leak
        if instruction.name != "bl":
            pending.append((target, dict(state)))
            return None if instruction.name == "b" and not instruction.condition else state
        after = self.follow(target, state | {"lr": RETURN}, callers)
        if after is None:
            return None
        after = {place: value for place, value in after.items() if isinstance(place, str) or place in state}
        after["lr"] = UNKNOWN
        return either(state, after) if instruction.condition else after
