"""`--nonresidue`, which chooses the square of i."""

import itertools
import re
import shlex

import grpc
import pytest
from harness import PATIENCE, fresh_zeroword, some_of
from test_calc import FLAGS, GOLDILOCKS, P127, Calc, Field, check_every_operation
from test_gen import STRICT, contents, make

SEED_377 = 0x8508C00000000001
BLS12_377 = (SEED_377 - 1) ** 2 * (SEED_377**4 - SEED_377**2 + 1) // 3 + SEED_377
# EIP-2539.
GENERATORS = """
0x008848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef
0x01914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d96d182ad44fb82305c2fe3d3634a9591afd82de55559c8ea6
0x018480be71c785fec89630a2a3841d01c565f071203e50317ea501f557db6b9b71889f52bb53540274e3e48f7c005196
0x00ea6040e700403170dc5a51b1b140d5532777ee6651cecbe7223ece0799c9de5cf89984bff76fe6b26bfefa6ea16afe
0x00690d665d446f7bd960736bcbb2efb4de03ed7274b49a58e458c282f832d204f2cf88886d8c7c2ef094094409fd4ddf
0x00f8169fd28355189e549da3151a70aa61ef11ac3d591bf12463b01acee304c24279b83f5e52270bd9a1cdd185eb8f93"""
# The first number of their pairing in the tests of the library mcl, whose final power gives the cube.
CUBED = 0x00B718FF624A95F189BFB44BCD6D6556226837C1F74D1AFBF4BEA573B71C17D3A243CAE41D966E2164AAD0991FD790CC


@pytest.fixture(scope="module")
def calc():
    with fresh_zeroword() as zeroword:
        yield Calc(zeroword)


@pytest.mark.parametrize(("p", "i2"), some_of([(P127, 3), (P127, -2), (GOLDILOCKS, -7)], "non-residue"))
def test_calc_computes_in_the_chosen_field(calc, p, i2):
    check_every_operation(calc, p, 2, count=5, i2=i2)


def test_gen_proves_the_chosen_field_and_its_header_names_it(calc, tmp_path):
    first = tmp_path / "first"
    result = calc.zeroword.json("gen", GOLDILOCKS, "--nonresidue", "-7", "--out", first)
    header = (first / "fp.h").read_text()
    assert "#define FP2_NONRESIDUE (-7)" in header
    assert result["proved"] == ("a0*b0 - 7*a1*b1" in header) == (result["target"] != "portable")
    calc.zeroword.run(*shlex.split(re.search(r"zeroword (gen .*)", header).group(1)), cwd=tmp_path)
    assert contents(tmp_path / "fp") == contents(first)
    assert "passed" in make(first, "check", "CFLAGS=-O0").stdout


def doubled(f, point):
    x, y = point
    slope = f.mul(f.mul(f.mul(x, x), (3, 0)), f.pow(f.add(y, y), f.order - 1))
    new_x = f.add(f.mul(slope, slope), f.add(x, x), -1)
    return [*new_x, *f.add(f.mul(slope, f.add(x, new_x, -1)), y, -1)]


def product_in_fp12(f, first, second):
    """In Fp2[w]/(w^6 - i). The numbers are those of w^0, w^2, w^4, w^1, w^3 and w^5."""
    powers = [0, 2, 4, 1, 3, 5]
    product = dict.fromkeys(powers, f.zero)
    for (m, j), (n, k) in itertools.product(enumerate(powers), repeat=2):
        term = f.mul(f.mul(first[2 * m :], second[2 * n :]), (0, 1) if j + k > 5 else f.one)
        product[(j + k) % 6] = f.add(product[(j + k) % 6], term)
    return [number for term in product.values() for number in term]


def test_bls12_377_pairs_its_standard_generators_bilinearly(calc):
    fp, fp2 = Field(BLS12_377, 1), Field(BLS12_377, 2, -5)
    row = [int(number, 16) for number in GENERATORS.split()]
    rows = [row, doubled(fp, (row[:1], row[1:2])) + row[2:], row[:2] + doubled(fp2, (row[2:4], row[4:]))]
    target = "x64" if "adx" in FLAGS else "auto"  # the quickest to compile
    lines = calc.rows(rows, "pairing", "bls12-377", "--nonresidue", -5, "--target", target)
    value, *others = ([int(number, 16) for number in line.split()] for line in lines)
    square = product_in_fp12(fp2, value, value)
    assert others == [square, square]
    assert product_in_fp12(fp2, square, value)[0] == CUBED


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gen p434 --nonresidue 0", "0 is a square"),
        ("gen bls12-377 --nonresidue -1", "-1 is a square modulo p"),
        ("gen bls12-377 --nonresidue 4 --formula pairing-lines", "4 is a square modulo p"),
        ("gen p434 --nonresidue 65536", "outside the limit -65535..65535"),
        ("calc fp2-mul 7 --nonresidue -8", "too large"),
        ("calc fp2-mul 7 --nonresidue i", "not a whole number"),
        ("calc sqisign-verify 3*2^324-1 --nonresidue -2", "SQIsign's field has i^2 = -1"),
    ],
)
def test_a_bad_choice_is_refused(calc, tmp_path, words, cause):
    assert cause in calc.zeroword.run(*words.split(), status=2, cwd=tmp_path).stderr


def test_the_service_keeps_the_fields_of_one_prime_apart(calc, stubs):
    request = stubs.arithmetic_pb2.CalculateRequest
    with grpc.insecure_channel(calc.zeroword.serve()[1]) as channel:
        for asked, i2 in [(0, -1), (3, 3)]:
            setup = {"op": "fp2-sqr", "prime": "7", "target": "portable", "nonresidue": asked}
            requests = [request(setup=setup), request(batch={"operands": bytes([0, 1])})]
            stub = stubs.arithmetic_pb2_grpc.ArithmeticStub(channel)
            ready, answer = stub.Calculate(iter(requests), timeout=PATIENCE)
            assert (ready.ready.nonresidue, answer.results.values) == (i2, bytes([i2 % 7, 0]))


def test_make_bench_reports_no_time_that_depends_on_the_choice(calc, tmp_path):
    calc.zeroword.run("gen", 65521, "--nonresidue", -17, "--target", "portable", "--out", tmp_path)
    built = make(tmp_path, "bench", f"CFLAGS={STRICT} -O0")
    assert (built.returncode, built.stderr) == (0, "")
    timed = re.findall(r"zeroword-bench: time +(\S+)", built.stdout)
    assert "mul" in timed and [op for op in timed if op.startswith("fp2") or op == "sqrt"] == []
    (tmp_path / "log").write_text(built.stdout)
    assert calc.zeroword.json("import", tmp_path / "log")["measurements"] == len(timed)
