"""`gen --language rust`, and its crates as a user builds them.

By default the seed chooses a prime. ZEROWORD_SWEEP=all takes them all.
"""

import json
import os
import platform
import random
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import PATIENCE, SEED, finish, fresh_zeroword, some_of
from test_calc import FLAGS, Field
from test_gen import need

HERE = Path(__file__).parent
IS_X86 = platform.machine() == "x86_64"
HAS_KERNELS = not IS_X86 or {"adx", "bmi2"} <= set(FLAGS)
REGISTRY = Path("/usr/share/cargo/registry")

# Between them: no, one and many spare bits; both forms; one limb, sums inline and sums in kernels; 3 mod 4,
# 5 mod 8 and 1 mod 2^32; and each kind of non-residue.
FIELDS = [
    ("251", None),
    ("2^64-2^32+1", None),
    ("2^61-1", None),
    ("2^127-1", -2),
    ("2^128-275", None),
    ("2^130-5", None),
    ("2^192-2^64-1", None),
    ("2^255-19", None),
    ("2^256-2^224+2^192+2^96-1", None),
    ("5*2^248-1", None),
    ("3*2^324-1", None),
    ("2^521-1", None),
]
# These take too long for every run.
LARGE_FIELDS = [("2^372*3^239-1", None), ("2^1024-105", None), ("2^1024-2^900+2^431-1", None)]
if os.environ.get("ZEROWORD_SWEEP") == "all":
    FIELDS += LARGE_FIELDS

# Its names are keywords, types and variants of Rust.
FORMULAS = """
def type(fn: Fp2, self: Fp2, Some: Fp):
    x, y = (fn + self) ** 2, (fn - self) * Some
    return x * y - 121666 * fn * self, x + y + 2**70, Some**2 - 5

def Mask(match: Fp, Fp2: tuple[Fp, Fp], foo: Fp):
    a, b = Fp2
    return match * a + b
"""


def run(*command, cwd=None, env=None, text=None, status=0):
    result = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=text,
        capture_output=True,
        text=True,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def cargo(folder, *words, status=0, **env):
    """With an empty registry, and no network."""
    settings = {"CARGO_HOME": str(folder / "home"), "CARGO_NET_OFFLINE": "true", "CARGO_INCREMENTAL": "0"}
    return run(need("cargo"), *words, cwd=folder, env=settings | env, status=status)


def real_subtle():
    return next(REGISTRY.glob("subtle-2*"), None) or pytest.skip("librust-subtle-dev is not installed")


def write_package(folder, dependencies, rest=""):
    (folder / "src").mkdir()
    head = '[package]\nname = "user"\nversion = "1.0.0"\nedition = "2021"\n'
    (folder / "Cargo.toml").write_text(f"{head}[dependencies]\n{dependencies}\n{rest}\n")


@pytest.fixture(scope="module", params=some_of(FIELDS, "crate"), ids=lambda field: field[0])
def crate(request, tmp_path_factory):
    prime, nonresidue = request.param
    p = eval(prime.replace("^", "**"))
    folder = tmp_path_factory.mktemp("crate")
    (folder / "mine.py").write_text(FORMULAS)
    flags = ["--language", "rust", "--formula", folder / "mine.py", "--algorithm", "formula.type=fused"]
    flags += [f"--nonresidue={nonresidue}"] if nonresidue else []
    with fresh_zeroword() as zeroword:
        # It proves the kernels of two machines.
        process = zeroword.start("gen", prime, *flags, "--out", folder, "--format", "json")
        assert json.loads(finish(process, timeout=4 * PATIENCE).stdout)["proved"]
    return SimpleNamespace(folder=folder, p=p, n=Field(p, 2, nonresidue).i2)


def field_of(p, n, degree):
    """Fp or Fp2, on Python's integers."""
    size = (p.bit_length() + 7) // 8

    class Element:
        def __init__(self, re, im=0):
            self.re, self.im = re % p, im % p
            self.parts = [self.re, self.im][:degree]

        def __add__(self, other):
            return Element(self.re + other.re, self.im + other.im)

        def __sub__(self, other):
            return Element(self.re - other.re, self.im - other.im)

        def __mul__(self, other):
            b = Element(other) if isinstance(other, int) else other
            return Element(self.re * b.re + n * self.im * b.im, self.re * b.im + self.im * b.re)

        def __pow__(self, exponent):
            power = Element(1)
            for bit in f"{exponent:b}":
                power = power * power * (self if bit == "1" else 1)
            return power

        def norm(self):
            return (self.re**2 - n * self.im**2) % p

        def inverse(self):
            return Element(self.re, -self.im) * (self.norm() and pow(self.norm(), -1, p))

        def symbol(self):
            return (pow(self.re if degree == 1 else self.norm(), p // 2, p) + 1) % p - 1

        def __bytes__(self):
            return b"".join(part.to_bytes(size, "little") for part in self.parts)

        @staticmethod
        def numbers_in(data, order="little"):
            return [int.from_bytes(data[k * size : (k + 1) * size], order) for k in range(degree)]

    return Element


def expected_in(field, p, a, b, string):
    """What crate_driver.rs prints for one field, but for the root."""
    word = int.from_bytes(string[:8], "little")
    is_valid = max(field.numbers_in(bytes(a), "big")) < p
    chain = a
    for _ in range(8):
        chain = chain + chain - b
        chain = chain * (chain - a) * (p // 2)
    return {
        "reversed": bytes(a) if is_valid else field(0),
        "is_valid": [is_valid],
        "add": a + b,
        "sub": a - b,
        "neg": a * -1,
        "mul": a * b,
        "square": a * a,
        "half": a * ((p + 1) // 2),
        "mul_small": a * (word % 2**32),
        "unsigned": field(word),
        "signed": field(int.from_bytes(string[:8], "little", signed=True)),
        "chain": chain,
        "invert": a.inverse(),
        "batch": a.inverse() * 65 + b.inverse(),
        "pow": a ** int.from_bytes(string, "little"),
        "pow_vartime": a ** (p % 2**24),
        "has_root": [a.symbol() >= 0],
        "is_square": [a.symbol() >= 0],
        "legendre": [a.symbol() + 1],
        "is_zero": [not any((a + b).parts)],
        "is_one": [a.parts == field(1).parts],
        "eq": [a.parts == b.parts],
        "select": b if word % 2 else a,
        "swap": b + a * 2 if word % 2 else a - b * 2,
    }


def cases_for(p, count):
    """Four numbers and a string each. The edges are those of the value, and of its Montgomery form."""
    generator = random.Random(SEED)
    over_r = pow(2, -64 * ((p.bit_length() + 63) // 64), p)
    edges = [0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1, 2 ** (p.bit_length() - 1), (2**64 - 1) % p]

    def number():
        if generator.random() < 0.5:
            return generator.randrange(p)
        return generator.choice(edges) * generator.choice([1, over_r]) % p

    cases = [([0] * 4, bytes(8)), ([p - 1] * 4, b"\xff" * 40), ([1, 0, p - 1, 0], bytes(7) + b"\x80")]
    for _ in range(count):
        string = generator.randbytes(generator.randrange(8, p.bit_length() // 4 + 9))
        cases.append(([number() for _ in range(4)], string))
    return cases


def compare_with_python(crate, command, count):
    """Gives the words of the driver's last line, and its standard error."""
    p, cases = crate.p, cases_for(crate.p, count)
    fp, fp2 = (field_of(p, crate.n, degree) for degree in (1, 2))
    lines = [f"{bytes(fp2(*x[:2])).hex()} {bytes(fp2(*x[2:])).hex()} {string.hex()}\n" for x, string in cases]
    result = run(*command, text="".join(lines))
    *answers, last = result.stdout.splitlines()
    for (x, string), answer in zip(cases, answers, strict=True):
        found = {name: bytes.fromhex(digits) for name, digits in re.findall(r"(\S+)=(\w+)", answer)}
        a, b, k = fp2(*x[:2]), fp2(*x[2:]), x[0]
        u, v = (a + b) ** 2, (a - b) * k
        expected = {
            "little": fp(int.from_bytes(string, "little")),
            "big": fp(int.from_bytes(string, "big")),
            "conjugate": fp2(a.re, -a.im),
            "formula": b"".join(map(bytes, [u * v - a * b * 121666, u + v + fp2(2**70), fp(k**2 - 5)])),
        }
        for name, field, first, second in [("Fp", fp, fp(x[0]), fp(x[2])), ("Fp2", fp2, a, b)]:
            for operation, value in expected_in(field, p, first, second, string).items():
                expected[f"{name}.{operation}"] = value
            root = field(*field.numbers_in(found.pop(f"{name}.sqrt")))
            assert (root * root).parts == (first if first.symbol() >= 0 else field(0)).parts
            assert (root.re or root.im) % 2 == 0
        assert found == {name: bytes(value) for name, value in expected.items()}, x
    return last.split(), result.stderr


def test_a_crate_passes_its_own_tests_without_a_registry(crate):
    output = cargo(crate.folder, "test", "--offline", "--features", "subtle").stdout
    assert "formula_type ... ok" in output
    assert "src/lib.rs - (line" in output


@pytest.mark.parametrize(
    "command",
    ["clippy --all-targets -- -D warnings", "clippy --all-features -- -D warnings", "fmt --check"],
)
def test_a_crate_passes_rusts_checks(crate, command):
    need(f"cargo-{command.split()[0]}")
    cargo(crate.folder, *command.split())


@pytest.mark.skipif(not IS_X86, reason="the crate is not built for x86-64")
def test_a_processor_without_adx_gets_the_portable_code(crate):
    runner = f"{need('qemu-x86_64')} -cpu Haswell"
    words = ["test", "--lib", "--features", "subtle", "--", "arithmetic", "formula"]
    result = cargo(crate.folder, *words, CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=runner)
    assert "4 passed" in result.stdout


@pytest.mark.parametrize("has_kernels", [True, False], ids=["kernels", "portable"])
def test_a_release_build_agrees_with_python_and_uses_no_secret(crate, tmp_path, has_kernels):
    if has_kernels and not HAS_KERNELS:
        pytest.skip("this processor lacks ADX")
    write_package(tmp_path, f'fp = {{ path = "{crate.folder}", features = {["portable"][has_kernels:]} }}')
    shutil.copy(HERE / "crate_driver.rs", tmp_path / "src/main.rs")
    # Valgrind runs ADX, but its CPUID denies it.
    flags = "-C target-feature=+adx,+bmi2" if has_kernels and IS_X86 else ""
    cargo(tmp_path, "build", "--release", RUSTFLAGS=flags)
    driver = tmp_path / "target/release/user"
    assert compare_with_python(crate, [driver], 40)[0][0] == str(has_kernels).lower()

    valgrind = [need("valgrind"), "--quiet", "--error-limit=no", "--read-inline-info=no", driver]
    (ran_kernels, leaks, branches, indices), reports = compare_with_python(crate, valgrind, 1)
    assert (ran_kernels, leaks) == (str(has_kernels).lower(), "0"), reports
    assert "0" not in (branches, indices), "Valgrind misses a leak that was planted"


def test_a_dependent_gets_the_real_subtle(crate, tmp_path):
    write_package(tmp_path, f'subtle = "2"\nfp = {{ path = "{crate.folder}", features = ["subtle"] }}')
    (tmp_path / "src/main.rs").write_text("""
        use subtle::{Choice, ConditionallyNegatable, ConstantTimeEq, CtOption};
        fn main() {
            let (root, exists) = fp::Fp2::from(4).sqrt();
            let mut x = CtOption::new(root, exists.into()).unwrap_or(fp::Fp2::ZERO);
            x.conditional_negate(Choice::from(1));
            println!("{} {} {}", -x, x.ct_eq(&(-2).into()).unwrap_u8(), fp::uses_kernels());
        }""")
    sources = ['source.crates-io.replace-with="debian"', f'source.debian.directory="{real_subtle().parent}"']
    result = cargo(tmp_path, "run", *(f"--config={source}" for source in sources))
    assert result.stdout == f"0x2 + 0x0*i 1 {str(HAS_KERNELS).lower()}\n"


def gen_small(zeroword, folder, *flags, prime="2^61-1", **options):
    """One algorithm spares it the measurements."""
    words = ["--language", "rust", "--algorithm", "coarse", "--out", folder]
    return zeroword.run("gen", prime, *words, *flags, **options)


def test_the_stand_in_for_subtle_warns_and_is_never_optimised(zeroword, tmp_path):
    gen_small(zeroword, tmp_path, "--target", "portable")
    check = ["check", "--features", "subtle"]
    assert "This is a stand-in" in cargo(tmp_path, *check).stderr
    assert (
        "refuses an optimised" in cargo(tmp_path, *check, status=101, CARGO_PROFILE_DEV_OPT_LEVEL="s").stderr
    )
    refusal = cargo(tmp_path, *check, "--release", status=101).stderr
    advice = re.search(r"--config '(.*?)'", refusal)[1].replace("DIR", str(real_subtle()))
    assert "stand-in" not in cargo(tmp_path, *check, "--release", "--config", advice).stderr
    assert "stand-in" not in cargo(tmp_path, "check", "--release").stderr


def test_one_program_holds_two_fields_and_two_versions_of_one_name(zeroword, tmp_path):
    gen_small(zeroword, tmp_path / "a")
    gen_small(zeroword, tmp_path / "b", prime="2^89-1")
    manifest = shutil.copytree(tmp_path / "a", tmp_path / "c") / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('"0.1.0+', '"0.2.0+'))
    # This joins the assembler of all three in one file.
    profile = '[profile.dev]\nlto = true\npanic = "abort"\ndebug = false\n[lib]\ncrate-type = ["staticlib"]'
    write_package(tmp_path, "\n".join(f'{x} = {{ package = "fp", path = "{x}" }}' for x in "abc"), profile)
    (tmp_path / "src/lib.rs").write_text("""#![no_std]
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
        #[no_mangle] extern "C" fn square(x: &mut (a::Fp, b::Fp, c::Fp)) {
            *x = (x.0.square(), x.1.square(), x.2.square());
        }""")
    cargo(tmp_path, "build")
    symbols = run("readelf", "--symbols", "--wide", tmp_path / "target/debug/libuser.a").stdout
    assert len(set(re.findall(r"FUNC .* (fp_sqr_\w+)", symbols))) == 3


def test_verify_proves_a_crate_as_it_is_now(zeroword, tmp_path):
    gen_small(zeroword, tmp_path, prime="2^89-1")
    verdicts = {(row["file"], row["verdict"]) for row in zeroword.json("verify", "--library", tmp_path)}
    assert verdicts == {("kernels/x86_64.s", "proved"), ("kernels/aarch64.s", "proved")}
    for file, old, new, reason in [
        ("kernels/x86_64.s", "  adc ", "  add ", "kernels/x86_64.s,not proved"),
        ("kernels/aarch64.s", "  adc ", "  add ", "kernels/aarch64.s,not proved"),
        ("kernels/aarch64.s", "  ret\n", "  ret\\tag\n", "must follow each symbol"),
        ("kernels/x86_64_coff.s", "mov rdi, rcx", "mov rdi, rdx", "the macros in kernels/x86_64_coff.s"),
        ("src/constants.rs", "NONRESIDUE: i32 = -1", "NONRESIDUE: i32 = -4", "another NONRESIDUE"),
    ]:
        text = (tmp_path / file).read_text()
        (tmp_path / file).write_text(text.replace(old, new))
        assert reason in zeroword.run("verify", "--library", tmp_path, "--format", "csv", status=1).stdout
        (tmp_path / file).write_text(text)


def test_a_portable_crate_with_capitals_is_written_again_after_cargo(zeroword, tmp_path):
    flags = ["--target", "portable", "--name", "Fp"]
    gen_small(zeroword, tmp_path, *flags, prime="251")
    assert not (tmp_path / "kernels").exists()
    (tmp_path / "Cargo.lock").unlink()
    assert "warning" not in cargo(tmp_path, "test", "--offline", "--doc").stderr
    gen_small(zeroword, tmp_path, *flags, prime="251")
    assert "for another prime" in gen_small(zeroword, tmp_path, *flags, status=2).stderr
    assert "no kernels" in zeroword.run("verify", "--library", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--ladder"], "leave out --ladder"),
        (["--tower", "12"], "leave out --tower"),
        (["--target", "avx2"], "and not avx2"),
        (["--radix", "32"], "leave out --radix"),
        (["--name", "match"], "a keyword of Rust"),
        (["--name", "core"], "another crate"),
        (["--formula", "crate.py"], "rename the function crate"),
    ],
)
def test_what_a_crate_cannot_have_is_refused(zeroword, tmp_path, flags, message):
    (tmp_path / "crate.py").write_text("def crate(x: Fp): return x\n")
    assert message in gen_small(zeroword, tmp_path / "out", *flags, status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "out").exists()
