"""No branch, address or division in a generated library depends on a secret, as users compile it.

docs/assurance.md says what each check sees. ZEROWORD_SWEEP=all gives every build every prime.
"""

import itertools
import platform
import re
from pathlib import Path

import pytest
from arm_instructions import arm_divisions_in
from building import CLANG, IS_WHOLE, PRIMES, require, run
from disassembly import divisions_in, functions_of, leaks_in
from harness import SEED, fresh_zeroword

DRIVER = Path(__file__).with_name("secrets.c")
IS_X86 = platform.machine() == "x86_64"
FLAGS = Path("/proc/cpuinfo").read_text().split()

# The target, gen's other flags, and the processor flags that it needs; None where Valgrind cannot run it.
LIBRARIES = {
    "portable": ("portable", [], []),
    "portable-32": ("portable", ["--radix", "32"], []),
    "portable-looped": ("portable", ["--algorithm", "looped"], []),
    "x64": ("x64", [], ["adx"]),
    "avx2": ("avx2", [], ["avx2"]),
    "avx512": ("avx512", [], None),
    "avx512ifma": ("avx512ifma", [], None),
}
COMPILERS = {"gcc": ["gcc"], "clang": CLANG}
# The Makefile gives kernels in C a level of their own, which other build systems do not.
LEVELS = {
    "O2": ["CFLAGS=-O2"],
    "O3": ["CFLAGS=-O3", "KERNEL_FLAGS="],
    "O2-kernels": ["CFLAGS=-O2", "KERNEL_FLAGS="],
}


def builds():
    combinations = itertools.product(LIBRARIES, COMPILERS, LEVELS)
    distinct = [
        build for build in combinations if build[2] != "O2-kernels" or build[0].startswith("portable")
    ]
    for index, build in enumerate(distinct):
        for prime in PRIMES if IS_WHOLE else [PRIMES[(index + SEED) % len(PRIMES)]]:
            yield (*build, prime)


@pytest.fixture(scope="module")
def generate(tmp_path_factory):
    with fresh_zeroword() as zeroword:

        def generate(prime, target, *flags):
            if target != "portable" and not IS_X86:
                pytest.skip("needs an x86-64 assembler")
            folder = tmp_path_factory.mktemp("library")
            zeroword.run("gen", prime, "--target", target, "--out", folder, *flags)
            return folder

        yield generate


def stand_ins_for_kernels(folder):
    """Valgrind has no AVX-512. With kernels that only return secrets, it still runs all the C around them."""
    names = re.findall(r" T (\w+)", run("nm", "fp_kernels.o", cwd=folder).stdout)
    element = run("cc", "-E", "-P", "fp.h", cwd=folder).stdout
    words = re.search(r"uint64_t limb\[(.*?)\]", element)[1]
    text = "#include <valgrind/memcheck.h>\n"
    for name in names:
        size = f"{2 if name.startswith('fp2_') else 1} * 8 * {words}"
        text += f"void {name}(void *r) {{ VALGRIND_MAKE_MEM_UNDEFINED(r, {size}); }}\n"
    (folder / "stand_ins.c").write_text(text)
    return "stand_ins.c"


@pytest.mark.parametrize(("library", "compiler", "level", "prime"), list(builds()))
def test_valgrind_sees_no_use_of_a_secret(generate, library, compiler, level, prime):
    target, flags, needs = LIBRARIES[library]
    if any(flag not in FLAGS for flag in needs or []):
        pytest.skip(f"this processor lacks {target}")
    require("valgrind")
    folder = generate(prime, target, *flags)
    run("make", f"CC={require(*COMPILERS[compiler])}", *LEVELS[level], cwd=folder)
    if IS_X86:
        assert divisions_in(folder / "libfp.a") == []
    elif platform.machine() == "aarch64":
        assert arm_divisions_in("objdump", folder / "libfp.a") == []

    kernels = "fp_kernels.o" if needs is not None else stand_ins_for_kernels(folder)
    run("cc", "-I.", DRIVER, "fp.o", kernels, "-o", "secrets", cwd=folder)
    result = run("valgrind", "--quiet", "--error-limit=no", "--read-inline-info=no", "./secrets", cwd=folder)
    leaks, planted_branch, planted_index = map(int, result.stdout.split())
    assert leaks == 0, result.stderr
    assert planted_branch > 0 and planted_index > 0, "Valgrind misses the leaks that were planted"


def test_the_driver_calls_every_function(generate):
    declared = set(
        re.findall(r"^\w+ fp2?_(\w+)\(", (generate(PRIMES[1], "portable") / "fp.h").read_text(), re.M)
    )
    called = re.findall(r"f##_(\w+)\(", DRIVER.with_name("every_function.h").read_text())
    assert declared - {"is_supported"} == set(called)


@pytest.mark.parametrize("target", ["x64", "avx2", "avx512", "avx512ifma"])
@pytest.mark.parametrize(
    ("prime", "flags"), [("p751", []), ("p-256", []), ("2^448-2^224-1", ["--algorithm", "looped"])], ids=str
)
def test_no_secret_reaches_a_branch_or_address_in_assembler(generate, target, prime, flags):
    folder = generate(prime, target, *flags)
    run("make", "fp_kernels.o", cwd=folder)
    functions = functions_of(folder / "fp_kernels.o")
    exported = re.findall(r" T (\w+)", run("nm", folder / "fp_kernels.o").stdout)
    assert {"fp_mul", "fp2_mul", "fp_add"} <= set(exported)
    for name in exported:
        assert leaks_in(functions, name) == [], name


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
        ("vmovq rax, xmm0; mov rax, [rsi+rax]", "vmovq"),
        ("vpgatherqq zmm0{k1}, [rsi+8*zmm1]", "vpgatherqq"),
        ("vptestmq k1, zmm0, zmm0; kortestw k1, k1; je 1f; 1:", "vptestmq"),
        ("div qword ptr [rsi]", "div"),
    ],
)
def test_the_scan_catches_a_planted_leak(tmp_path, text, culprit):
    leaks = leaks_in(functions_of(assemble(tmp_path, text)), "f")
    assert [leak.split()[1] for leak in leaks] == [culprit]


@pytest.mark.parametrize("text", ["idiv ecx", "call __umodti3"])
def test_the_scan_catches_a_planted_division(tmp_path, text):
    assert len(divisions_in(assemble(tmp_path, text))) == 1
