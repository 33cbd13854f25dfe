"""No entry that takes a key or a secret exponent leaves anything on the stack that depends on it. The
control is the same library without its calls of the wiping.

By default the seed chooses some libraries, and a compiler and level for each. ZEROWORD_SWEEP=all takes all.
"""

import itertools
import re
import subprocess

import pytest
from building import CLANG, COMPILERS, HERE, require, run
from harness import fresh_zeroword, some_of

ARM = {"armv7": "arm-linux-gnueabihf", "armv7-neon": "arm-linux-gnueabihf"}
ARM |= dict.fromkeys(["aarch64", "neon", "sve", "sve-x1"], "aarch64-linux-gnu")
# The prime, the target and the algorithms. Karatsuba's have the deepest frames.
ALWAYS = [("2^255-19", "portable", "pseudo-mersenne")]
NATIVE = [
    ("2^448-2^224-1", "x64", "karatsuba-rows,fp2-mul=lazy-karatsuba-rows,reduce=looped"),
    ("p434", "portable", "karatsuba-rows,fp2-mul=lazy-karatsuba-rows,reduce=looped"),
    ("2^61-1", "x64", "coarse"),
    ("2^255-19", "x64", "pseudo-mersenne,fused-4"),
    ("p434", "avx2", "delayed-karatsuba,reduce=looped"),
    ("2^255-19", "avx2", "looped,ladder=4-way-10,ladder-lanes=lanes-10"),
    ("2^255-19", "avx2", "looped,ladder=4-way-9,ladder-lanes=4-way-9"),
    ("2^255-19", "avx512", "looped"),
    ("2^255-19", "avx512ifma", "looped"),
    ("2^255-19", "avx512ifma-x1", "auto"),
]
EMULATED = [("2^255-19", target, "auto") for target in ARM] + [("2^61-1", "aarch64", "auto")]
COMPILATIONS = list(itertools.product(COMPILERS, ["-O0", "-O2", "-O3", "-Os"]))
BUILDS = [
    (*library, *compilation)
    for library in [*ALWAYS, *some_of(NATIVE, "wiping"), *some_of(EMULATED, "wiping on Arm")]
    for compilation in some_of(COMPILATIONS, "wiping", *library)
]


def residues(folder, target, compiler, level, source):
    """For each entry: the bytes that depend on the key, whether the key itself is there, and the depth."""
    command, emulator = [require(*COMPILERS[compiler])], []
    if triplet := ARM.get(target):
        gcc = require(f"{triplet}-gcc")
        command = [*([gcc] if compiler == "gcc" else [require(*CLANG), f"--target={triplet}"]), "-static"]
        emulator = [require("qemu-arm" if "armv7" in target else "qemu-aarch64")]
        if "sve" in target:
            emulator += ["-cpu", f"max,sve-default-vector-length={64 if target == 'sve-x1' else 256}"]
    exchange = [
        f"-DEXCHANGE={name}" for name in re.findall(r"void (\w*x\d+)\(", (folder / "fp.h").read_text())
    ]
    if not (folder / "kernels.o").exists():
        run(*command, level, "-c", *folder.glob("fp_kernels.[cS]"), "-o", "kernels.o", cwd=folder)
    run(*command, level, "-I.", *exchange, HERE / "stack_residue.c", source, "kernels.o", cwd=folder)
    result = subprocess.run([*emulator, "./a.out"], cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode == 77:
        pytest.skip(f"this processor cannot run {target}")
    assert result.returncode == 0, result.stderr
    return {name: [*map(int, numbers)] for name, *numbers in map(str.split, result.stdout.splitlines())}


@pytest.mark.parametrize(("prime", "target", "algorithms", "compiler", "level"), BUILDS)
def test_nothing_of_a_key_stays_on_the_stack(generate, prime, target, algorithms, compiler, level):
    folder = generate(prime, target, "--ladder", "--algorithm", algorithms)
    wiped = residues(folder, target, compiler, level, "fp.c")
    assert {name: found[:2] for name, found in wiped.items()} == dict.fromkeys(wiped, [0, 0])

    calls = "  wipe();\n  fp_wipe_unoptimised_kernels();\n"
    (folder / "leaky.c").write_text((folder / "fp.c").read_text().replace(calls, ""))
    leaky = residues(folder, target, compiler, level, "leaky.c")
    assert len(leaky) == (6 if prime in ("2^255-19", "2^448-2^224-1") else 4)
    for name, (differences, has_key, depth) in leaky.items():
        assert differences > 0 and (has_key or "exchange" not in name), f"the control of {name} is not seen"
        assert depth < wiped[name][2], f"{name} works below what it wipes"


@pytest.mark.parametrize("target", ["avx512", "avx512ifma", "avx512ifma-x1", "avx512ifma-x2"])
def test_the_frames_for_avx512_are_within_the_bound(generate, target):
    """From the text, since few processors can run them."""
    folder = generate("p434", target)
    functions = (folder / "fp_kernels.S").read_text().split("\n.zw_end ")
    frames = [sum(map(int, re.findall(r"^  sub rsp, (\d+)", text, re.M))) for text in functions]
    bound = re.search(r"#define FP2_KERNEL_STACK (\d+)", (folder / "fp.c").read_text())[1]
    assert max(frames) + 128 <= int(bound)


def test_every_entry_with_a_key_is_checked(tmp_path):
    with fresh_zeroword() as zeroword:
        words = ["--target", "armv7", "--ladder", "--tower", 12, "--out", tmp_path]
        zeroword.run("gen", "2^61-1", *words)
    takers = re.findall(
        r"^\w+ (\w+)(?<!_vartime)\(.*(?:exponent|scalar|key).*\);", (tmp_path / "fp.h").read_text(), re.M
    )
    driver = (HERE / "stack_residue.c").read_text()
    assert len(takers) >= 4 and all(f" {name}(" in driver for name in takers)
