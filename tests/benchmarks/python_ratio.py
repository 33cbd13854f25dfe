"""A package from `gen --language python` against python-flint, which `pip install python-flint` brings.

    python_ratio.py [PRIME…]

Prints the medians of rounds in which the two take turns, in processor time, with the interpreter's loop.
"""

import random
import statistics
import sys
import time
import timeit
from pathlib import Path

import flint

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from harness import ROOT, fresh_zeroword  # noqa: E402
from pip_install import installed  # noqa: E402

sys.path.insert(0, str(ROOT / "host/codegen/formulas"))
import montgomery  # noqa: E402

ROUNDS, ROWS, FEW_ROWS = 11, 64, 8
# A label, our statement, and python-flint's where it differs.
STATEMENTS = [
    ("Fp2 product", "for a, b in pairs: a * b"),
    ("Fp2 square root", "for a in few_squares: a.sqrt()"),
    ("Fp2 root, by hand", "for a in squares: a.sqrt()", "for a in squares: root(a)"),
    ("Fp2 square", "for a in squares: a ** 2"),
    ("Fp2 sum", "for a, b in pairs: a + b"),
    ("Fp2 times 3", "for a in squares: 3 * a"),
    ("Fp2 inverse", "for a in squares: a.inverse()"),
    ("Fp2 is_square", "for a, b in pairs: a.is_square()"),
    ("Fp2 is_square, by hand", "for a, b in pairs: a.is_square()", "for a, b in pairs: a.norm().jacobi(p)"),
    ("Fp product", "for a, b in in_fp: a * b"),
    ("xdbl, from its file", "for row in rows: xdbl(*row)"),
    ("xdbl, compiled", "for row in rows: f.xdbl(*row)", "for row in rows: xdbl(*row)"),
    ("xdbl, batch", "f.batch(f.xdbl, rows)", "[xdbl(*row) for row in rows]"),
    ("Fp2 product, batch", "f.batch('mul', pairs)", "[a * b for a, b in pairs]"),
    ("Fp2 inverse, batch", "f.batch('inverse', squares)", "[a.inverse() for a in squares]"),
]


def variables(p, in_fp, in_fp2):
    generator = random.Random(1)
    numbers = [[[generator.randrange(p) for _ in range(2)] for _ in range(4)] for _ in range(ROWS)]
    rows = [tuple(map(in_fp2, row)) for row in numbers]
    return {
        "rows": rows,
        "pairs": [row[:2] for row in rows],
        "squares": [row[0] * row[0] for row in rows],
        "few_squares": [row[0] * row[0] for row in rows[:FEW_ROWS]],
        "in_fp": [tuple(map(in_fp, row[0])) for row in numbers],
        "xdbl": montgomery.xdbl,
    }


def root_by_hand(field):
    """Two powers in Fp, for p ≡ 3 (mod 4) and i² = −1, as those who need speed write it.

    FLINT's own root is Tonelli and Shanks's, whose time grows with the square of the x in p + 1 = 2^x·m.
    """
    p = field.prime()
    half, quarter, below_quarter = (p + 1) // 2, (p + 1) // 4, (p - 3) // 4

    def root(a):
        re, im = a.to_list()
        t = (re + pow(a.norm(), quarter, p)) * half % p or re
        inverse = pow(t, below_quarter, p)
        x, y = t * inverse % p, im * half * inverse % p
        return field([x, y] if x * x % p == t else [y, -x])

    return root


def sampler(statement, scope):
    """A function that gives the nanoseconds for one row, from a run of 10 ms or more."""
    timer = timeit.Timer(statement, timer=time.thread_time, globals=scope)
    count = 1 + int(0.01 / timer.timeit(1))
    rows = FEW_ROWS if "few_" in statement else ROWS
    return lambda: timer.timeit(count) / count / rows * 1e9


def compare(f):
    p = f.MODULUS
    field = flint.fq_default_ctx(p, modulus=flint.fmpz_mod_poly_ctx(p)([-f.NONRESIDUE, 0, 1]))
    ours = variables(p, f.Fp, lambda pair: f.Fp2(*pair)) | {"f": f}
    theirs = variables(p, flint.fmpz_mod_ctx(p), field) | {"p": field.prime(), "root": root_by_hand(field)}
    has_root_by_hand = f.NONRESIDUE == -1
    assert not has_root_by_hand or all(theirs["root"](a) ** 2 == a for a in theirs["squares"])
    for row, their_row in zip(ours["rows"], theirs["rows"], strict=True):
        assert [field([int(z.re), int(z.im)]) for z in f.xdbl(*row)] == list(montgomery.xdbl(*their_row))
    print(f"{'':24}{f.TARGET + ', ns':>12}{'python-flint, ns':>18}{'ratio':>8}")
    for label, *statements in STATEMENTS:
        if "root(" in statements[-1] and not has_root_by_hand:
            continue
        samplers = sampler(statements[0], ours), sampler(statements[-1], theirs)
        rounds = [[sample() for sample in samplers] for _ in range(ROUNDS)]
        our_time, their_time = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"{label:24}{our_time:12.0f}{their_time:18.0f}{statistics.median(b / a for a, b in rounds):8.1f}"
        )


def main(primes):
    with fresh_zeroword() as zeroword:
        for index, prime in enumerate(primes):
            print(f"\n{prime}, with python-flint {flint.__version__} on Python {sys.version.split()[0]}")
            folder = zeroword.home.parent / str(index)
            compare(installed(zeroword, folder, f"field_{index}", prime, "--formula", "montgomery"))


if __name__ == "__main__":
    main(sys.argv[1:] or ["3*2^324-1", "5*2^248-1"])
