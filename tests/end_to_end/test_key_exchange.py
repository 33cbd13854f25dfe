"""`calc x25519`, `calc x448` and `gen --ladder`, as a user meets them."""

import json
import platform
import re
import shlex

import grpc
import pytest
from harness import PATIENCE, fresh_zeroword
from test_calc import Calc
from test_gen import STRICT, contents, make, need

# RFC 7748, section 5.2.
SCALAR = "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"
U = "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"
SHARED = "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"
BASE_448 = "05" + "00" * 55
ONE_ROUND_448 = (
    "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a"
    "4d23a8cd0db897086239492caf350b51f833868b9bc2b3bca9cf4113"
)
ZERO = "00" * 32
P_PLUS_ONE = (2**255 - 18).to_bytes(32, "little").hex()


@pytest.fixture(scope="module")
def calc():
    with fresh_zeroword() as zeroword:
        yield Calc(zeroword)


def test_x25519_takes_any_point_and_the_usual_separators(calc):
    rows = f'{SCALAR} {U}\n\n"{SCALAR.upper()}",{P_PLUS_ONE} # of low order\n{SCALAR}\t{ZERO}\r\n'
    assert calc("scalar,u\n" + rows * 7, "x25519")[0].split() == [SHARED, ZERO, ZERO] * 7
    assert json.loads(calc(f"{SCALAR} {U}", "x25519", "--format", "json")[0]) == [{"result": SHARED}]


def test_x448_runs_on_a_scalar_target(calc):
    out, _ = calc(f"{BASE_448} {BASE_448}", "x448", "--target", "portable", "--algorithm", "looped,classic")
    assert out == ONE_ROUND_448 + "\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (SCALAR, "a line takes 2 strings, the scalar and u, not 1"),
        (f"{SCALAR[:-1]} {U}", "the scalar takes 64 hexadecimal digits, not 63"),
        (f"{SCALAR} {U[:9]}g{U[10:]}", "character 10 of u is no hexadecimal digit"),
        (f"{SCALAR} 0x09", "without 0x"),
        ("#N/A", "a spreadsheet's error"),
    ],
)
def test_a_bad_line_is_named_and_no_key_is_quoted(calc, line, cause):
    out, errors = calc(f"{SCALAR} {U}\n{line}\n", "x25519", status=2)
    assert out == SHARED + "\n"
    assert "line 2: " in errors and cause in errors and SCALAR[:8] not in errors


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("calc mul", "PRIME is missing"),
        ("calc x25519 p751", "a prime of its own"),
        ("calc x448 --target cuda", "has no ladder"),
        ("calc x448 --target portable --algorithm 4-way", "needs four lanes"),
        ("gen p434 --algorithm 4-way", "add --ladder"),
        ("gen p434 --ladder --target cuda", "has no ladder"),
    ],
)
def test_a_bad_request_is_refused(calc, words, cause):
    assert cause in calc.zeroword.run(*words.split(), status=2).stderr


def test_the_service_answers_batches_of_any_size(calc, stubs):
    request, sizes = stubs.arithmetic_pb2.CalculateRequest, [1, 2, 3, 0, 9, 101]
    row = bytes.fromhex(SCALAR + U)
    requests = [request(setup={"op": "x25519"}), *(request(batch={"operands": row * n}) for n in sizes)]
    with grpc.insecure_channel(calc.zeroword.serve()[1]) as channel:
        stub = stubs.arithmetic_pb2_grpc.ArithmeticStub(channel)
        first, *answers = stub.Calculate(iter(requests), timeout=PATIENCE)
    assert (first.ready.number_bytes, int(first.ready.p, 16)) == (32, 2**255 - 19)
    assert [answer.results.values.hex() for answer in answers] == [SHARED * n for n in sizes]


def test_the_exported_ladder_passes_its_test_and_its_command_gives_it_again(zeroword, tmp_path):
    target = "avx2" if platform.machine() == "x86_64" else "neon"
    first, second = tmp_path / "first", tmp_path / "second"
    pins = ["--radix", "29", "--algorithm", "looped"]
    zeroword.run("gen", "2^255-19", "--ladder", "--target", target, "--name", "curve", *pins, "--out", first)
    header = (first / "curve.h").read_text()
    assert (
        "void curve_x25519_lanes(" in header
        and "curve_test_x25519();" in (first / "curve_test.c").read_text()
    )
    zeroword.run(*shlex.split(re.search(r"zeroword (gen .*)", header)[1]), "--out", second)
    assert contents(first) == contents(second)
    checked = make(first, "check", f"CC={need('clang', 'clang-19', 'gcc')}", f"CFLAGS={STRICT}")
    if "skipped" in checked.stdout:
        pytest.skip(f"this processor lacks {target}")
    assert (checked.returncode, checked.stderr) == (0, "")
