"""The scan of Arm code catches each leak that is planted, and passes the same code without it."""

import re

import pytest
from arm_instructions import arm_divisions_in
from arm_scan import Scan
from building import require, run

SETS = {
    "a32": ("arm-linux-gnueabihf", ".syntax unified; .arch armv7ve; .fpu neon; .arm", "bx lr"),
    "thumb2": ("arm-linux-gnueabihf", ".syntax unified; .arch armv7ve; .fpu neon; .thumb", "bx lr"),
    "a64": ("aarch64-linux-gnu", ".arch armv8.2-a+sve", "ret"),
}
# In <harmless|leaky> the two versions differ. Beside each is the instruction that must be blamed.
ARMV7_LEAKS = [
    ("<mov r3, #1|ldr r3, [r1]>; cmp r3, #0; beq 1f; str r3, [r0]; 1:", "beq"),
    ("<mov r3, #4|ldr r3, [r1]>; ldr r3, [r2, r3, lsl #2]", "ldr"),
    ("ldr r3, [r1]; <adds r3, r1|adds r1, r3>; ldr r3, [r1]", "ldr"),
    ("ldr r3, [r1]; <umaal r3, r12, r3, r3|umaal r3, r0, r3, r3>; str r3, [r0]", "str"),
    ("ldm r1!, <{r2, r3}|{r0, r3}>; stm r0!, {r2, r3}", "stmia"),
    ("ldrd <r2, r3|r0, r1>, [r1]; ldr r3, [r1]", "ldr"),
    ("mov r3, #4; 1: ldr r2, [r1], #4; <mov r0, r2|mov r1, r2>; subs r3, #1; bne 1b", "ldr"),
    ("push {r0, r4}; ldr r0, [r1]; str r0, [sp<, #4|>]; pop {r0, r4}; str r4, [r0]", "str"),
    ("push {r0, lr}; ldr r3, [r1]; str r3, [sp<|, #4>]; pop {r0, pc}", "pop"),
    ("ldr r3, [r1]; cmp r3, #1; it lo; movlo <r3|r0>, r2; str r3, [r0]", "str"),
    ("ldr r3, [r1]; cmp r3, #1; it lo; <movlo r3, r2|strlo r3, [r0]>", "strcc"),
    ("ldr r3, [r1]; cmp r3, #1; it lo; <addlo|mullo> r3, r2, r2", "mulcc"),
    ("ldr r3, [r1]; cmp r3, #1; tst r0, r0; <bne|bcs> 1f; nop; 1:", "bcs"),
    ("ldr r3, [r1]; cmp r3, #1; <add|adc> r0, r0, #0; str r3, [r0]", "str"),
    ("push {lr}; ldr <r3|r1>, [r1]; bl g; pop {pc}; g: vld1.32 {d0-d1}, [r1]!", "vld1"),
    ("vmov <r2, r3|r3, r0>, d0; vst1.32 {d0}, [r0]", "vst1"),
    ("ldr r3, [r1]; <mul|udiv> r3, r3, r2", "udiv"),
    ("push {lr}; bl <g|elsewhere>; pop {pc}; g:", "bl"),
]
THUMB_LEAKS = [("<mov r3, #1|ldr r3, [r1]>; cbz r3, 1f; nop; 1:", "cbz")]
A64_LEAKS = [
    ("<mov x3, #1|ldr x3, [x1]>; cmp x3, #0; b.eq 1f; str x3, [x0]; 1:", "b.eq"),
    ("<mov x3, #1|ldr x3, [x1]>; cbz w3, 1f; nop; 1:", "cbz"),
    ("<mov x3, #1|ldr x3, [x1]>; tbnz x3, #63, 1f; nop; 1:", "tbnz"),
    ("<mov x3, #1|ldr x3, [x1]>; ldr x3, [x2, x3, lsl #3]", "ldr"),
    ("ldp x3, <x4|x0>, [x1]; str x3, [x0]", "str"),
    ("ldr x3, [x1]; cmp <x2|x3>, #1; csel x0, x0, x2, lo; str x3, [x0]", "str"),
    ("mov x3, #4; 1: ldr x2, [x1], #8; mov <x0|x1>, x2; subs x3, x3, #1; b.ne 1b", "ldr"),
    ("str x0, [sp, #-16]!; ldr x3, [x1]; str w3, [sp, <#8|#4>]; ldr x0, [sp], #16; str x3, [x0]", "str"),
    ("str x0, [sp, #-32]!; str q0, [sp<, #16|>]; ldr x0, [sp], #32; str xzr, [x0]", "str"),
    ("mov x9, x30; ldr <x3|x1>, [x1]; bl g; ret x9; g: ld1 {v0.2d}, [x1]", "ld1"),
    ("umov <x3|x0>, v0.d[1]; str q0, [x0]", "str"),
    ("ptrue p0.d; ld1d z0.d, p0/z, [x1, <x2|z1.d>, lsl #3]", "ld1d"),
    ("ptrue p0.d; cmpeq <p1|p0>.d, p0/z, z0.d, #0; st1d z0.d, p0, [x0]", "st1d"),
    ("ptrue p0.d; <whilelo p1.d, x2, x3|cmpeq p1.d, p0/z, z0.d, #0>; b.any 1f; nop; 1:", "b.ne"),
    ("mov x4, #0; <mov x3, #8|ldr x3, [x1]>; 1: incd x4; whilelo p0.d, x4, x3; b.first 1b", "b.mi"),
    ("ptrue p0.d; ldr <p1|p0>, [x1]; ld1d z0.d, p0/z, [x1]", "ld1d"),
    ("tbl z0.d, {z1.d}, z2.d; uqadd z0.d, z0.d, z1.d; fmov <x3|x0>, d0; str z0, [x0]", "str"),
    ("ldr x3, [x1]; <mul|udiv> x3, x3, x2", "udiv"),
    ("ptrue p0.d; <mul|udiv> z0.d, p0/m, z0.d, z1.d", "udiv"),
]
LEAKS = {"a32": ARMV7_LEAKS, "thumb2": ARMV7_LEAKS + THUMB_LEAKS, "a64": A64_LEAKS}


def assemble(folder, instructions, text):
    """The disassembler, and an object that holds the function f."""
    triplet, directives, leave = SETS[instructions]
    (folder / "control.s").write_text(f"{directives}\nf: {text}; {leave}\n")
    run(require(f"{triplet}-as"), "control.s", "-o", "control.o", cwd=folder)
    return f"{triplet}-objdump", folder / "control.o"


@pytest.mark.parametrize(
    ("instructions", "text", "culprit"), [(name, *leak) for name, leaks in LEAKS.items() for leak in leaks]
)
def test_the_scan_catches_a_planted_leak(tmp_path, instructions, text, culprit):
    before, choices, after = re.split("[<>]", text)
    harmless, leaky = (
        Scan(*assemble(tmp_path, instructions, before + choice + after)).leaks_in("f")
        for choice in choices.split("|")
    )
    assert harmless == []
    assert len(leaky) == 1 and re.match(rf"\w+: {culprit}\b", leaky[0]), leaky


@pytest.mark.parametrize(
    ("instructions", "text"),
    [
        ("a32", "udiv r0, r0, r1"),
        ("a32", "bl __aeabi_uldivmod"),
        ("thumb2", "bl __aeabi_idiv"),
        ("a64", "sdiv x0, x0, x1"),
        ("a64", "bl __umodti3"),
    ],
)
def test_the_scan_catches_a_planted_division(tmp_path, instructions, text):
    assert len(arm_divisions_in(*assemble(tmp_path, instructions, text))) == 1
