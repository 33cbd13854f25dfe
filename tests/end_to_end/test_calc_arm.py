"""`calc` on the Arm targets, under qemu-user where this processor lacks them."""

import os
import platform
import random
import shutil
import signal
from pathlib import Path

import pytest
from harness import PATIENCE, SEED, fresh_zeroword
from test_calc import GOLDILOCKS, P127, P434, Calc, Field, answer_of, check_every_operation, line_of

ARMV7 = ("qemu-arm", "arm-linux-gnueabihf-gcc")
AARCH64 = ("qemu-aarch64", "aarch64-linux-gnu-gcc")
TOOLS = {"armv7": ARMV7, "armv7-neon": ARMV7, "aarch64": AARCH64, "neon": AARCH64, "sve": AARCH64}
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="this processor may need no emulator")


def need_tools(target):
    if missing := [tool for tool in TOOLS[target] if not shutil.which(tool)]:
        pytest.skip(f"needs {' and '.join(missing)}")


@pytest.fixture(scope="module")
def calc():
    """The tests share one kernel cache."""
    with fresh_zeroword() as zeroword:
        yield Calc(zeroword)


@pytest.fixture(scope="module")
def remote(calc):
    return ["--server", calc.zeroword.serve()[1]]


def guests_of(process):
    tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


@pytest.mark.parametrize("target", TOOLS)
def test_every_operation(calc, remote, target):
    """A server keeps the field's guest between calls. The seed decides which prime a target gets."""
    need_tools(target)
    p = [P434, GOLDILOCKS][(SEED + list(TOOLS).index(target)) % 2]
    for degree in (1, 2):
        check_every_operation(calc, p, degree, "--target", target, *remote, count=11)


@on_x86
@pytest.mark.parametrize("bits", [128, 512])
def test_the_length_of_sve_vectors(calc, monkeypatch, bits):
    need_tools("sve")
    random.seed(SEED)
    f = Field(P127, 2)
    rows = [(f.element(), f.element()) for _ in range(21)]
    monkeypatch.setitem(calc.zeroword.environment, "ZEROWORD_SVE_BITS", str(bits))
    out, errors = calc("\n".join(line_of(a + b) for a, b in rows), "fp2-mul", P127, "--target", "sve")
    assert out.splitlines() == [line_of(f.mul(a, b)) for a, b in rows]
    assert f"Target sve is emulated by qemu-aarch64 with {bits}-bit vectors" in errors


@on_x86
@pytest.mark.parametrize("bits", ["384", "64", "wide"])
def test_a_length_that_sve_lacks(calc, monkeypatch, bits):
    need_tools("sve")
    monkeypatch.setitem(calc.zeroword.environment, "ZEROWORD_SVE_BITS", bits)
    assert "ZEROWORD_SVE_BITS" in calc("3 5", "mul", P127, "--target", "sve", status=2)[1]


@on_x86
def test_only_an_emulated_target_is_labelled(calc, remote):
    need_tools("armv7")
    for place in ([], remote):
        out, errors = calc("3 5", "mul", P127, "--target", "armv7", *place)
        assert out == "0xf\n" and "Target armv7 is emulated by qemu-arm:" in errors
    assert calc("3 5", "mul", P127, *remote) == ("0xf\n", "")


@on_x86
@pytest.mark.parametrize(
    ("target", "present", "package"),
    [
        ("armv7", [], "gcc-arm-linux-gnueabihf"),
        ("aarch64", [], "gcc-aarch64-linux-gnu"),
        ("armv7", ["arm-linux-gnueabihf-gcc"], "qemu-user"),
    ],
)
def test_a_missing_tool_names_its_package(calc, monkeypatch, tmp_path, target, present, package):
    need_tools(target)
    for tool in ["cc", *present]:
        (tmp_path / tool).symlink_to(shutil.which(tool))
    monkeypatch.setitem(calc.zeroword.environment, "PATH", str(tmp_path))
    assert package in calc("3 5", "mul", P127, "--target", target, status=2)[1]


def test_a_guest_that_dies_fails_one_call(calc):
    need_tools("armv7")
    server, address = calc.zeroword.serve()
    words = ("sqr", P127, "--target", "armv7", "--server", address)
    process = calc.start(*words, bufsize=0)
    process.stdin.write(b"3\n")
    assert answer_of(process) == "0x9\n"
    (guest,) = guests_of(server)
    os.kill(guest, signal.SIGKILL)
    process.stdin.write(b"4\n")
    assert process.wait(PATIENCE) == 1
    assert b"the guest for target armv7 died (Killed)" in process.stderr.read()
    assert calc("5", *words)[0] == "0x19\n"
