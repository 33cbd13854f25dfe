"""No branch, address or division in an exported tower depends on an element.

By default the seed chooses one library, with its compiler. ZEROWORD_SWEEP=all takes them all.
"""

import itertools
import re

import pytest
from building import COMPILERS, HERE, run
from harness import some_of
from memcheck import build, reports_of, require_valgrind

# The prime, the target and the degree.
TOWERS = [("bls12-381", "x64", 12), ("2^64-2^32+1", "portable", 24), ("2^61-1", "avx2", 12)]
BUILDS = [
    (*tower, algorithm, compiler)
    for tower, algorithm, compiler in itertools.product(
        TOWERS, ["mixed", "merged", "lazy", "plain"], COMPILERS
    )
]


@pytest.mark.parametrize(
    ("prime", "target", "degree", "algorithm", "compiler"),
    some_of(BUILDS, "tower"),
)
def test_no_tower_uses_a_secret(generate, prime, target, degree, algorithm, compiler):
    require_valgrind(target)
    # One recipe for the field spares gen its measurements.
    folder = generate(prime, target, "--tower", str(degree), "--algorithm", f"looped,tower={algorithm}")
    build(folder, compiler, "CFLAGS=-O2 -std=c99 -Wall -Wextra -pedantic -Werror", "check")
    assert "passed" in run("./fp_test", cwd=folder).stdout

    (leaks, planted), reports = reports_of(folder, target, "tower_secrets.c", "fp.o")
    assert leaks == 0, reports
    assert planted > 0, "Valgrind misses the branch that was planted"

    declared = re.findall(r"^\w+ fp(?:4|6|8|12|24)_(\w+)\(", (folder / "fp.h").read_text(), re.M)
    assert set(declared) == set(re.findall(r"f##_(\w+)\(", (HERE / "tower_secrets.c").read_text()))
