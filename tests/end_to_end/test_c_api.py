"""Programs in C on a generated library, against Python's integers and RFC 9380."""

import hashlib
import random
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, SEED, some_of
from test_calc import FLAGS, GOLDILOCKS, Field
from test_gen import STRICT, need

PROGRAMS = Path(__file__).parent / "programs"
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
BLS_SEED = -0xD201000000010000
BLS12_381 = (BLS_SEED - 1) ** 2 * (BLS_SEED**4 - BLS_SEED**2 + 1) // 3 + BLS_SEED
SANITIZED = "-fsanitize=address,undefined -fno-sanitize-recover=all"


class Program:
    """One of programs/, built on a new library."""

    def __init__(self, command, folder, source, p, *words, flags=""):
        if "avx2" in words and "avx2" not in FLAGS:
            pytest.skip("this processor lacks avx2")
        self.lanes = command.json("gen", p, "--no-proof", "--out", folder, *words)["lanes"]
        self.size = (p.bit_length() + 7) // 8
        self.file = folder / "program"
        sources = [PROGRAMS / source, folder / "fp.c", *folder.glob("fp_kernels.*")]
        command = [need("cc"), *STRICT.split(), "-O0", *flags.split(), f"-I{folder}", *sources]
        subprocess.run([*command, "-o", self.file], check=True)

    def __call__(self, lines):
        text = "".join(f"{name} {a.hex() or '-'} {b.hex() or '-'}\n" for name, a, b in lines)
        # The programs keep their last line to the end.
        options = {"env": {"ASAN_OPTIONS": "detect_leaks=0"}, "timeout": PATIENCE}
        return subprocess.check_output([self.file], input=text, text=True, **options).splitlines()

    def pack(self, elements, order="big"):
        return b"".join(number.to_bytes(self.size, order) for element in elements for number in element)


def batch_cases(program, f):
    """Around the counts at which a batch in place takes another inversion."""
    for count in (0, 1, 2, 16, 17, 32, 33, 70):
        elements = [f.zero if random.random() < 0.2 else f.element() for _ in range(count * program.lanes)]
        inverses = [inverse_of(f, a) for a in elements]
        for way in ("batch", "batch-in-place"):
            yield (f"{f.degree}-{way}", program.pack(elements), b""), program.pack(inverses)


def inverse_of(f, a):
    conjugate = (a[0], -a[-1])[: f.degree]
    return f.mul(conjugate, (pow(f.mul(a, conjugate)[0], f.p - 2, f.p), 0))


def power_cases(program, f):
    """With every width of a window, and with zero bytes on top."""
    sizes = [random.getrandbits(8 * length) for length in (1, 2, 3, 8, 9, 20, 21, 40)]
    for exponent in [0, 1, 2, 3, 2**200, 2**200 - 1, 2**200 + 1, f.order, *sizes]:
        length = (exponent.bit_length() + 7) // 8 + random.choice([0, 0, 3])
        bases = [f.element() for _ in range(program.lanes)]
        name = f"{f.degree}-{random.choice(['power', 'power-in-place'])}"
        line = (name, program.pack(bases), exponent.to_bytes(length, "little"))
        yield line, program.pack(f.pow(a, exponent) for a in bases)


def reduction_cases(program, p):
    for length in [*range(3 * program.size + 2), 1000]:
        strings = [random.choice([random.randbytes(length), b"\xff" * length]) for _ in range(program.lanes)]
        for order in ("little", "big"):
            residues = [(int.from_bytes(string, order) % p,) for string in strings]
            yield (order, b"".join(strings), b""), program.pack(residues)


@pytest.mark.parametrize(
    ("p", "target"),
    some_of([(3, "portable"), (251, "avx2"), (257, "portable")], "one byte or two")
    + some_of([(GOLDILOCKS, "auto"), (2**89 - 1, "avx2"), (2**64 + 13, "auto")], "several bytes"),
)
def test_functions_with_a_length_or_a_count(command, tmp_path, p, target):
    random.seed(SEED)
    program = Program(command, tmp_path, "conveniences.c", p, "--target", target, flags=SANITIZED)
    cases = list(reduction_cases(program, p))
    for f in (Field(p, 1), Field(p, 2)):
        cases += [*batch_cases(program, f), *power_cases(program, f)]
    for (line, expected), answer in zip(cases, program(line for line, _ in cases), strict=True):
        assert answer == expected.hex(), line


def expand_message_xmd(message, tag, length):
    """RFC 9380, section 5.3.1, with SHA-256."""
    tag += bytes([len(tag)])
    seed = hashlib.sha256(bytes(64) + message + length.to_bytes(2, "big") + b"\0" + tag).digest()
    blocks = [bytes(32)]
    while 32 * (len(blocks) - 1) < length:
        mixed = bytes(x ^ y for x, y in zip(seed, blocks[-1], strict=True))
        blocks.append(hashlib.sha256(mixed + bytes([len(blocks)]) + tag).digest())
    return b"".join(blocks[1:])[:length]


# The numbers of u[0] and u[1] for the message "abc" in the suites CURVE_XMD:SHA-256_SSWU_RO_ of RFC 9380, as
# poc/vectors of github.com/cfrg/draft-irtf-cfrg-hash-to-curve has them.
HASHED = {
    "P256": """
    afe47f2ea2b10465cc26ac403194dfb68b7f5ee865cda61e9f3e07a537220af1
    379a27833b0bfe6f7bdca08e1e83c760bf9a338ab335542704edcd69ce9e46e0""",
    "BLS12381G1": """
    0d921c33f2bad966478a03ca35d05719bdf92d347557ea166e5bba579eea9b83e9afa5c088573c2281410369fbd32951
    003574a00b109ada2f26a37a91f9d1e740dffd8d69ec0c35e1e9f4652c7dba61123e9dd2e76c655d956e2b3462611139""",
    "BLS12381G2": """
    15f7c0aa8f6b296ab5ff9c2c7581ade64f4ee6f1bf18f55179ff44a2cf355fa53dd2a2158c5ecb17d7c52f63e7195771
    01c8067bf4c0ba709aa8b9abc3d1cef589a4758e09ef53732d670fd8739a7274e111ba2fcaa71b3d33df2a3a0c8529dd
    187111d5e088b6b9acfdfad078c4dacf72dcd17ca17c82be35e79f8c372a693f60a033b461d81b025864a0ad051a06e4
    08b852331c96ed983e497ebc6dee9b75e373d923b729194af8e72a051ea586f3538a6ebb1e80881a082fa2b24df9f566""",
}


@pytest.mark.parametrize(
    ("p", "length", "curves"),
    [(P256, 48, ["P256"]), (BLS12_381, 64, ["BLS12381G1", "BLS12381G2"])],
    ids=["p-256", "bls12-381"],
)
def test_hash_to_field_gives_the_values_of_rfc_9380(command, tmp_path, p, length, curves):
    program = Program(command, tmp_path, "conveniences.c", p)
    for curve in curves:
        numbers = HASHED[curve].split()
        tag = f"QUUX-V01-CS02-with-{curve}_XMD:SHA-256_SSWU_RO_".encode()
        uniform = expand_message_xmd(b"abc", tag, length * len(numbers))
        assert program(("big", uniform[k * length :][:length], b"") for k in range(len(numbers))) == numbers


def answers_of_release_0_1_0(f, x, y, size):
    """For one lane: each an element, or a byte. The root itself, which comes last, is left out."""
    a, b = (each if max(each) < f.p else f.zero for each in (x, y))
    small, has_root = (4 * 10**9, 0), f.is_square(a)
    exponent = sum(number << (8 * size * k) for k, number in enumerate(y))
    return [
        *(a == x, b == y, f.zero, f.one, f.mul(f.one, small)),
        *(f.add(a, b), f.add(a, b, -1), f.mul(a, b), f.add(f.zero, a, -1), f.mul(a, (f.p // 2 + 1, 0))),
        *(f.mul(a, a), inverse_of(f, a), f.mul(a, small), f.sop(a, b, b, b), f.pow(a, exponent), a),
        *(has_root, 0 if a == f.zero else 1 if has_root else 255, a == f.zero, a == b),
        *(has_root, a if has_root else f.zero, b if has_root else a, b),
    ]


@pytest.mark.parametrize(
    ("p", "target"),
    some_of([(5 * 2**248 - 1, "auto"), (GOLDILOCKS, "portable"), (2**64 * 3**12 * 7 + 1, "avx2")], "0.1.0"),
)
def test_a_program_for_release_0_1_0_builds_and_gives_the_same_bytes(command, tmp_path, p, target):
    random.seed(SEED)
    program = Program(command, tmp_path, "release_0_1_0.c", p, "--target", target)

    def words_of(lanes):
        return [
            "".join(program.pack([x], "little").hex() if isinstance(x, tuple) else f"{x:02x}" for x in column)
            for column in zip(*lanes, strict=True)
        ]

    for f in (Field(p, 1), Field(p, 2)):
        edges = [(f.zero, f.zero), (f.one, f.one), ((p, 0)[: f.degree], f.one), (f.one, (0, p)[-f.degree :])]
        pairs = edges + [(f.element(), f.element()) for _ in range(12)]
        groups = [pairs[k : k + program.lanes] for k in range(0, len(pairs), program.lanes)]
        sides = [[program.pack(side, "little") for side in zip(*group, strict=True)] for group in groups]
        facts, *answers = program((f.degree, *each) for each in sides)
        for group, answer in zip(groups, answers, strict=True):
            *words, roots = answer.split()
            assert words == words_of(answers_of_release_0_1_0(f, x, y, program.size) for x, y in group)
            for re, *im in numbers_in(roots, program.size, f.degree):
                assert (re or sum(im)) % 2 == 0

    bits, i2, width = map(int, facts.split())
    assert (bits, i2) == (p.bit_length(), f.i2)
    if "where R = 1." in (tmp_path / "fp.h").read_text():
        width = 0
    limbs = [random.randrange(p) for _ in range(program.lanes)]
    answer = program([("limbs", program.pack([limbs], "little"), b"")])[1]
    assert answer.split() == words_of([(a,), *[(a * pow(2, -width, p) % p,)] * 2] for a in limbs)


def numbers_in(word, size, degree):
    data = bytes.fromhex(word)
    numbers = [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]
    return [numbers[k : k + degree] for k in range(0, len(numbers), degree)]


@pytest.mark.parametrize("target", ["sve", "cuda"])
def test_every_file_is_the_users(command, tmp_path, target):
    for name in command.json("gen", 251, "--target", target, "--no-proof", "--out", tmp_path)["files"]:
        assert (tmp_path / name).read_text().splitlines()[1].endswith(" SPDX-License-Identifier: MIT-0"), name
