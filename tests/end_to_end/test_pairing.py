"""`calc pairing`, as a user meets it. The curve is small, so that its tower compiles quickly."""

import json

import grpc
import pytest
from harness import PATIENCE, fresh_zeroword
from test_calc import Calc

SEED = -56
R = SEED**4 - SEED**2 + 1
P = (SEED - 1) ** 2 * R // 3 + SEED
CURVE = ("pairing", f"bls12({SEED})", "--target", "portable")
ONE = " ".join(["0x1"] + ["0x0"] * 11)


@pytest.fixture(scope="module")
def calc():
    with fresh_zeroword() as zeroword:
        yield Calc(zeroword)


@pytest.fixture(scope="module")
def generators(calc):
    out, errors = calc("", *CURVE, "--generators")
    assert f"r = {R:#x}" in errors and "G1: y^2 = x^3 + " in errors
    return [int(number, 16) for number in out.split()]


def line_of(numbers):
    return " ".join(map(str, numbers)) + "\n"


def test_the_negative_of_a_point_gives_the_conjugate(calc, generators):
    x, y, *second = generators
    text = calc("", *CURVE, "--generators", "--format", "csv")[0] + line_of([x, -y, *second])
    rows = json.loads(calc(text, *CURVE, "--format", "json")[0])
    value, inverse = ([int(row[f"e{i}"], 16) for i in range(12)] for row in rows)
    assert value != inverse == value[:6] + [-number % P for number in value[6:]]


def test_a_bad_point_is_named_by_its_line_after_the_results_before_it(calc, generators):
    neutral, bad = line_of([0, 0, *generators[2:]]), line_of([*generators[:5], 1])
    out, errors = calc(f"# points\n{neutral * 20}\n{neutral}{bad}\n{neutral}nonsense\n", *CURVE, status=2)
    assert out.splitlines() == [ONE] * 21
    assert "line 24: the second point is not on the twist" in errors


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("calc pairing", "calc pairing bls12-381"),
        ("calc pairing p434", "no seed gives this prime"),
        ("calc pairing bls12(56)", "1 modulo 3"),
        ("calc pairing bls12(10)", "is not prime"),
        ("calc pairing bls12-381 --target cuda", "has no pairing"),
        ("calc mul bls12-381 --generators", "only for"),
    ],
)
def test_a_bad_request_for_a_pairing_is_refused(calc, words, cause):
    assert cause in calc.zeroword.run(*words.split(), status=2).stderr


def test_the_service_names_the_row_of_a_bad_point(calc, generators, stubs):
    request, size = stubs.arithmetic_pb2.CalculateRequest, (P.bit_length() + 7) // 8
    row = b"".join(number.to_bytes(size, "little") for number in generators)
    requests = [request(setup={"op": "pairing", "prime": CURVE[1], "target": "portable"})]
    requests += [request(batch={"operands": rows}) for rows in (row * 3, row * 9 + row[:-size] + bytes(size))]
    with grpc.insecure_channel(calc.zeroword.serve()[1]) as channel:
        call = stubs.arithmetic_pb2_grpc.ArithmeticStub(channel).Calculate(iter(requests), timeout=PATIENCE)
        assert next(call).ready.generators == row
        three, nine = next(call).results.values, next(call).results.values
        assert len(three) == 3 * 12 * size and nine == three * 3
        assert "not on the twist" in next(call).failure
        with pytest.raises(grpc.RpcError):
            next(call)
        metadata = dict(call.trailing_metadata())
    assert call.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert (metadata["zeroword-bad-row"], metadata["zeroword-bad-number"]) == ("12", "2")
