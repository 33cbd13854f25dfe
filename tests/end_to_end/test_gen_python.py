"""`gen --language python`: the installed package against Python's integers, and as pip handles it.

The seed picks one field, with some built-in formulas. ZEROWORD_SWEEP=all takes them all, and larger ones.
"""

import copy
import functools
import gc
import importlib
import inspect
import itertools
import numbers
import operator
import pickle
import random
import re
import runpy
import shutil
import subprocess
import sys
import typing
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import ROOT, SEED, fresh_zeroword, some_of
from pip_install import installed
from test_calc import Field
from test_gen import need, x86_only

FORMULAS = ROOT / "host/codegen/formulas"
# A name, the prime, i² unless it is the default, and the files of formulas. `quad` has a type in sys/types.h.
FIELDS = [
    ("full64", 2**64 - 2**32 + 1, None, ["theta", "theta_chain"]),
    ("quad", 2**127 - 1, -4, ["montgomery", "couples", "sqisign"]),
    ("full256", 2**256 - 2**224 + 2**192 + 2**96 - 1, None, ["isogenies"]),
    ("Spare255", 2**255 - 19, 7, ["theta"]),
    ("spare326", 3 * 2**324 - 1, None, ["montgomery"]),
]
# Proving and compiling one of these takes as long as all the other tests here.
LARGE_FIELDS = [
    ("full512", 2**512 - 569, None, []),
    ("spare1013", 2**1013 - 1725, None, []),
    ("full1024", 2**1024 - 105, None, []),
]
CHOSEN = some_of(FIELDS, "python") + some_of(LARGE_FIELDS, "python", count=0)
# Its names are those of builtins that the stubs need.
SHAPES = """
def tuple(int: tuple[Fp2, tuple[Fp, Fp]], l: Fp, one: tuple[Fp2]) -> tuple[tuple[Fp, Fp2], tuple[Fp2], Fp2]:
    (z, (a, b)), (w,) = int, one
    return (a * l - 2**70 * b, -z**3 * b + w), (a,), 7

def list(a: Fp):
    return +a * a

def five() -> Fp:
    return 5
"""


def manual_example():
    return re.search(r"```python mine\.py\n(.*?)```", (ROOT / "docs/formulas.md").read_text(), re.S)[1]


@pytest.fixture(scope="module", params=CHOSEN, ids=lambda field: field[0])
def built(request, tmp_path_factory):
    name, p, nonresidue, files = request.param
    folder = tmp_path_factory.mktemp(name)
    texts = [(FORMULAS / f"{file}.py").read_text() for file in files]
    (folder / "all.py").write_text("\n".join([*texts, manual_example().replace("xdbl", "mine"), SHAPES]))
    flags = ["--formula", folder / "all.py", *(["--nonresidue", nonresidue] if nonresidue else [])]
    with fresh_zeroword() as zeroword:
        package = installed(zeroword, folder, name, p, *flags)
    return SimpleNamespace(package=package, folder=folder, p=p, n=Field(p, 2, nonresidue).i2, files=files)


@pytest.fixture(params=["chosen", "portable"])
def f(request, built):
    """The package as it is imported, and the extension that it falls back on."""
    name = built.package.__name__
    return built.package if request.param == "chosen" else importlib.import_module(f"{name}._portable")


class Model(Field):
    """Fp2 on pairs of Python's integers."""

    def __init__(self, built):
        super().__init__(built.p, 2, built.n)

    def pair(self, value):
        return (int(value.re), int(value.im)) if hasattr(value, "im") else (operator.index(value) % self.p, 0)

    def sub(self, a, b):
        return self.add(a, b, -1)

    def norm(self, a):
        return (a[0] ** 2 - self.i2 * a[1] ** 2) % self.p

    def truediv(self, a, b):
        scale = pow(self.norm(b), -1, self.p)
        return self.mul(a, (b[0] * scale, -b[1] * scale))


class Index:
    """As Sage's Integer is to the package."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def integers(p):
    generator = random.Random(SEED)
    edges = [0, 1, 2, 2**32 - 1, 2**32, 2**63, 2**64, p // 2, p - 1, p, p + 1, p**3 + 5]
    return [*edges, *(-n for n in edges[1:]), *(generator.randrange(p) for _ in range(6))]


def elements(f):
    values = integers(f.MODULUS)
    some = [0, 1, -1, *values[-2:]]
    return [*map(f.Fp, values), *itertools.starmap(f.Fp2, itertools.product(some, some))]


def test_constants_and_constructors(built, f):
    assert (f.MODULUS, f.NONRESIDUE, f.BYTES) == (built.p, built.n, (built.p.bit_length() + 7) // 8)
    for n in integers(built.p):
        assert int(f.Fp(n)) == int(f.Fp(Index(n))) == int(f.Fp(f.Fp2(n))) == int(f.Fp2(n)) == n % built.p
        z = f.Fp2(f.Fp2(im=f.Fp(n), re=True))
        assert (type(z.re), int(z.re), type(z.im), int(z.im)) == (f.Fp, 1, f.Fp, n % built.p)
    assert f.Fp(-1)._integer_(Index).value == built.p - 1  # how Sage's ZZ asks
    assert (f.Fp(), f.Fp2(), f.Fp2(0, 1) ** 2) == (0, 0, built.n)
    assert isinstance(f.Fp(), numbers.Number) and isinstance(f.Fp2(), numbers.Number)
    drawn = [f.Fp2.random() for _ in range(4)]
    assert len({f.Fp.random(), *(z.re for z in drawn), *(z.im for z in drawn)}) == 9


def test_operators_equal_those_of_integers(built, f):
    model, mixed = Model(built), [*elements(f), *integers(built.p), Index(-3), Index(built.p**2 + 2)]
    for name, x, y in itertools.product(("add", "sub", "mul", "truediv"), elements(f)[::2], mixed):
        for a, b in ((x, y), (y, x)):
            function = getattr(operator, name)
            if name == "truediv" and model.pair(b) == (0, 0):
                pytest.raises(ZeroDivisionError, function, a, b)
                continue
            result = function(a, b)
            assert model.pair(result) == getattr(model, name)(model.pair(a), model.pair(b)), (name, a, b)
            assert type(result) is (f.Fp2 if f.Fp2 in (type(a), type(b)) else f.Fp)
    for a, b in itertools.product(elements(f), mixed):
        assert (a == b) == (b == a) == (not a != b) == (model.pair(a) == model.pair(b))


def test_powers(built, f):
    model, p = Model(built), built.p
    for a in (f.Fp(-1), f.Fp(integers(p)[-1]), f.Fp2(*integers(p)[-2:])):
        for n in (0, 1, 2, 3, -1, -2, 2**32 - 1, -(2**32), p - 1, -p, p**2 - 1, p**2 + 6):
            assert model.pair(a**n) == model.pow(model.pair(a), n)
            assert pow(a, Index(n)) == a**n and type(a**n) is type(a)
        assert a ** (((p**2 - 1) << 10**6) + 3) == a * a * a
    for zero in (f.Fp(0), f.Fp2(0)):
        assert [zero**n for n in (0, 1, p - 1, p**2 - 1)] == [1, 0, 0, 0]
        for n in (-1, 1 - p**2):
            pytest.raises(ZeroDivisionError, pow, zero, n)


def test_methods(built, f):
    model, p = Model(built), built.p
    for a in elements(f):
        x, y = pair = model.pair(a)
        norm = model.norm(pair) if type(a) is f.Fp2 else x
        results = [-a, +a, a.square(), a.half(), a.conjugate()]
        expected = [(-x % p, -y % p), pair, model.mul(pair, pair), model.truediv(pair, (2, 0)), (x, -y % p)]
        assert [(type(r), model.pair(r)) for r in results] == [(type(a), each) for each in expected]
        assert (int(a.norm()), bool(a), a.is_zero(), a.is_one()) == (norm, any(pair), not a, pair == (1, 0))
        if a:
            assert model.pair(a.inverse()) == model.pair(~a) == model.truediv((1, 0), pair)
        else:
            pytest.raises(ZeroDivisionError, a.inverse)
        symbol, root = (pow(norm, p // 2, p) + 1) % p - 1, a.sqrt()
        assert (a.legendre(), a.is_square(), root is None) == (symbol, symbol >= 0, symbol < 0)
        if root is not None:
            u, v = model.pair(root)
            assert (type(root), model.mul((u, v), (u, v)), (u or v) % 2) == (type(a), pair, 0)


def test_hashes_texts_and_bytes(built, f):
    model = Model(built)
    for a in elements(f):
        x, y = model.pair(a)
        parts = [x, y] if type(a) is f.Fp2 else [x]
        # A difference may have other limbs for the same element.
        assert hash(a) == hash(a - 1 + 1) == hash(f.Fp2(a)) and (y != 0 or hash(a) == hash(x))
        assert eval(repr(a), vars(f)) == a and type(eval(repr(a), vars(f))) is type(a)
        assert (str(a), f"{a:#x}") == (
            (f"{x} + {y}*i", f"{x:#x} + {y:#x}*i") if parts[1:] else (str(x), hex(x))
        )
        for order in ("little", "big"):
            data = b"".join(n.to_bytes(f.BYTES, order) for n in parts)
            assert a.to_bytes(order) == data and a.from_bytes(bytearray(data), byteorder=order) == a
        assert bytes(a) == a.to_bytes() == a.to_bytes("little") and type(a).from_bytes(bytes(a)) == a
        assert copy.copy(a) == copy.deepcopy(a) == a
    assert len({hash(f.Fp2(1, n)) for n in range(100)}) == 100


def test_pickles(built):
    f = built.package
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        things = [*elements(f), f.mine, f.batch]
        data = pickle.dumps(things, protocol)
        assert list(map(repr, pickle.loads(data))) == list(map(repr, things))
        assert b"_native" not in data and b"_portable" not in data


def test_a_pickle_from_another_field_is_refused(built):
    def changed(element, old, new):
        """Protocol 0 writes integers in decimal, on lines of their own."""
        return re.sub(rb"(?<=[IL])%d(?=L?\n)" % old, b"%d" % new, pickle.dumps(element, 0))

    a, z = built.package.Fp(1), built.package.Fp2(0, 1)
    for element, number in ((a, built.p), (z, built.p), (z, built.n)):
        with pytest.raises(ValueError, match=f"pickled in another field .*{4 * number}"):
            pickle.loads(changed(element, number, 4 * number))
    assert pickle.loads(changed(a, built.n, 4 * built.n)) == a
    assert pickle.dumps([z + n for n in range(9)], 0).count(b"%d" % built.p) == 1


def mistakes(f):
    """What is raised, with which words, and by what."""
    a, z, too_large = f.Fp(3), f.Fp2(3, 5), f.MODULUS.to_bytes(f.BYTES, "little")
    return [
        (TypeError, "takes an integer or an Fp, not float", lambda: f.Fp(1.0)),
        (TypeError, "for each of re and im, not str", lambda: f.Fp2(1, "2")),
        (TypeError, "not .*Fp2", lambda: f.Fp2(z, 1)),
        (TypeError, "at most 1", lambda: f.Fp(1, 2)),
        (ValueError, "does not lie in Fp", lambda: f.Fp(z)),
        (ValueError, "does not lie in Fp", lambda: int(z)),
        (TypeError, "unsupported operand", lambda: a + 0.5),
        (TypeError, "unsupported operand", lambda: Fraction(1, 2) * z),
        (TypeError, "unsupported operand", lambda: a / Index(None)),
        (TypeError, "unsupported operand", lambda: a**a),
        (TypeError, "unsupported operand", lambda: 2**z),
        (TypeError, "unsupported operand", lambda: pow(a, 2, 5)),
        (TypeError, "not supported", lambda: a < a),
        (TypeError, "integer", lambda: operator.index(a)),
        (TypeError, "not an acceptable base type", lambda: f.Fp.__class__("Child", (f.Fp,), {})),
        (AttributeError, "not writable", lambda: setattr(z, "re", a)),
        (AttributeError, "no attribute", lambda: setattr(a, "note", 1)),
        (ZeroDivisionError, "division by zero in Fp2", lambda: z / f.MODULUS),
        (ValueError, "Unknown format code", lambda: format(z, "s")),
        (ValueError, f"has {2 * f.BYTES} bytes, not 1", lambda: f.Fp2.from_bytes(b"1")),
        (ValueError, "not below the modulus", lambda: f.Fp2.from_bytes(bytes(a) + too_large)),
        (ValueError, "byteorder", lambda: a.to_bytes("middle")),
        (TypeError, "bytes-like", lambda: f.Fp.from_bytes("1")),
        (TypeError, r"mine\(\) takes 4 arguments, not 5", lambda: f.mine(z, z, z, z, z)),
        (TypeError, "argument 'a24' is missing", lambda: f.mine(z, z, c24=z)),
        (TypeError, "has no argument 'y'", lambda: f.mine(z, z, z, z, y=z)),
        (TypeError, "two values for the argument 'x'", lambda: f.mine(z, z, z, x=z)),
        (TypeError, "argument 'a' needs an Fp or an integer, not .*Fp2", lambda: f.list(z)),
        (TypeError, "argument 'one' needs a tuple or a list of length 1", lambda: f.tuple([z, [a, a]], a, z)),
        (TypeError, "or a list of length 2, not range", lambda: f.tuple(range(2), a, [z])),
        (TypeError, "takes 2 arguments, not 1", lambda: f.batch("mul", [range(2)])),
        (ValueError, "argument 'int' needs a length of 2, not 3", lambda: f.tuple([z, [a, a, a]], a, [z])),
        (ValueError, "not 'mull'. The operations are add", lambda: f.batch("mull", [])),
        (TypeError, "compiled into", lambda: f.batch(len, [])),
        (TypeError, "not iterable", lambda: f.batch("neg", z)),
        (TypeError, "takes a function and rows", lambda: f.batch("add", [a], [a])),
        (TypeError, r"row 1: mul\(\) takes 2 arguments, not 1", lambda: f.batch("mul", [[a, a], a])),
        (TypeError, "row 300: .* not str", lambda: f.batch("neg", [z] * 300 + ["1"])),
        (ZeroDivisionError, r"row 1: div\(\) divides by zero", lambda: f.batch("div", [(0, z), (z, 0)])),
    ]


def test_mistakes_get_clear_errors(f):
    for exception, words, mistake in mistakes(f):
        with pytest.raises(exception, match=words):
            mistake()
    assert f.Fp(1) != "1" and f.Fp(1) != 1.0


def test_another_package_does_not_mix_in(built):
    other = importlib.import_module(f"{built.package.__name__}._portable")
    if other.Fp is built.package.Fp:
        pytest.skip("this processor runs only the portable kernels")
    pytest.raises(TypeError, operator.mul, built.package.Fp(2), other.Fp(2))


def random_value(kind, generator, f):
    if items := typing.get_args(kind):
        return tuple(random_value(item, generator, f) for item in items)
    return kind(*(generator.randrange(f.MODULUS) for _ in range(1 if kind is f.Fp else 2)))


def test_formula_files_run_unchanged_and_agree_with_the_compiled_functions(built, f, monkeypatch):
    monkeypatch.syspath_prepend(FORMULAS)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    fields, generator = {"Fp": f.Fp, "Fp2": f.Fp2}, random.Random(SEED)
    (built.folder / "mine.py").write_text(manual_example())
    functions = {"mine": runpy.run_path(built.folder / "mine.py")["xdbl"]}
    for module in map(importlib.import_module, built.files):
        own = [each for each in vars(module).values() if getattr(each, "__module__", "") == module.__name__]
        functions |= {each.__name__: each for each in own if not each.__name__.startswith("_")}
    assert functions["mine"](*map(f.Fp2, (2, 1, 8, 4))) == (36, 544)
    for name, function in functions.items():
        kinds, compiled = typing.get_type_hints(function, fields), getattr(f, name)
        del kinds["return"]
        assert list(inspect.signature(compiled).parameters) == list(kinds)
        rows = [[random_value(kind, generator, f) for kind in kinds.values()] for _ in range(3)]
        expected = [function(*row) for row in rows]
        assert [compiled(*row) for row in rows] == f.batch(compiled, rows) == f.batch(name, rows) == expected
        assert compiled(**dict(reversed(list(zip(kinds, rows[0], strict=True))))) == expected[0]


def test_formulas_keep_their_shapes_and_fields(built, f):
    (built.folder / "shapes.py").write_text(SHAPES)
    # This file has no `from __future__ import annotations`.
    file = runpy.run_path(built.folder / "shapes.py", {"Fp": f.Fp, "Fp2": f.Fp2})
    z, a = f.Fp2(2, 3), f.Fp(5)
    result = f.tuple([z, [a, -1]], one=[4], l=Index(6))
    assert result == file["tuple"]((z, (a, f.Fp(-1))), f.Fp(6), (f.Fp2(4),))
    assert re.sub(r"\(\d[\d, ]*\)", "", repr(result)) == "((Fp, Fp2), (Fp2,), Fp2)"
    assert repr([f.list(a), f.five(), *f.batch(f.five, [(), []])]) == "[Fp(25), Fp(5), Fp(5), Fp(5)]"


def test_batches_equal_single_calls(f):
    binary = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
    nonzero = [a for a in elements(f) if a]
    for field, values in ((f.Fp, [a for a in nonzero if type(a) is f.Fp]), (f.Fp2, nonzero)):
        rows = list(itertools.product(values, [*values, -7]))
        assert len(rows) > 2 * 256  # C takes so many at a time
        for name, function in binary.items():
            results = f.batch(name, iter(rows))
            assert results == list(itertools.starmap(function, rows)) and {*map(type, results)} == {field}
        for name in ("neg", "square", "half", "inverse", "conjugate", "sqrt", "is_square"):
            expected = [-a if name == "neg" else getattr(a, name)() for a in map(field, values)]
            assert repr(f.batch(name, values)) == repr(f.batch(name, zip(values))) == repr(expected)
    assert f.batch("inverse", []) == f.batch(f.mine, []) == []


def test_lists_may_change_while_they_are_read(f):
    class Emptying:
        def __index__(self):
            for each in (rows, row, pair):
                each.clear()
            return 3

    pair = [Emptying(), f.Fp(5)]
    row = [[f.Fp2(1, 2), pair], f.Fp(6), [f.Fp2(4)]]
    rows = [row, [(7, (8, 9)), 10, (11,)]]
    expected = [f.tuple((f.Fp2(1, 2), (3, 5)), 6, (4,)), f.tuple(*rows[1])]
    assert f.batch(f.tuple, rows) == expected and rows == []


def test_no_reference_or_memory_leaks(f):
    a, z, large, text, data = f.Fp(3), f.Fp2(3, 5), f.MODULUS**2 + 2, "#" + "x", bytes(f.Fp(4))
    values, nested, wrong = [a, z, large, 7, Index(large)], [z, [a, large]], mistakes(f)
    unary = [repr, str, hash, bool, bytes, copy.copy, operator.neg, operator.pos, operator.invert, f.Fp2]
    names = "square half inverse conjugate norm sqrt legendre is_square is_zero is_one to_bytes random"
    calls = [
        *(
            functools.partial(each, x)
            for each in [*unary, *map(operator.methodcaller, names.split())]
            for x in (a, z)
        ),
        *(
            functools.partial(each, *pair)
            for each in (operator.add, operator.sub, operator.mul, operator.truediv, operator.eq)
            for x, y in itertools.product((a, z), values)
            for pair in ((x, y), (y, x))
        ),
        lambda: (
            a**-large,
            a**large,
            z**2,
            z**-3,
            int(a),
            z.re,
            z.im,
            format(z, text),
            f.Fp.from_bytes(data),
        ),
        lambda: (f.Fp2(large, im=a), f.tuple(nested, l=large, one=[z]), f.batch(f.tuple, [[nested, a, [z]]])),
        lambda: (f.batch("div", [values[:2], (large, 7)]), f.batch("sqrt", [f.NONRESIDUE, 4])),
    ]

    def after(rounds):
        for _ in range(rounds):
            for call in calls:
                call()
            for exception, _, mistake in wrong:
                try:
                    mistake()
                except exception:
                    pass
        gc.collect()
        sys._clear_type_cache()  # it keeps the names that C code has looked up
        watched = [*values[:3], values[4], nested, nested[1], data, f.MODULUS, f.Fp, f.Fp2, NotImplemented]
        return sys.getallocatedblocks(), list(map(sys.getrefcount, watched))

    after(10)
    (blocks, counts), (later_blocks, later_counts) = after(10), after(60)
    assert later_counts == counts and later_blocks - blocks < 30


USER = """
from typing_extensions import assert_type
from {0} import Fp, Fp2, batch, mine

a, z = Fp(3), Fp2(3, Fp(5))
assert_type(1 - a / 2 * a**-1, Fp)
assert_type(a * z + 1, Fp2)
assert_type(z.sqrt(), Fp2 | None)
assert_type(z.re, Fp)
assert_type(mine(z, a, c24=1, a24=z), tuple[Fp2, Fp2])
assert_type(batch(mine, [(z, z, z, z)]), list[tuple[Fp2, Fp2]])
assert_type(batch("mul", [(z, z)]), list[Fp2])
a + 0.5  # type: ignore[operator]
"""


def test_types_and_lint(built):
    name, tools = built.package.__name__, Path(sys.executable).parent
    (built.folder / "site/user.py").write_text(USER.format(name))
    for folder, *command in (
        (name, tools / "ruff", "check", "--no-cache", "--extend-select", "B,E,F,I,PYI,UP,W"),
        (name, tools / "ruff", "format", "--no-cache", "--check", "setup.py", f"src/{name}/__init__.py"),
        ("site", tools / "mypy", "--strict", "user.py", name),
        ("site", sys.executable, "-m", "mypy.stubtest", "--concise", name),
    ):
        done = subprocess.run(command, cwd=built.folder / folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@x86_only
def test_a_processor_without_adx_gets_the_portable_kernels(built):
    script = f"from {built.package.__name__} import *; print(TARGET, int(Fp(-2) * Fp(3)))"
    command = [need("qemu-x86_64"), "-cpu", "Nehalem", Path(sys.executable).resolve(), "-S", "-c", script]
    output = subprocess.check_output(command, cwd=built.folder / "site", text=True)
    assert output == f"portable {built.p - 6}\n"


def test_verify_proves_the_assembly_of_both_architectures(built, zeroword):
    name = built.package.__name__
    rows = zeroword.json("verify", "--library", built.folder / name)
    assert {row["file"] for row in rows} == {f"c/{target}/{name}_kernels.S" for target in ("x64", "aarch64")}


def test_a_package_does_not_hide_the_kernels_beside_it(built, zeroword, tmp_path):
    name = built.package.__name__
    shutil.copytree(built.folder / name / "c/x64", tmp_path / "c/x64")
    shutil.copy(tmp_path / f"c/x64/{name}.h", tmp_path)
    (tmp_path / f"{name}_kernels.S").write_text("ret\n")
    assert "not proved" in zeroword.run("verify", "--library", tmp_path, status=1).stdout
