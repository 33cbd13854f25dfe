"""What the tests of constant time share: their primes, and the running of compilers."""

import os
import shutil
import subprocess

import pytest

IS_WHOLE = os.environ.get("ZEROWORD_SWEEP") == "all"
CLANG = ["clang-19", "clang-18", "clang"]
# Between them: 0, 1 and many spare bits; one limb and several; 3 mod 4, 5 mod 8 and 1 mod 2^32, whose square
# roots differ; and both kinds of non-residue.
PRIMES = ["2^131*3^78-1", "2^64-2^32+1", "2^130-5", "2^128-275", "5*2^248-1"]


def run(*command, cwd=None):
    result = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def require(*choices):
    return next(filter(shutil.which, choices), None) or pytest.skip(f"{choices[-1]} is not installed")
