"""No branch, address or division in a library for Arm depends on a secret. Valgrind cannot follow these under
qemu, so a scan reads the kernels, and the traces of the whole library are compared.

tests/host/codegen/README.md says what each check sees. ZEROWORD_SWEEP=all gives every build every prime.
"""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass

import pytest
from arm_instructions import arm_divisions_in
from arm_scan import Scan
from building import ACROSS_PRIMES, CLANG, HERE, NARROW_RECIPES, PRIMES, require, run
from harness import SEED, fresh_zeroword, some_of

ARMV7, AARCH64 = "arm-linux-gnueabihf", "aarch64-linux-gnu"


@dataclass
class Build:
    target: str
    triplet: str
    flags: str = ""
    gen_flags: tuple[str, ...] = ()

    def tool(self, name):
        return require(f"{self.triplet}-{name}")

    def compiler(self, name="gcc"):
        gcc = self.tool("gcc")  # Clang too needs its libraries
        return gcc if name == "gcc" else f"{require(*CLANG)} --target={self.triplet}"

    def processor(self):
        return "max,sve-default-vector-length=64" if self.target == "sve-x1" else "max"

    def emulator(self):
        return require("qemu-arm" if self.triplet == ARMV7 else "qemu-aarch64")


ASSEMBLER_BUILDS = {
    "a32": Build("armv7", ARMV7, "-marm"),
    "thumb2": Build("armv7", ARMV7, "-mthumb"),
    "armv7-neon": Build("armv7-neon", ARMV7, "-marm -mfpu=neon"),
    "aarch64": Build("aarch64", AARCH64),
    "neon": Build("neon", AARCH64),
    "sve": Build("sve", AARCH64),
}
ACROSS_BUILDS = {
    f"sve-x1-{radix}": Build("sve-x1", AARCH64, "", ("--radix", radix)) for radix in ("56", "64")
}
BUILDS = (
    ASSEMBLER_BUILDS
    | ACROSS_BUILDS
    | {
        "portable-thumb2": Build("portable", ARMV7, "-mthumb", ("--radix", "32")),
        "portable-a64": Build("portable", AARCH64),
    }
)
SCANNED = [("p751", []), ("p-256", []), ("2^448-2^224-1", ["--algorithm", "looped"])]
COMPILATIONS = list(itertools.product(["gcc", "clang"], ["-O2", "-O3"]))


def traced_builds():
    """By default each build gets one compiler, level and prime, which the seed chooses."""
    for build in BUILDS:
        for compilation, prime in some_of(itertools.product(COMPILATIONS, PRIMES), build):
            yield (build, *compilation, prime)


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    with fresh_zeroword() as zeroword:

        def make(build, prime, goal, *flags, compiler="gcc", level="-O2"):
            settings = [
                f"CC={build.compiler(compiler)}",
                f"AR={build.tool('ar')}",
                f"CFLAGS={level} {build.flags}",
            ]
            folder = tmp_path_factory.mktemp("library")
            flags = (*build.gen_flags, *flags, "--no-proof")
            zeroword.run("gen", prime, "--target", build.target, "--out", folder, *flags)
            run("make", goal, *settings, cwd=folder)
            return folder

        yield make


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    qemu = require("qemu-arm")
    if "-plugin" not in run(qemu, "-h").stdout:
        pytest.skip("this qemu was built without plugins")
    # qemu 9 dropped the first version of the interface, though none of the functions that we use.
    version = 1 if int(re.search(r"version (\d+)", run(qemu, "--version").stdout)[1]) < 9 else 2
    path = tmp_path_factory.mktemp("plugin") / "trace.so"
    run(
        "cc", "-O2", "-shared", "-fPIC", f"-DINTERFACE_VERSION={version}", HERE / "trace_plugin.c", "-o", path
    )
    return path


@pytest.mark.parametrize(("name", "compiler", "level", "prime"), list(traced_builds()))
def test_every_secret_leaves_the_same_trace(make, plugin, name, compiler, level, prime):
    build = BUILDS[name]
    folder = make(build, prime, "libfp.a", "--ladder", compiler=compiler, level=level)
    assert arm_divisions_in(build.tool("objdump"), folder / "libfp.a") == []

    run(build.compiler(), "-static", "-I.", HERE / "traces.c", "libfp.a", "-o", "traces", cwd=folder)
    result = run(build.emulator(), "-cpu", build.processor(), "-plugin", plugin, "./traces", SEED, cwd=folder)
    paths, addresses = defaultdict(set), defaultdict(set)
    for call, trace in zip(result.stdout.splitlines(), result.stderr.splitlines(), strict=True):
        path, accesses = trace.split()
        paths[call].add(path)
        addresses[call].add(accesses)
    names = {call: re.search(r"(\w+)\(", call)[1] for call in paths}
    assert {"fp_inv", "fp_pow", "fp2_sqrt", "fp2_select", "fp_ladder", "fp_ladder_lanes"} <= {*names.values()}
    assert [names[call] for call in paths if len(paths[call]) > 1] == ["planted_branch"]
    assert [names[call] for call in paths if len(addresses[call]) > 1] == ["planted_branch", "planted_index"]


def scanned():
    narrow = [(prime, ["--algorithm", algorithm]) for prime, algorithm in NARROW_RECIPES]
    for name in ASSEMBLER_BUILDS:
        for prime, flags in SCANNED + some_of(narrow, "narrow", name):
            yield name, prime, flags
    for name in ACROSS_BUILDS:
        for prime in some_of(ACROSS_PRIMES, "across", name):
            yield name, prime, []


@pytest.mark.parametrize(("name", "prime", "flags"), list(scanned()), ids=str)
def test_no_secret_reaches_a_branch_or_address_in_assembler(make, name, prime, flags):
    build = BUILDS[name]
    kernels = make(build, prime, "fp_kernels.o", *flags) / "fp_kernels.o"
    scan = Scan(build.tool("objdump"), kernels)
    assert any(address % 4 for address in scan.instructions) == (name == "thumb2")
    exported = re.findall(r" T (\w+)", run(build.tool("nm"), kernels).stdout)
    assert {"fp_mul", "fp2_mul", "fp_add"} <= set(exported)
    for function in exported:
        assert scan.leaks_in(function) == [], function
