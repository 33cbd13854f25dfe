"""`calc` against Python's integers."""

import json
import os
import platform
import pty
import random
import select
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from harness import PATIENCE, SEED, fresh_zeroword

P127 = 2**127 - 1
P434 = 2**216 * 3**137 - 1
GOLDILOCKS = 2**64 - 2**32 + 1  # no spare bit, and 1 modulo 2^32
NEEDS = {
    "portable": [],
    "x64": ["adx"],
    "avx2": ["avx2"],
    "avx512": ["avx512f"],
    "avx512ifma": ["avx512ifma"],
}
FLAGS = Path("/proc/cpuinfo").read_text().split()


class Calc:
    def __init__(self, zeroword):
        self.zeroword = zeroword

    def start(self, *words, prefix=(), **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*prefix, self.zeroword.binary, "calc", *map(str, words)]
        process = subprocess.Popen(command, env=self.zeroword.environment, **streams | options)
        self.zeroword.children.append(process)
        return process

    def __call__(self, text, *words, status=0, **options):
        process = self.start(*words, **options)
        out, errors = process.communicate(text if isinstance(text, bytes) else text.encode(), PATIENCE)
        assert process.returncode == status, errors
        return out.decode(), errors.decode()

    def rows(self, rows, *words):
        text = "".join(" ".join(random.choice((hex, str))(n) for n in row) + "\n" for row in rows)
        return self(text, *words)[0].splitlines()


@pytest.fixture(scope="module")
def calc():
    """The tests share one kernel cache."""
    with fresh_zeroword() as zeroword:
        yield Calc(zeroword)
        assert not (zeroword.home / "postgres").exists()


@pytest.fixture(scope="module")
def address(calc):
    return calc.zeroword.serve()[1]


@pytest.fixture(params=["local", "remote"])
def place(request):
    return ["--server", request.getfixturevalue("address")] if request.param == "remote" else []


class Field:
    """Fp or Fp2, whose elements are tuples."""

    def __init__(self, p, degree, i2=None):
        self.p, self.degree, self.order = p, degree, p**degree - 1
        self.i2 = i2 or (-1 if p % 4 == 3 else next(n for n in range(2, p) if pow(n, p // 2, p) != 1))
        self.zero, self.one = (0, 0)[:degree], (1, 0)[:degree]

    def element(self):
        edges = (0, 1, self.p - 1, self.p // 2)
        return tuple(random.choice([*edges, *[random.randrange(self.p)] * 8]) for _ in range(self.degree))

    def add(self, a, b, sign=1):
        return tuple((x + sign * y) % self.p for x, y in zip(a, b, strict=True))

    def mul(self, a, b):
        if self.degree == 1:
            return (a[0] * b[0] % self.p,)
        return (a[0] * b[0] + self.i2 * a[1] * b[1]) % self.p, (a[0] * b[1] + a[1] * b[0]) % self.p

    def pow(self, a, exponent):
        if exponent < 0:
            return self.pow(self.pow(a, self.order - 1), -exponent)
        result = self.one
        for bit in bin(exponent)[2:]:
            result = self.mul(self.mul(result, result), a if bit == "1" else self.one)
        return result

    def is_square(self, a):
        return self.pow(a, self.order // 2) in (self.zero, self.one)

    def sop(self, *elements):
        total = self.zero
        for a, b in zip(elements[::2], elements[1::2], strict=True):
            total = self.add(total, self.mul(a, b))
        return total


def line_of(element):
    return " ".join(map(hex, element))


def check_every_operation(calc, p, degree, *words, count=37, i2=None):
    """An odd count of rows leaves some lanes of the last call empty."""
    random.seed(SEED)
    f = Field(p, degree, i2)
    words += ("--nonresidue", i2) if i2 else ()

    def run(op, rows):
        return calc.rows([sum(row, ()) for row in rows], "fp2-" * (degree - 1) + op, p, *words)

    def elements(arity):
        return [[f.element() for _ in range(arity or 2 * random.randint(1, 7))] for _ in range(count)]

    for op, arity, reference in [
        ("add", 2, f.add),
        ("sub", 2, lambda a, b: f.add(a, b, -1)),
        ("neg", 1, lambda a: f.add(f.zero, a, -1)),
        ("half", 1, lambda a: f.mul(a, (p // 2 + 1, 0))),
        ("mul", 2, f.mul),
        ("sqr", 1, lambda a: f.mul(a, a)),
        ("inv", 1, lambda a: f.pow(a, -1)),
        ("is-square", 1, lambda a: (int(f.is_square(a)),)),
        ("sop", None, f.sop),
    ]:
        rows = elements(arity)
        assert run(op, rows) == [line_of(reference(*row)) for row in rows], op

    exponents = [0, 1, -1, -5, 256, p - 1, p, f.order, -f.order, random.randrange(p), 3**1000]
    rows = [[a, (e,)] for e in exponents for a in (f.zero, f.element(), f.element())]
    assert run("pow", rows) == [line_of(f.pow(a, e)) for a, (e,) in rows]

    rows = elements(1)
    for (a,), line in zip(rows, run("sqrt", rows), strict=True):
        assert (line != "none") == f.is_square(a)
        if line != "none":
            root = tuple(int(word, 16) for word in line.split())
            assert f.mul(root, root) == a
            assert (root[0] or root[-1]) % 2 == 0


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("p", [GOLDILOCKS, P434], ids=["goldilocks", "p434"])
@pytest.mark.parametrize("target", NEEDS)
def test_every_operation(calc, target, p, degree):
    if any(flag not in FLAGS for flag in NEEDS[target]):
        pytest.skip(f"this processor lacks {target}")
    check_every_operation(calc, p, degree, "--target", target)


@pytest.mark.parametrize("threads", [1, "auto"])
def test_many_rows_come_in_order(calc, threads):
    random.seed(SEED)
    values = [random.choice([0, *[random.randrange(P434)] * 9]) for _ in range(6000)]

    def run(op, rows):
        return calc.rows(rows, op, "p434", "--threads", threads)

    assert run("inv", [[a] for a in values]) == [hex(a and pow(a, -1, P434)) for a in values]
    for exponents in (values[::-1], [values[0] | 1] * 400, [65537] * 400):
        rows = list(zip(values[:400], exponents, strict=False))
        assert run("pow", rows) == [hex(pow(a, e, P434)) for a, e in rows]
    squares = [[a * a * (-1) ** (a % 3) % P434] for a in values[:1000]]
    roots = ["none" if a % 3 == 1 else hex(P434 - a if a % 2 else a) for a in values[:1000]]
    assert run("sqrt", squares) == roots


def test_digits_of_every_length(calc):
    random.seed(SEED)
    values = [n for bits in range(1, 434) for n in (2**bits - 1, random.getrandbits(bits))]
    values += [10**digits + offset for digits in range(130) for offset in (-1, 0)]
    text = "".join(f"{n} 0\n{n:#x} 0\n-0X000{n:X} 0\n" for n in values)
    expected = [hex(m) for n in values for m in (n, n, -n % P434)]
    assert calc(text, "add", "p434")[0].split() == expected


CLEAN = "3 5\n0x10 -1\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        "# operands\n\n3,5,\n,,\n  0X10 , −1  # the last\n",
        "sep=;\nA;B\n3;+5;\n0x10;-1;\n",
        '"a","b"\n"3","005"\n"",""\n"0x10","-1"\n',
        "3\t5\t\n0x10\t-1\n",
    ],
)
def test_input_as_people_save_it(calc, text, tmp_path):
    (tmp_path / "in").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert calc("", "mul", P127, "--in", tmp_path / "in")[0].split() == ["0xf", hex(P127 - 16)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1", "mul takes 2 numbers, not 1"),
        ("1 2 3", "mul takes 2 numbers, not 3"),
        ("1,,2", "operand 2 is empty"),
        ("1.2E+230 1", "spreadsheet"),
        ('"1,234" 1', "spreadsheet"),
        ("#N/A,2", "spreadsheet's error"),
        ("1;2,345", "group digits"),
        ("ff 1", "hexadecimal starts with 0x"),
        ("a b", "starts with 0x"),
        ("0x 1", "no number"),
        ("0x1g 1", "no number"),
        ("1 2\0", "no number"),
        (f"1 {P127}", "is not below p"),
        (f"1 {2**128}", "is not below p"),
        (f"1 {-P127}", "is not above -p"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_line_comes_after_the_results_before_it(calc, line, cause):
    out, errors = calc(f"2 3\r\n\r\n{line}\r\n4 5\r\n", "mul", P127, status=2)
    assert out == "0x6\n"
    assert "line 3: " in errors and cause in errors


def test_limits_are_named(calc):
    assert calc(f"{P127 + 2} {-(2**127)}", "mul", P127, "--reduce")[0] == hex(P127 - 2) + "\n"
    assert "more than 16384 bits" in calc(f"2 {2**16384:#x}", "pow", P127, status=2)[1]
    assert "at most 32 MiB" in calc("", "mul", P127, "--in", "/dev/zero", status=2)[1]
    assert calc("2 3 " * 100_000, "sop", P127)[0] == hex(600_000) + "\n"
    assert "a line has at most" in calc("2 3 " * 1_000_000, "sop", P127, status=2)[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["mul", "2^67-1"], "not prime"),
        (["mul", "2^4253-1"], "4096 bits"),
        (["mul", "2"], "odd"),
        (["times", P127], "choose from: add"),
        (["mul", P127, "--target", "z80"], "unknown target"),
        (["mul", P127, "--in", "/absent"], "cannot read '/absent'"),
        (["mul", P127, "--in", "/"], "Is a directory"),
    ],
)
def test_bad_usage(calc, place, words, cause):
    out, errors = calc("", *words, *place, status=2)
    assert out == "" and cause in errors


def test_formats(calc):
    assert calc("4\n-1\n", "sqrt", P127)[0] == "0x2\nnone\n"
    assert calc("4\n-1\n", "sqrt", P127, "--format", "csv")[0] == "result\n0x2\nnone\n"
    rows = json.loads(calc("4\n-1\n", "sqrt", P127, "--format", "json")[0])
    assert rows == [{"result": "0x2"}, {"result": None}]
    assert json.loads(calc("2 1", "fp2-sqr", P127, "--format", "jsonl")[0]) == {"re": "0x3", "im": "0x4"}
    assert "0x4" in calc("2\nx\n", "sqr", P127, "--format", "latex", status=2)[0]
    assert json.loads(calc("", "sqr", P127, "--format", "json")[0]) == []
    square = calc("2 1", "fp2-sqr", P127, "--format", "csv")[0]
    assert calc(square, "fp2-sqrt", P127)[0] == "0x2 0x1\n"


def answer_of(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "the answer waits for more input"
    return os.read(process.stdout.fileno(), 100).decode()


@pytest.mark.parametrize("channel", [os.pipe, lambda: pty.openpty()[::-1]], ids=["pipe", "terminal"])
def test_each_line_is_answered_at_once(calc, place, channel):
    theirs, ours = channel()
    process = calc.start("sqr", P127, *place, stdin=theirs)
    os.close(theirs)
    for n in range(1, 4):
        os.write(ours, f"{n}\n".encode())
        assert answer_of(process) == hex(n * n) + "\n"
    os.write(ours, b"oops\n")
    assert process.wait(PATIENCE) == 2
    os.close(ours)


def test_line_ends_split_between_reads(calc):
    process = calc.start("sqr", P127, bufsize=0)
    first, second = "\ufeff2\r".encode("utf-16-le"), "\n3\r\n".encode("utf-16-le")
    for piece, answer in [(first, "0x4\n"), (second[:-1], "0x9\n")]:
        process.stdin.write(piece)
        assert answer_of(process) == answer
    assert b"line 3: " in process.communicate(b"\0?\0", PATIENCE)[1]


def peak_kilobytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0])


def test_a_long_stream_with_a_slow_reader_takes_constant_memory(calc, place):
    blocks, block = 100, [hex(P434 - n) for n in range(1, 10_001)]
    process = calc.start("sqr", "p434", *place, bufsize=0)
    process.stdin.write(b"1\n")
    assert answer_of(process) == "0x1\n"
    before = peak_kilobytes(process)
    text = ("\n".join(block) + "\n").encode()  # 110 MB in all
    writer = threading.Thread(target=lambda: [process.stdin.write(text) for _ in range(blocks)], daemon=True)
    writer.start()
    writer.join(1.5)
    assert writer.is_alive(), "nothing holds the writer back"
    expected = "".join(f"{n * n:#x}\n" for n in range(1, 10_001)).encode()
    with open(process.stdout.fileno(), "rb", closefd=False) as results:
        for _ in range(blocks):
            assert results.read(len(expected)) == expected
    assert peak_kilobytes(process) - before < 32_000
    assert process.communicate(timeout=PATIENCE) == (b"", b"") and process.returncode == 0


def test_a_reader_may_leave(calc, place):
    with subprocess.Popen(["yes", "3"], stdout=subprocess.PIPE) as endless:
        process = calc.start("sqr", P127, *place, stdin=endless.stdout)
        assert process.stdout.readline() == b"0x9\n"
        process.stdout.close()
        assert process.wait(PATIENCE) == 0 and process.stderr.read() == b""


def test_a_server_that_stops_is_a_failure(calc):
    server, address = calc.zeroword.serve()
    process = calc.start("sqr", P127, "--server", address, bufsize=0)
    process.stdin.write(b"3\n")
    assert answer_of(process) == "0x9\n"
    server.terminate()
    assert process.wait(PATIENCE) == 1 and address.encode() in process.stderr.read()
    assert server.wait(PATIENCE) == 0


def test_a_processor_with_avx2_and_no_adx(calc):
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("needs qemu-x86_64, on x86-64")
    haswell = ["qemu-x86_64", "-cpu", "Haswell"]
    assert calc("3 5", "mul", P127, prefix=haswell)[0] == "0xf\n"
    for target, feature in [("x64", "adx"), ("avx512", "avx512f")]:
        errors = calc("3 5", "mul", P127, "--target", target, prefix=haswell, status=2)[1]
        assert f"target {target} needs {feature}, which this processor lacks" in errors
