"""The target `cuda` through the command line: without a GPU, and on an emulated one."""

import ctypes
import json
import random
import re
import shutil
import subprocess
import sys

import pytest
from harness import BINARY, ROOT, SEED

P = 2**89 - 1
EMULATOR = BINARY.parents[1] / "tests/bin/libemulated_cuda.so"
NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
NO_DRIVER = {"ZEROWORD_CUDA_DRIVER": "/nonexistent/libcuda.so"}


@pytest.fixture
def emulated(zeroword):
    if not EMULATOR.exists():
        pytest.skip("the emulated GPU was not built")
    if not NVCC:
        pytest.skip("the emulated GPU needs the NVRTC of a CUDA Toolkit")
    zeroword.environment |= {"ZEROWORD_CUDA_DRIVER": str(EMULATOR)}
    return zeroword


def operands(tmp_path, count):
    rng = random.Random(SEED)
    rows = [(rng.randrange(P), rng.randrange(P)) for _ in range(count)]
    (tmp_path / "in.txt").write_text("".join(f"{a} {b}\n" for a, b in rows))
    return rows, ["--target", "cuda", "--in", tmp_path / "in.txt"]


@pytest.mark.parametrize("command", ["calc", "bench"])
def test_without_a_gpu_the_cause_is_named(zeroword, tmp_path, command):
    words = (
        ["mul", P, *operands(tmp_path, 1)[1]] if command == "calc" else [P, "--target", "cuda", "--no-store"]
    )
    process = zeroword.start(command, *words, env=NO_DRIVER)
    assert "/nonexistent/libcuda.so" in process.communicate()[1]
    assert process.returncode != 0


def test_calc_on_an_emulated_gpu(emulated, tmp_path):
    rows, words = operands(tmp_path, 1000)
    results = emulated.run("calc", "pow", P, *words).stdout.split()
    assert [int(result, 0) for result in results] == [pow(a, b, P) for a, b in rows]


def test_a_cuda_error_in_mid_stream_on_an_emulated_gpu(emulated, tmp_path):
    rows, words = operands(tmp_path, 20000)
    run = emulated.run("calc", "mul", P, *words, env={"ZEROWORD_EMULATED_FAULT": "crash 100"}, status=1)
    assert "illegal memory access" in run.stderr
    results = [int(result, 0) for result in run.stdout.split()]
    assert results == [a * b % P for a, b in rows[: len(results)]]


def test_bench_on_an_emulated_gpu(emulated):
    [row] = emulated.json("bench", 2**31 - 1, "--target", "cuda", "--op", "mul", "--no-store")
    assert (row["target"], row["algorithm"], row["radix"]) == ("cuda", "coarse", 32)
    assert row["ns"] > 0 and row["baseline_ns"] > 0
    assert row["note"].startswith("Measured on emulated GPU (sm_91, ")


def test_bench_on_two_servers_of_which_one_has_an_emulated_gpu(emulated):
    with_gpu = emulated.serve()[1]
    emulated.environment |= NO_DRIVER
    without = emulated.serve()[1]
    words = ["bench", 2**31 - 1, "--op", "mul", "--radix", 32, "--no-store", "--target", "cuda"]
    run = emulated.run(*words, "--server", with_gpu, "--server", without, "--format", "json")
    assert [(row["server"], row["target"]) for row in json.loads(run.stdout)] == [(with_gpu, "cuda")]
    assert f"server {without}: target cuda is left out" in run.stderr


def test_gen_passes_its_own_test_when_emulated(zeroword, tmp_path):
    if not NVCC:
        pytest.skip("needs nvcc")
    zeroword.run("gen", "3*2^66+1", "--target", "cuda", "--name", "fq", "--out", tmp_path, env=NO_DRIVER)
    subprocess.check_call([NVCC, "-std=c++17", "-ptx", "fq_test.cu"], cwd=tmp_path)
    [kernel] = re.findall(r"\.entry (\w+)", (tmp_path / "fq_test.ptx").read_text())
    translator = [sys.executable, "-B", ROOT / "tests/cuda/ptx/translate.py"]
    subprocess.check_call([*translator, "fq_test.ptx", kernel, "emulated.so"], cwd=tmp_path)
    cases = int(re.search(r"kCases = (\d+)", (tmp_path / "fq_test.cu").read_text())[1])

    launch = ctypes.CDLL(tmp_path / "emulated.so").launch
    launch.restype = ctypes.c_char_p
    failures, instructions = ctypes.c_int(0), ctypes.c_uint64(0)
    arguments = ctypes.pointer(ctypes.pointer(ctypes.pointer(failures)))
    memory = (ctypes.c_uint64 * 2)(ctypes.addressof(failures), ctypes.sizeof(failures))
    assert launch(1, 1, cases, arguments, memory, 1, ctypes.byref(instructions)) is None
    assert failures.value == 0 and instructions.value > 0


def test_gen_needs_no_gpu_and_keeps_a_file_that_is_not_its_own(zeroword, tmp_path):
    words = ["gen", "3*2^66+1", "--target", "cuda", "--name", "fq", "--out", tmp_path]
    record = zeroword.json(*words, env=NO_DRIVER)
    assert record["files"] == ["fq.cuh", "fq_test.cu", "Makefile"] and not record["checked"]
    (tmp_path / "fq.cuh").write_text("mine")
    assert "--force" in zeroword.run(*words, env=NO_DRIVER, status=2).stderr
