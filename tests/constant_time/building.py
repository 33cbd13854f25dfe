"""What the tests of constant time share: their primes, and the running of compilers."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
IS_X86 = platform.machine() == "x86_64"
CLANG = ["clang-19", "clang-18", "clang"]
COMPILERS = {"gcc": ["gcc"], "clang": CLANG}
# Between them: 0, 1 and many spare bits; one limb and several; 3 mod 4, 5 mod 8 and 1 mod 2^32, whose square
# roots differ; and both kinds of non-residue.
PRIMES = ["2^131*3^78-1", "2^64-2^32+1", "2^130-5", "2^128-275", "5*2^248-1"]
# For limbs across lanes: a number that needs several vectors, and one that does not.
ACROSS_PRIMES = ["csidh-512", "2^255-19"]
# Recipes for primes of one shape: folds with and without a spare bit, and Karatsuba in the reduction.
NARROW_RECIPES = [
    ("2^255-19", "pseudo-mersenne"),
    ("2^256-2^32-977", "pseudo-mersenne-karatsuba"),
    ("2^131*3^78-1", "reduce=halves,mul=karatsuba-halves"),
]


def run(*command, cwd=None):
    result = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def require(*choices):
    return next(filter(shutil.which, choices), None) or pytest.skip(f"{choices[-1]} is not installed")
