"""No branch, address or division in a generated library depends on a secret, as users compile it.

tests/host/codegen/README.md says what each check sees. ZEROWORD_SWEEP=all gives every build every prime.
"""

import itertools
import re

import pytest
from building import ACROSS_PRIMES, COMPILERS, HERE, IS_X86, NARROW_RECIPES, PRIMES, run
from disassembly import divisions_in, functions_of, leaks_in, scan_with_control
from harness import some_of
from memcheck import build, reports_of, require_valgrind

# The target, and gen's other flags.
LIBRARIES = {
    "portable": ("portable", []),
    "portable-32": ("portable", ["--radix", "32"]),
    "portable-looped": ("portable", ["--algorithm", "looped"]),
    "x64": ("x64", []),
    "avx2": ("avx2", []),
    "avx512": ("avx512", []),
    "avx512ifma": ("avx512ifma", []),
}
ACROSS = [("avx512ifma-x1", 52), ("avx512ifma-x1", 64), ("avx512ifma-x2", 43), ("avx512ifma-x2", 52)]
# The Makefile gives kernels in C a level of their own, which other build systems do not.
LEVELS = {
    "O2": ["CFLAGS=-O2"],
    "O3": ["CFLAGS=-O3", "KERNEL_FLAGS="],
    "O2-kernels": ["CFLAGS=-O2", "KERNEL_FLAGS="],
}


def builds():
    # By default each library gets each compiler at one level, with one prime.
    for library, compiler in itertools.product(LIBRARIES, COMPILERS):
        levels = [level for level in LEVELS if level != "O2-kernels" or library.startswith("portable")]
        for level, prime in some_of(itertools.product(levels, PRIMES), library, compiler):
            yield pytest.param(
                *LIBRARIES[library], compiler, level, prime, id="-".join([library, compiler, level, prime])
            )

    # By default each of these gets one compiler and level.
    others = [("portable", ["--algorithm", algorithm], prime) for prime, algorithm in NARROW_RECIPES]
    others += [(target, [], prime) for target in dict(ACROSS) for prime in some_of(PRIMES, target)]
    for target, flags, prime in others:
        for compilation in some_of(itertools.product(COMPILERS, LEVELS), target, flags):
            yield pytest.param(
                target, flags, *compilation, prime, id="-".join([target, *flags[1:], *compilation, prime])
            )


@pytest.mark.parametrize(("target", "flags", "compiler", "level", "prime"), list(builds()))
def test_valgrind_sees_no_use_of_a_secret(generate, target, flags, compiler, level, prime):
    require_valgrind(target)
    folder = generate(prime, target, *flags)
    build(folder, compiler, *LEVELS[level])
    (leaks, planted_branch, planted_index), reports = reports_of(folder, target, "secrets.c", "fp.o")
    assert leaks == 0, reports
    assert planted_branch > 0 and planted_index > 0, "Valgrind misses the leaks that were planted"


def test_the_driver_calls_every_function(generate):
    declared = set(
        re.findall(r"^\w+ fp2?_(\w+)\(", (generate(PRIMES[1], "portable") / "fp.h").read_text(), re.M)
    )
    called = re.findall(r"f##_(\w+)\(", (HERE / "every_function.h").read_text())
    assert declared - {"is_supported"} == set(called)


def scanned():
    common = [("p751", []), ("p-256", []), ("2^448-2^224-1", ["--algorithm", "looped"])]
    narrow = [(prime, ["--algorithm", algorithm]) for prime, algorithm in NARROW_RECIPES]
    targets = ["x64", "avx2", "avx512", "avx512ifma"]
    for target in targets:
        for prime, flags in common + some_of(narrow, target):
            yield target, prime, flags
    for target, radix in ACROSS:
        for prime in some_of(ACROSS_PRIMES, target, radix):
            yield target, prime, ["--radix", str(radix)]
    # Without the hardware to measure them on, gen takes these only by name.
    others = ["kogge-stone,limb-by-limb", "add=carry-select,sub=carry-propagating"]
    for target in dict(ACROSS):
        for algorithm in some_of(others, "algorithm", target):
            yield target, ACROSS_PRIMES[0], ["--algorithm", algorithm]


@pytest.mark.parametrize(("target", "prime", "flags"), list(scanned()), ids=str)
def test_no_secret_reaches_a_branch_or_address_in_assembler(generate, target, prime, flags):
    kernels = scan_with_control(generate(prime, target, *flags), "fp_mul")
    assert {"fp_mul", "fp2_mul", "fp_add"} <= kernels
    assert ({"fp2_add", "fp2_mul_small_limbs", "fp_to_plain"} <= kernels) == (target == "x64")


def assemble(folder, text):
    if not IS_X86:
        pytest.skip("needs an x86-64 assembler")
    (folder / "control.s").write_text(f".intel_syntax noprefix\nf: {text}; ret\n")
    run("cc", "-c", "control.s", cwd=folder)
    return folder / "control.o"


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("mov rax, [rsi]; test rax, rax; je 1f; mov [rdi], rax; 1:", "je"),
        ("mov rax, [rsi]; mov rax, [rdx+8*rax]", "mov"),
        ("add rsi, [rsi]; mov rax, [rsi]", "mov"),
        ("mulx rax, rdi, [rsi]; mov [rdi], rax", "mov"),
        ("mov ecx, 4; 1: mov rax, [rsi]; mov esi, eax; sub rcx, 1; jne 1b", "mov"),
        ("mov [rsp+8], rdi; mov rax, [rsi]; mov [rsp+8], rax; mov rdi, [rsp+8]; mov [rdi], rax", "mov"),
        ("mov rax, [rsi]; sub rax, 1; cmovb rdi, rdx; mov [rdi], rax", "mov"),
        ("mov rsi, [rsi]; call g; ret; g: vmovdqu64 zmm0, [rsi]", "vmovdqu64"),
        ("mov eax, 8; vmovq rax, xmm0; mov rax, [rsi+rax]", "mov"),
        ("vpgatherqq zmm0{k1}, [rsi+8*zmm1]", "vpgatherqq"),
        ("vptestmq k1, zmm0, zmm0; kortestw k1, k1; je 1f; 1:", "kortestw"),
        ("vpcmpltuq k1, zmm0, zmm1; kmovb eax, k1; test eax, eax; je 1f; 1:", "je"),
        ("vpcmpeqq k1, zmm0, zmm1; kmovb ecx, k1; vmovdqu64 zmm0, [rsi+rcx]", "vmovdqu64"),
        (
            "kmovb k1, [rip]; vmovdqu64 [rdi]{k1}, zmm0; kmovb k1, [rsi]; vpaddq zmm0{k1}, zmm0, [rsi]",
            "vpaddq",
        ),
        ("mov eax, 7; kmovw k1, eax; vptestmq k1{k1}, zmm0, zmm0; vmovdqu64 [rdi]{k1}, zmm0", "vmovdqu64"),
        ("vpcompressq zmm0{k1}, zmm1", "vpcompressq"),
        ("div qword ptr [rsi]", "div"),
    ],
)
def test_the_scan_catches_a_planted_leak(tmp_path, text, culprit):
    leaks = leaks_in(functions_of(assemble(tmp_path, text)), "f")
    assert [leak.split()[1] for leak in leaks] == [culprit]


@pytest.mark.parametrize("text", ["idiv ecx", "call __umodti3"])
def test_the_scan_catches_a_planted_division(tmp_path, text):
    assert len(divisions_in(assemble(tmp_path, text))) == 1
