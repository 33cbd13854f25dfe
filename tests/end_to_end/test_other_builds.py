"""The generated library under other people's systems, linkers, sanitizers and build tools. No Mac runs it."""

import functools
import os
import platform
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import fresh_zeroword, some_of
from test_calc import FLAGS
from test_gen import need

DRIVERS = Path(__file__).parent / "other_builds"
P127 = "2^127-1"
FRIENDLY = "3*2^94-1"
LOOPED = ("--algorithm", "looped", "--no-proof")
SPILLING = "5*2^248-1"
UNROLLED = ("--algorithm", "fp2-mul=lazy-karatsuba-rows", "--no-proof")
CLANG = ("clang-19", "clang-18", "clang")
MINGW = "x86_64-w64-mingw32-gcc"
ARM_GCC = "aarch64-linux-gnu-gcc"
STRICT = "-std=c99 -Wall -Wextra -pedantic -Werror"
X86_TARGETS = ["x64", "avx2", "avx512", "avx512ifma", "avx512ifma-x1", "avx512ifma-x2"]
ARM_TARGETS = ["aarch64", "neon", "sve", "sve-x1"]

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the tools are those of an x86-64 host"
)


def need_processor(target):
    flag = {"x64": "adx"}.get(target, target)
    if flag not in FLAGS:
        pytest.skip(f"this processor lacks {flag}")


def run(*command, cwd, status=0, **variables):
    environment = {k: v for k, v in os.environ.items() if k not in ("LDFLAGS", "MAKEFLAGS")} | variables
    result = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def make(folder, *words):
    return run(need("make"), "-s", *words, cwd=folder)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with fresh_zeroword() as zeroword:

        @functools.cache
        def generate(*words):
            folder = tmp_path_factory.mktemp("library")
            zeroword.run("gen", *words, "--out", folder)
            return folder

        yield generate


@pytest.fixture
def library(original, tmp_path):
    """A copy, to build in."""
    return lambda target, prime=P127, *words: shutil.copytree(
        original(prime, "--target", target, *words), tmp_path / "library"
    )


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """Without wineboot, Wine makes no Windows folder and starts no service. That saves many seconds."""
    prefix = tmp_path_factory.mktemp("wine")
    settings = {"WINEDEBUG": "-all", "WINEBOOTSTRAPMODE": "1", "WINEDLLOVERRIDES": "wineboot.exe=d"}
    program = need("wine")
    return lambda path: run(program, path, cwd=prefix, WINEPREFIX=str(prefix), **settings)


@pytest.mark.parametrize(
    "target", ["x64", "aarch64", *some_of(X86_TARGETS[1:] + ARM_TARGETS[1:], "formats", count=3)]
)
def test_the_kernels_assemble_for_every_format(library, target):
    folder = library(target, "p434", "--no-proof") if "-x" in target else library(target, P127, *LOOPED)
    machine = "x86_64" if target in X86_TARGETS else "aarch64"
    for system, symbol in [("linux-gnu", "fp_mul"), ("apple-macos11", "_fp_mul"), ("windows-msvc", "fp_mul")]:
        assert run(need(*CLANG), f"--target={machine}-{system}", "-c", "fp_kernels.S", cwd=folder) == ""
        assert f" T {symbol}\n" in run(need("llvm-nm-19", "llvm-nm-18"), "fp_kernels.o", cwd=folder)


@pytest.mark.parametrize(("target", "machine"), [("x64", "x86_64"), ("aarch64", "arm64")])
def test_a_library_links_for_macos(library, target, machine):
    folder = library(target, P127, *LOOPED)
    linker = need("ld64.lld-19", "ld64.lld-18")
    compiler = f"CC={need(*CLANG)} --target={machine}-apple-macos11 -ffreestanding"

    def exports(flags):
        assert make(folder, "-B", "fp.o", "fp_kernels.o", compiler, f"CFLAGS={STRICT} {flags}") == ""
        system = ["-arch", machine, "-platform_version", "macos", 11, 11]
        # There is no libSystem here.
        absent = [
            f"-U {name}" for name in ("_memcpy", "_memset", "_bzero", "_sysctlbyname", "dyld_stub_binder")
        ]
        words = " ".join(absent).split()
        assert run(linker, *system, "-dylib", *words, "fp.o", "fp_kernels.o", "-o", "l", cwd=folder) == ""
        return run(need("llvm-nm-19", "llvm-nm-18"), "-gU", "l", cwd=folder)

    assert " T _fp_mul\n" in exports("-fno-stack-protector")
    assert "_fp" not in exports("-fno-stack-protector -fvisibility=hidden")


@pytest.mark.parametrize("target", ["portable", "x64"])
def test_the_makefile_serves_the_msvc_target(library, target):
    folder = library(target, P127, *LOOPED)
    compiler = f"CC={need(*CLANG)} --target=x86_64-pc-windows-msvc -ffreestanding"
    assert make(folder, compiler, f"AR={need('llvm-ar-19', 'llvm-ar-18')}", f"CFLAGS={STRICT}") == ""


WINDOWS_CASES = [
    ("x64", FRIENDLY, "--formula", "montgomery", "--algorithm", "formula=fused"),
    ("avx2", FRIENDLY, "--formula", "montgomery", "--algorithm", "formula=packed"),
    *some_of([("x64", "2^255-19", "--ladder"), ("x64", FRIENDLY, "--tower", "6")], "windows"),
]


@pytest.mark.parametrize("case", WINDOWS_CASES, ids=" ".join)
def test_the_windows_build_passes_its_self_test(library, wine, case):
    need_processor(case[0])
    folder = library(*case)
    assert make(folder, "fp_test.exe", f"CC={need(MINGW)}", f"CFLAGS={STRICT}") == ""
    assert "passed" in wine(folder / "fp_test.exe")


@pytest.mark.parametrize("system", ["linux", "windows"])
@pytest.mark.parametrize(
    ("target", "words"), [("x64", (SPILLING, *UNROLLED)), ("avx2", (P127, *LOOPED))], ids=["x64", "avx2"]
)
def test_every_instruction_unwinds_to_the_callers_registers(library, request, system, target, words):
    need_processor(target)
    folder = library(target, *words)
    compiler = need(MINGW if system == "windows" else "gcc")
    # The kernels alone will do.
    (folder / "layout.c").write_text(re.search(r"const char \w+;", (folder / "fp.h").read_text())[0])
    run(compiler, "-I.", DRIVERS / "stepping.c", "layout.c", "fp_kernels.S", "-o", "steps.exe", cwd=folder)
    program = folder / "steps.exe"
    output = request.getfixturevalue("wine")(program) if system == "windows" else run(program, cwd=folder)
    steps, wrong = map(int, output.split()[-2:])
    assert steps > 50 and wrong == 0


def test_windows_passes_on_the_pointers_from_its_stack(library, wine):
    folder = library("x64", P127, *LOOPED)
    prelude = (folder / "fp_kernels.S").read_text().split("/* ---- fp_")[0]
    registers = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"]
    stores = "".join(f"mov qword ptr [{name}], {i + 1}\n" for i, name in enumerate(registers))
    for kind in ("scalar", "vector"):
        prelude += ".intel_syntax noprefix\n.text\n"
        prelude += f".zw_kernel {kind}, 6, {kind}\n.zw_body\n{stores}ret\n.zw_end {kind}\n"
    (folder / "six.S").write_text(prelude)
    (folder / "main.c").write_text(
        "#include <stdio.h>\ntypedef long long *P; void scalar(P, P, P, P, P, P), vector(P, P, P, P, P, P);\n"
        "int main(void) { long long a[12]; scalar(a, a + 1, a + 2, a + 3, a + 4, a + 5);\n"
        "  vector(a + 11, a + 10, a + 9, a + 8, a + 7, a + 6);\n"
        '  for (int i = 0; i < 12; i++) printf("%d", (int)a[i]); }\n'
    )
    need_processor("avx2")
    run(need(MINGW), "main.c", "six.S", cwd=folder)
    assert wine(folder / "a.exe").endswith("123456654321")


def test_gdb_has_a_backtrace_inside_a_kernel(library):
    need_processor("x64")
    folder = library("x64", P127, *LOOPED)
    make(folder, "fp_test", "CFLAGS=-g")
    commands = ["-ex=break fp2_mul", "-ex=run", "-ex=stepi 20", "-ex=backtrace"]
    output = run(need("gdb"), "-batch", "-nx", *commands, "fp_test", cwd=folder)
    if "ptrace" in output:
        pytest.skip("gdb may not trace here")
    assert re.search(r"^#[01] .*fp2_mul .*\n(#.* in fp\w+ .*\n)*#.* in main ", output, re.M)


@pytest.mark.parametrize("target", ["avx2", *some_of(["neon", "sve"], "probes")])
def test_a_long_frame_stops_at_the_guard_page(library, target):
    is_arm = target in ARM_TARGETS
    if not is_arm:
        need_processor(target)
    folder = library(target, "2^2203-1" if is_arm else "2^1279-1", *LOOPED)
    (folder / "layout.c").write_text(re.search(r"const char \w+;", (folder / "fp.h").read_text())[0])
    compiler = [need(ARM_GCC), "-mbranch-protection=standard"] if is_arm else [need("gcc")]
    run(*compiler, "-static", "-I.", DRIVERS / "overflow.c", "layout.c", "fp_kernels.S", cwd=folder)
    emulator = [need("qemu-aarch64"), "-cpu", "max"] if is_arm else []
    assert run(*emulator, "./a.out", cwd=folder) == "touched 0, found 1\n"


@pytest.mark.parametrize(
    ("target", "compiler", "flags", "features", "first"),
    [
        ("x64", "gcc", "-fcf-protection -Wl,-z,cet-report=error", "IBT, SHSTK", "endbr64"),
        ("aarch64", ARM_GCC, "-mbranch-protection=standard -Wl,-z,force-bti", "BTI, PAC", "bti"),
    ],
    ids=["cet", "bti"],
)
def test_control_flow_protection_stays_on(library, target, compiler, flags, features, first):
    folder = library(target, P127, *LOOPED)
    sources = ["fp.c", "fp_kernels.S"]
    assert run(need(compiler), *flags.split(), "-shared", "-fPIC", "-nostdlib", *sources, cwd=folder) == ""
    assert features in run("readelf", "-n", "a.out", cwd=folder)
    listing = run(compiler.replace("gcc", "objdump"), "-d", "--no-show-raw-insn", "a.out", cwd=folder)
    assert re.search(rf"<fp2_mul>:\n.*\t{first}", listing)


@pytest.mark.parametrize("compiler", [("gcc",), CLANG], ids=["gcc", "clang"])
def test_a_shared_library_exports_what_its_visibility_says(library, compiler):
    folder = library("x64", P127, *LOOPED)

    def exports(*flags):
        run(need(*compiler), "-shared", "-fPIC", *flags, "fp.c", "fp_kernels.S", cwd=folder)
        return set(re.findall(r" (\w) (fp\w+)", run("nm", "-D", "a.out", cwd=folder)))

    assert exports("-fvisibility=hidden") == set()
    public = exports()
    assert {("T", "fp_mul"), ("T", "fp2_sqr"), ("T", "fp_inv")} <= public
    assert ("T", "fp_to_plain") not in public
    alone = run(need(*compiler), "-shared", "-fPIC", "fp.c", cwd=folder, status=1)
    assert "undefined" in alone or "isn't defined" in alone


def test_a_kernel_that_is_missing_gives_no_result(library):
    """Its weak stand-in in fp.c must not return."""
    need_processor("x64")
    folder = library("x64", P127, *LOOPED, "--name", "fq")
    kernels = folder / "fq_kernels.S"
    kernels.write_text(
        kernels.read_text()
        .replace(".zw_kernel fq_sqr,", ".zw_kernel other,")
        .replace(".zw_end fq_sqr\n", ".zw_end other\n")
    )
    (folder / "ours.c").write_text(OURS + "int main(void) { return ours(); }\n")
    make(folder, "CFLAGS=-O0")
    run("cc", "ours.c", "libfq.a", cwd=folder)
    run("./a.out", cwd=folder, status=-signal.SIGILL)


@pytest.mark.parametrize("case", some_of(WINDOWS_CASES, "sanitizer"), ids=" ".join)
def test_memory_sanitizer_reports_nothing(library, case):
    need_processor(case[0])
    folder = library(*case)
    make(folder, "fp_test", f"CC={need(*CLANG)}", f"CFLAGS={STRICT} -fsanitize=memory")
    # Older runtimes crash under the wide address randomisation of newer kernels.
    assert "passed" in make(folder, "check", "RUN=setarch -R")


OURS = """#include "fq.h"
int ours(void) { fq_t x; uint8_t out[FQ_BYTES]; fq_set_small(&x, 6); fq_sqr(&x, &x); fq_add(&x, &x, &x);
  fq_to_bytes(out, &x); return out[0]; }
"""
FLINTS = """#include <stdio.h>
#include <flint/fmpz.h>
#include <flint/fq.h>
int ours(void);
int main(void) { fq_ctx_t c; fq_t x; fmpz_t p; fmpz_init_set_ui(p, 101); fq_ctx_init(c, p, 1, "t");
  fq_init(x, c); fq_set_ui(x, 7, c); fq_sqr(x, x, c); fq_add(x, x, x, c); fq_print_pretty(x, c);
  printf(" %d", ours()); }
"""


@pytest.mark.parametrize("target", some_of(["x64", "portable"], "flint"))
def test_the_name_fq_links_beside_flint(library, target):
    need_processor("x64")
    folder = library(target, P127, *LOOPED, "--name", "fq")
    (folder / "ours.c").write_text(OURS)
    (folder / "flints.c").write_text(FLINTS)
    make(folder, "CFLAGS=-O0")
    run("cc", "ours.c", "flints.c", "libfq.a", "-lflint", "-lgmp", cwd=folder)
    assert run("./a.out", cwd=folder) == "98 72"
    assert re.findall(r" [A-Z] (fq2?_(?!mul_small_limbs|wipe)\w+)", run("nm", "libfq.a", cwd=folder)) == []
    make(folder, "-B", "CFLAGS=-DZEROWORD_PLAIN_SYMBOLS")
    assert " T fq_mul\n" in run("nm", "libfq.a", cwd=folder)


PARENT = """cmake_minimum_required(VERSION 3.16)
project(parent C)
enable_testing()
add_subdirectory(library)
add_executable(user ours.c)
target_link_libraries(user fq)
"""


@pytest.mark.parametrize("target", some_of(["x64", "portable"], "cmake"))
def test_cmake_builds_it_as_a_subdirectory(library, target):
    need_processor("x64")
    folder = library(target, P127, *LOOPED, "--name", "fq").parent
    (folder / "CMakeLists.txt").write_text(PARENT)
    (folder / "ours.c").write_text(OURS + "int main(void) { return ours(); }\n")
    run(need("cmake"), "-B", "build", "-DFQ_SELF_TEST=ON", cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    run("build/user", cwd=folder, status=72)
    assert "0 tests failed out of 1" in run("ctest", cwd=folder / "build")


def test_a_projects_own_cmake_file_is_kept(zeroword, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PARENT)
    for force in ([], ["--force"]):
        result = zeroword.run("gen", P127, "--target", "neon", "--out", tmp_path, *force)
        assert "CMakeLists.txt" in result.stderr and "CMakeLists.txt" not in result.stdout
        assert (tmp_path / "CMakeLists.txt").read_text() == PARENT
