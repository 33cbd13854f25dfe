"""How the build and the program meet a CUDA Toolkit."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, ROOT

PTX, MACHINE_CODE = 1, 2
NVCC = shutil.which("nvcc")
needs_toolkit = pytest.mark.skipif(not NVCC, reason="the CUDA Toolkit is absent")


def output_of(*command):
    return subprocess.check_output(command, text=True)


def fat_binaries(program):
    """The kind and the capability of every image, for each source file that nvcc compiled."""
    for header in re.finditer(re.escape(struct.pack("<IHH", 0xBA55ED50, 1, 16)), program):
        images, at = [], header.end() + 8
        end = at + struct.unpack_from("<Q", program, header.end())[0]
        while at < end:
            kind, header_bytes, image_bytes, capability = struct.unpack_from("<H2xIQ12xI", program, at)
            images.append((kind, capability))
            at += header_bytes + image_bytes
        yield images


@pytest.mark.parametrize(("choice", "status"), [("AUTO", 0), ("ON", 1)])
def test_an_nvcc_that_rejects_the_host_compiler(tmp_path, choice, status):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text('#!/bin/sh\n[ "$1" = --version ] && echo release 12.0 || { echo unsupported; exit 1; }\n')
    nvcc.chmod(0o755)
    (tmp_path / "CMakeLists.txt").write_text(
        f'cmake_minimum_required(VERSION 3.22)\nproject(probe NONE)\ninclude("{ROOT}/cmake/cuda.cmake")\n'
    )
    settings = [f"-DZEROWORD_CUDA={choice}", f"-DZEROWORD_NVCC={nvcc}"]
    run = subprocess.run(["cmake", *settings, "."], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == status
    assert "unsupported" in run.stderr
    assert ("CUDA engines: OFF" in run.stdout) == (choice == "AUTO")


@needs_toolkit
def test_every_gpu_that_nvcc_knows_has_machine_code():
    cache = BINARY.parents[1] / "CMakeCache.txt"
    if not cache.exists() or "CMAKE_CUDA_ARCHITECTURES:STRING=OFF" not in cache.read_text():
        pytest.skip("this build has no CUDA engines, or its GPUs were chosen")
    known = [int(number) for number in re.findall(r"sm_(\d+)", output_of(NVCC, "--list-gpu-code"))]
    binaries = list(fat_binaries(BINARY.read_bytes()))
    assert binaries
    for images in binaries:
        built = [code for kind, code in images if kind == MACHINE_CODE]
        for gpu in known:
            assert gpu < 75 or any(code // 10 == gpu // 10 and code <= gpu for code in built), gpu
        assert (PTX, 75) in images


@needs_toolkit
def test_nvrtc_compiles_from_a_toolkit_that_the_loader_does_not_know(tmp_path):
    toolkit, program = Path(NVCC).resolve().parents[1], BINARY.parents[1] / "tests/bin/cuda_arithmetic"
    if not (toolkit / "lib64/libnvrtc.so").exists() or not program.exists():
        pytest.skip("the toolkit has no lib64 with NVRTC, or the benchmarks were not built")
    loader = re.search(r"/\S*/ld-linux\S*", output_of("ldd", program))[0]
    command = [loader, "--inhibit-cache", program, "7", "mul", tmp_path / "cubin"]
    subprocess.check_call(command, env=os.environ | {"CUDA_HOME": str(toolkit), "LD_LIBRARY_PATH": ""})
    assert (tmp_path / "cubin").read_bytes().startswith(b"\x7fELF")
