"""Builds a generated library, and runs a driver on it under Valgrind."""

import platform
import re
from pathlib import Path

import pytest
from arm_instructions import arm_divisions_in
from building import COMPILERS, HERE, IS_X86, require, run
from disassembly import divisions_in

NEEDED_FLAG = {"x64": "adx", "avx2": "avx2"}


def has_avx512(target):
    return target.startswith("avx512")


def require_valgrind(target):
    if target in NEEDED_FLAG and NEEDED_FLAG[target] not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor lacks {target}")
    require("valgrind")


def build(folder, compiler, *settings):
    """Runs the library's Makefile, and requires that nothing in it divides."""
    run("make", f"CC={require(*COMPILERS[compiler])}", *settings, cwd=folder)
    if IS_X86:
        assert divisions_in(folder / "libfp.a") == []
    elif platform.machine() == "aarch64":
        assert arm_divisions_in("objdump", folder / "libfp.a") == []


def bytes_written_by(kernel):
    if kernel.endswith("_step"):
        # Four numbers of at least five words, for each ladder.
        return 4 * 5 * 8 * (8 if "lanes" in kernel else 1)
    return "2 * 8 * FP_LIMBS * FP_LANES" if kernel.startswith("fp2_") else "8 * FP_LIMBS * FP_LANES"


def stand_ins_for_kernels(folder):
    """Valgrind has no AVX-512. With kernels that only return secrets, it still runs all the C around them."""
    text = "#include <valgrind/memcheck.h>\n"
    text += "".join(re.findall(r"#define FP_L(?:IMBS|ANES) \d+", (folder / "fp.h").read_text())).replace(
        "#", "\n#"
    )
    for name in re.findall(r" T (\w+)", run("nm", "fp_kernels.o", cwd=folder).stdout):
        text += f"\nvoid {name}(void *r) {{ VALGRIND_MAKE_MEM_UNDEFINED(r, {bytes_written_by(name)}); }}\n"
    (folder / "stand_ins.c").write_text(text)
    return "stand_ins.c"


def reports_of(folder, target, driver, *inputs):
    """The numbers that the driver prints, and Valgrind's reports."""
    kernels = stand_ins_for_kernels(folder) if has_avx512(target) else "fp_kernels.o"
    run("cc", "-I.", HERE / driver, *inputs, kernels, "-o", "secrets", cwd=folder)
    result = run("valgrind", "--quiet", "--error-limit=no", "--read-inline-info=no", "./secrets", cwd=folder)
    return [*map(int, result.stdout.split())], result.stderr
