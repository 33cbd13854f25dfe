"""`gen`, and its libraries as a user builds them."""

import os
import platform
import re
import shlex
import shutil
import subprocess

import pytest

STRICT = "-O2 -std=c99 -Wall -Wextra -pedantic -Wshadow -Wconversion -Werror"
P434 = 2**216 * 3**137 - 1
P224 = 2**224 - 2**96 + 1
P127 = 2**127 - 1
P107 = 2**107 - 1

x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="the assembler is for x86-64")


def need(*programs):
    found = next(filter(shutil.which, programs), None)
    return found or pytest.skip(f"{programs[0]} is not installed")


def make(folder, *words):
    environment = {k: v for k, v in os.environ.items() if k not in ("LDFLAGS", "MAKEFLAGS")}
    command = [need("make"), "-s", "-C", folder, *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("target", "prime"),
    [
        ("portable", P127),
        pytest.param("x64", P224, marks=x86_only),
        pytest.param("avx2", "p434", marks=x86_only),
        pytest.param("avx512ifma", P224, marks=x86_only),
    ],
    ids=["portable", "x64", "avx2", "avx512ifma"],
)
def test_library_builds_without_a_warning_and_passes_its_test(zeroword, tmp_path, target, prime):
    result = zeroword.json("gen", prime, "--target", target, "--out", tmp_path)
    assert sorted(result["files"]) == sorted(contents(tmp_path))
    for compiler in (need("gcc"), need("clang", "clang-19", "clang-14")):
        built = make(tmp_path, "-B", "fp_test", f"CC={compiler}", f"CFLAGS={STRICT}")
        assert (built.returncode, built.stderr) == (0, "")
        check = make(tmp_path, "check")
        assert ("passed" if result["checked"] else "skipped") in check.stdout
        assert (check.returncode == 0) == result["checked"]
    if not result["checked"]:
        pytest.skip(f"built, but this processor cannot run {target}")


def test_library_needs_no_128_bit_integers_and_has_no_undefined_behaviour(zeroword, tmp_path):
    zeroword.run("gen", "2^107-1", "--target", "portable", "--radix", 29, "--out", tmp_path)
    for flags in ("-U__SIZEOF_INT128__", ""):
        check = make(
            tmp_path, "-B", "check", f"CFLAGS=-fsanitize=undefined -fno-sanitize-recover=all {flags}"
        )
        assert check.returncode == 0, check.stdout + check.stderr


def test_self_test_notices_a_wrong_constant(zeroword, tmp_path):
    zeroword.run("gen", P434, "--out", tmp_path)
    source = tmp_path / "fp.c"
    source.write_text(source.read_text().replace("(r, r, fp_inverse_factor)", "(r, r, fp_r2)"))
    check = make(tmp_path, "check", "CFLAGS=-O0")
    assert check.returncode != 0
    assert "FAILED: fp_inv" in check.stdout


@x86_only
def test_check_says_so_on_a_processor_without_the_target(zeroword, tmp_path):
    zeroword.run("gen", P127, "--target", "x64", "--out", tmp_path)
    check = make(tmp_path, "check", "CFLAGS=-O0", f"RUN={need('qemu-x86_64')} -cpu Haswell")
    assert "skipped: target x64 needs bmi2 and adx" in check.stdout
    assert check.returncode != 0


@pytest.mark.parametrize("target", ["auto", "avx512"])
def test_the_header_holds_the_command_that_gives_the_same_bytes(zeroword, tmp_path, target):
    zeroword.run("gen", "p434", "--target", target, "--name", "fq", "--out", tmp_path / "first")
    command = re.search(r"zeroword (gen .*)", (tmp_path / "first/fq.h").read_text()).group(1)
    assert not zeroword.json(*shlex.split(command), cwd=tmp_path)["measured"]
    assert contents(tmp_path / "fq") == contents(tmp_path / "first")


TWO_FIELDS = """
#include <cstdio>
#include "left/left.h"
#include "right/right.h"
int main() {
  left_t a;
  right2_t b;
  uint8_t x[LEFT_BYTES], y[RIGHT2_BYTES];
  left_set_small(&a, 3), left_inv(&a, &a), left_to_bytes(x, &a);
  right2_set_small(&b, 5), right2_inv(&b, &b), right2_to_bytes(y, &b);
  for (uint8_t byte : x) printf("%02x", byte);
  printf(" ");
  for (uint8_t byte : y) printf("%02x", byte);
}
"""


def test_two_fields_link_into_one_cxx_program(zeroword, tmp_path):
    for name, prime in (("left", P434), ("right", P224)):
        zeroword.run("gen", prime, "--name", name, cwd=tmp_path)
        assert make(tmp_path / name, "CFLAGS=-O0").returncode == 0
        for file in (f"{name}.h", f"{name}.c"):
            assert not re.search(r"\bfp2?_", (tmp_path / name / file).read_text(), re.IGNORECASE)
    (tmp_path / "main.cpp").write_text(TWO_FIELDS)
    flags = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.check_call(
        [need("g++"), *flags, "main.cpp", "left/libleft.a", "right/libright.a"], cwd=tmp_path
    )
    printed = subprocess.check_output(tmp_path / "a.out", text=True).split()
    values = [int.from_bytes(bytes.fromhex(text), "little") for text in printed]
    assert values == [pow(3, -1, P434), pow(5, -1, P224)]


def test_only_its_own_files_are_replaced(zeroword, tmp_path):
    (tmp_path / "Makefile").write_text("mine")
    assert "--force" in zeroword.run("gen", 65521, "--out", tmp_path, status=2).stderr
    assert contents(tmp_path) == {"Makefile": b"mine"}
    (tmp_path / "notes.txt").write_text("mine")
    zeroword.run("gen", 65521, "--target", "avx512", "--out", tmp_path, "--force")
    files = zeroword.json("gen", 65521, "--target", "portable", "--out", tmp_path)["files"]
    assert sorted(contents(tmp_path)) == sorted([*files, "notes.txt"])
    assert "Makefile" in zeroword.run("gen", 65521, "--name", "fq", "--out", tmp_path, status=2).stderr


def quick_gen(zeroword, folder, prime, target, *words, **options):
    """One recipe spares gen its measurements, and these tests of files need no proof."""
    pinned = [] if target == "cuda" else ["--algorithm", "looped", "--no-proof"]
    return zeroword.run("gen", prime, "--target", target, *pinned, "--out", folder, *words, **options)


def append(file, text="\n"):
    file.write_text(file.read_text() + text)


@pytest.mark.parametrize("target", ["portable", "armv7", "cuda"])
def test_edits_and_another_prime_need_force(zeroword, tmp_path, target):
    quick_gen(zeroword, tmp_path, P127, target)
    first = contents(tmp_path)
    assert "another prime" in quick_gen(zeroword, tmp_path, P107, target, status=2).stderr
    for name, text in first.items():
        append(tmp_path / name)
        for successor in (target, "neon"):
            told = quick_gen(zeroword, tmp_path, P127, successor, status=2).stderr
            assert f"{name} has been edited" in told and "--force" in told
        assert contents(tmp_path) == first | {name: text + b"\n"}
        (tmp_path / name).write_bytes(text)
    quick_gen(zeroword, tmp_path, P127, target)
    append(tmp_path / "Makefile")
    quick_gen(zeroword, tmp_path, P127, target, "--force")
    assert contents(tmp_path) == first


def test_a_script_with_the_name_of_a_product_is_kept(zeroword, tmp_path):
    quick_gen(zeroword, tmp_path, "2^127-1", "portable")
    (tmp_path / "fp_bench").write_text("#!/bin/sh\n")
    assert "--force" in quick_gen(zeroword, tmp_path, "2^127-1", "portable", status=2).stderr
    assert (tmp_path / "fp_bench").exists()


def test_nothing_stale_links(zeroword, tmp_path):
    folder, fresh = tmp_path / "fp", tmp_path / "fresh"
    (tmp_path / "main.c").write_text('#include "fp/fp.h"\nint main(void) { fp_t x; fp_set_one(&x); }\n')

    def link(library):
        command = [need("cc"), "-O2", "main.c", library]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    quick_gen(zeroword, folder, P127, "portable")
    assert make(folder, "CFLAGS=-O0", "fp_test", "fp_bench").returncode == 0
    shutil.copy(folder / "libfp.a", tmp_path / "installed.a")
    assert link("installed.a").returncode == 0
    quick_gen(zeroword, folder, P107, "portable", "--force")
    sources = {"fp.h", "fp.c", "fp_kernels.c", "fp_test.c", "fp_bench.c"}
    assert {*contents(folder)} == {"Makefile", "CMakeLists.txt", *sources}
    assert "fp_prime_and_layout" in link("installed.a").stderr
    assert make(folder, "CFLAGS=-O0").returncode == 0 and link("fp/libfp.a").returncode == 0

    quick_gen(zeroword, folder, P107, "cuda")
    assert {*contents(folder)} == {"Makefile", "fp.cuh", "fp_test.cu"}
    fresh.mkdir()
    (fresh / "libfp.a").write_text("mine")
    assert "libfp.a exists" in quick_gen(zeroword, fresh, P107, "portable", status=2).stderr


def test_a_library_without_checksums_is_kept_beside_the_new_one(zeroword, tmp_path):
    """As release 0.1.0 wrote it, so nothing tells whether it was edited."""
    quick_gen(zeroword, tmp_path, P127, "armv7")
    new = contents(tmp_path)
    old = {name: re.sub(rb" Checksum: \w+", b"", text) + b"\n" for name, text in new.items()}
    for name, text in old.items():
        (tmp_path / name).write_bytes(text)
    assert "another prime" in quick_gen(zeroword, tmp_path, P107, "armv7", status=2).stderr
    assert contents(tmp_path) == old
    quick_gen(zeroword, tmp_path, P127, "armv7")
    kept = {f"{name}.orig": text for name, text in old.items()}
    assert contents(tmp_path) == new | kept
    (tmp_path / "fp.c").write_bytes(old["fp.c"] + b"/* mine */\n")
    assert "fp.c.orig" in quick_gen(zeroword, tmp_path, P127, "armv7", status=2).stderr
    assert contents(tmp_path) == new | kept | {"fp.c": old["fp.c"] + b"/* mine */\n"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["2^67-1"], "not prime"),
        (["2^4253-1"], "4096 bits"),
        (["p434", "--name", "a;b"], "a name is"),
        (["p434", "--target", "z80"], "unknown target"),
        (["p434", "--radix", "0"], "--radix"),
        (["2^255-19", "--algorithm", "mul=friendly"], "does not fit"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(zeroword, tmp_path, words, cause):
    assert cause in zeroword.run("gen", *words, cwd=tmp_path, status=2).stderr
    assert contents(tmp_path) == {}
