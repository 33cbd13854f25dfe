"""`gen --api sqisign` against Python's integers, in a stand-in for what it needs of SQIsign's tree."""

import platform
import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import SEED, some_of
from test_calc import Field
from test_gen import need

CALLS = Path(__file__).with_name("sqisign_layer.c")
STRICT = "-std=c11 -Wall -Wextra -pedantic -Werror"
TRUE = 0xFFFFFFFF
CONSTANT = 12345
PADDED = 3 * 2**64 - 1  # round 2 encodes its 9 bytes in 16
FULL = 2**128 - 173  # with no spare bit, and 3 mod 8; would get the plain form on every target

TREE = """cmake_minimum_required(VERSION 3.13)
project(tree C)
set(INC_PUBLIC ${PROJECT_SOURCE_DIR})
add_executable(answer main.c)
add_library(integers INTERFACE)
target_include_directories(integers INTERFACE ${PROJECT_SOURCE_DIR})
foreach(SVARIANT_LOWER ${levels})
  string(TOUPPER ${SVARIANT_LOWER} SVARIANT_UPPER)
  set(LIB_GF_${SVARIANT_UPPER} layer_${SVARIANT_LOWER})
  set(LIB_MP_${SVARIANT_UPPER} integers)
  add_subdirectory(src/gf/opt/${SVARIANT_LOWER})
  add_library(calls_${SVARIANT_LOWER} STATIC ${calls})
  target_include_directories(calls_${SVARIANT_LOWER} PRIVATE
    ${INC_GF} ${INC_GF_${SVARIANT_UPPER}} src/precomp/ref/${SVARIANT_LOWER}/include)
  target_link_libraries(calls_${SVARIANT_LOWER} PRIVATE layer_${SVARIANT_LOWER})
  target_link_libraries(answer calls_${SVARIANT_LOWER})
endforeach()
"""
NAMESPACE = """#pragma once
#define JOINED(level, name) level##_##name
#define EXPANDED(level, name) JOINED(level, name)
#define SQISIGN_NAMESPACE(name) EXPANDED(SQISIGN_VARIANT, name)
"""


class Level:
    """One prime in the stand-in tree, and what its layer must compute."""

    def __init__(self, tree, name, p, round_):
        self.name, self.p, self.round = name, p, round_
        self.fp2 = Field(p, 2, -1)
        self.folder = tree / "src/gf/opt" / name
        self.constants = tree / "src/precomp/ref" / name
        words = -(-p.bit_length() // 64)
        self.size = 8 * words if round_ == 2 else -(-p.bit_length() // 8)
        held = CONSTANT * 2 ** (64 * words) % p
        limbs = ", ".join(hex(held >> 64 * i & 2**64 - 1) for i in range(words))
        (self.constants / "include").mkdir(parents=True)
        (self.constants / "sqisign_parameters.txt").write_text(f"lvl = 1\np = {p:#x}\n")
        (self.constants / "include/encoded_sizes.h").write_text(f"#define FP_ENCODED_BYTES {self.size}\n")
        (self.constants / "include/fp_constants.h").write_text(
            f"#define NWORDS_FIELD {words}\n#define CONSTANT {limbs}\n"
        )
        names = set(re.findall(r"\bfp2?_(?!t\b)\w+", CALLS.read_text()))
        names = (
            names | {"p", "p2", "ONE", "ZERO"} if round_ == 3 else names - {"fp2_mul_by_i", "fp2_less_than"}
        )
        macros = "".join(f"#define {each} SQISIGN_NAMESPACE({each})\n" for each in sorted(names))
        (tree / "sqisign_namespace.h").write_text(NAMESPACE + macros)
        (tree / "tutil.h").write_text("#define RADIX 64\n#define digit_t uint64_t\n")

    def root(self, a):
        """As in SQIsign's specification; round 2 then makes it even."""
        p = self.p
        total = a[0] + (pow(a[0] ** 2 + a[1] ** 2, (p + 1) // 4, p) if a[1] else a[0])
        factor = pow(2 * total, (p - 3) // 4, p)
        x, y = total * factor % p, a[1] * factor % p
        x, y = (x, y) if (2 * x * x - total) % p == 0 else (y, -x % p)
        return (-x % p, -y % p) if self.round == 2 and (x or y) % 2 else (x, y)

    def encoded(self, *parts):
        return b"".join(part.to_bytes(self.size, "little") for part in parts)

    def in_fp(self, a, b, k, string):
        p = self.p
        return {
            "ZERO": 0,
            "ONE": 1,
            "fp_copy": b,
            "fp_set_zero": 0,
            "fp_set_one": 1,
            "fp_set_small": k,
            "fp_add": a + b,
            "fp_sub": a - b,
            "fp_neg": -b,
            "fp_half": b * pow(2, -1, p),
            "fp_div3": b * pow(3, -1, p),
            "fp_mul": a * b,
            "fp_mul_small": b * k,
            "fp_sqr": b * b,
            "fp_inv": pow(a, p - 2, p),
            "fp_exp3div4": pow(a, (p - 3) // 4, p),
            "fp_sqrt": pow(a, (p + 1) // 4, p),
            "fp_select": (a, b)[k & 1],
            "fp_cswap": (a, b)[k & 1],
            "swapped": (b, a)[k & 1],
            "fp_decode_reduce": int.from_bytes(string, "little"),
            "fp_is_zero": a == 0,
            "fp_is_equal": a == b,
            "fp_is_square": pow(a, (p - 1) // 2, p) != p - 1,
        }

    def in_fp2(self, a, b, k, exponent):
        p = self.p
        is_square = self.fp2.pow(a, (p * p - 1) // 2) != (p - 1, 0)
        assert (self.fp2.mul(self.root(a), self.root(a)) == a) == is_square
        inverse = self.fp2.pow(self.fp2.mul(a, b), p * p - 2)
        results = {
            "constant": (CONSTANT, 0),
            "fp2_copy": b,
            "fp2_set_zero": (0, 0),
            "fp2_set_one": (1, 0),
            "fp2_set_small": (k, 0),
            "fp2_add": (a[0] + b[0], a[1] + b[1]),
            "fp2_add_one": (b[0] + 1, b[1]),
            "fp2_sub": (a[0] - b[0], a[1] - b[1]),
            "fp2_neg": (-b[0], -b[1]),
            "fp2_half": self.fp2.mul(b, (pow(2, -1, p), 0)),
            "fp2_mul": self.fp2.mul(a, b),
            "fp2_mul_small": self.fp2.mul(b, (k, 0)),
            "fp2_sqr": self.fp2.mul(b, b),
            "fp2_inv": self.fp2.pow(a, p * p - 2),
            "fp2_pow_vartime": self.fp2.pow(a, exponent),
            "fp2_sqrt": self.root(a),
            "fp2_sqrt_verify": is_square,
            "verified_root": self.root(a),
            "fp2_select": (a, b)[k & 1],
            "fp2_cswap": (a, b)[k & 1],
            "swapped2": (b, a)[k & 1],
            "fp2_is_zero": a == (0, 0),
            "fp2_is_one": a == (1, 0),
            "fp2_is_equal": a == b,
            "fp2_is_square": is_square,
            "fp2_print": f"0x{a[0]:0{2 * self.size}x} + i*0x{a[1]:0{2 * self.size}x}",
            "fp2_batched_inv": self.fp2.mul(inverse, b),
            "second_inverse": self.fp2.mul(inverse, a),
            "beyond_the_batch": a,
        }
        if self.round == 3:
            results["fp2_frob"] = (b[0], -b[1])
            results["fp2_mul_by_i"] = self.fp2.mul(a, (0, 1 if k & 1 else -1))
            results["fp2_less_than"] = a[::-1] < b[::-1]
        return results

    def text(self, value):
        if isinstance(value, str):
            return value
        if isinstance(value, bool):
            return str(TRUE * value)
        return self.encoded(
            *(part % self.p for part in (value if isinstance(value, tuple) else [value]))
        ).hex()

    def check(self, *program):
        p, dice = self.p, random.Random(SEED)
        edges = [0, 1, 2, p - 1, p, 2 ** (8 * self.size - 1) + 1]
        cases = [(x, y, *dice.choices(edges, k=2)) for x in edges for y in edges]
        for _ in range(12):
            x, y, z, w = (dice.randrange(p) for _ in range(4))
            cases += [(x, y, z, w), (x, y, x, y), (x, y, z, y), (x, 0, 0, 0), (0, y, z, w)]
        records, wanted = b"", []
        for given in cases:
            exponent = dice.choice([0, 2**128 - 1, dice.getrandbits(128), dice.getrandbits(128)])
            string = dice.randbytes(dice.choice([0, self.size, dice.randrange(256)]))
            records += self.encoded(*given) + exponent.to_bytes(16, "little")
            records += bytes([len(string)]) + string.ljust(255, b"\xff")
            x, y, z, w = (part if part < p else 0 for part in given)
            results = {"fp2_decode": max(given[:2]) < p, "fp_decode": given[2] < p}
            results |= self.in_fp(x, z, exponent & TRUE, string)
            results |= self.in_fp2((x, y), (z, w), exponent & TRUE, exponent)
            wanted.append({name: self.text(value) for name, value in results.items()})
        answers = subprocess.check_output(program, input=records).decode().strip().split("\n\n")
        for given, answer, expected in zip(cases, answers, wanted, strict=True):
            assert dict(line.split(" ", 1) for line in answer.splitlines()) == expected, given


def write_main(tree, levels):
    """Its argument is the index of the level that answers."""
    declarations = "".join(f"void {level.name}_answer(void);\n" for level in levels)
    calls = ", ".join(f"{level.name}_answer" for level in levels)
    (tree / "main.c").write_text(
        f"{declarations}void (*const answers[])(void) = {{{calls}}};\n"
        "int main(int count, char **words) { answers[*words[count - 1] - '0'](); }\n"
    )


def build(*words, status=0, **options):
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join(done.stderr.split())


def test_two_levels_with_the_default_name_build_into_one_program(command, tmp_path):
    levels = [Level(tmp_path, "low", PADDED, 2), Level(tmp_path, "high", FULL, 2)]
    for level in levels:
        result = command.json("gen", level.p, "--api", "sqisign", "--out", level.folder)
    if result["proved"]:
        command.run("verify", "--library", levels[1].folder)
    write_main(tmp_path, levels)
    (tmp_path / "CMakeLists.txt").write_text(TREE)
    output = tmp_path / "build"
    configure = [need("cmake"), "-S", tmp_path, "-B", output, "-Dlevels=low;high", f"-Dcalls={CALLS}"]
    stale = tmp_path / "src/gf/ref/include"
    stale.mkdir(parents=True)
    (stale / "fp2.h").write_text("#error the header of an earlier build type\n")
    (stale / "fp.h").touch()
    build(*configure, f"-DCMAKE_C_FLAGS={STRICT}", f"-DINC_GF={stale}")
    build("cmake", "--build", output)
    for index, level in enumerate(levels):
        level.check(output / "answer", str(index))

    stale.rename(tmp_path / "src/gf/opt/include")
    assert "opt/include/fp.h would hide" in build(*configure, status=1)
    (levels[0].constants / "sqisign_parameters.txt").write_text(f"p = {PADDED * 16 + 15:#x}\n")
    assert f"is for p = {PADDED:#x}, but low has" in build(*configure, status=1)


@pytest.mark.parametrize(
    ("target", "p", "flags"),
    some_of(
        [("portable", FULL, "--name fp2"), ("aarch64", PADDED, "--name fq --formula montgomery")], "sqisign"
    ),
)
def test_round_3_has_three_more_functions_and_another_root(command, tmp_path, target, p, flags):
    is_emulated = target == "aarch64" != platform.machine()
    compiler = [need("aarch64-linux-gnu-gcc"), "-static"] if is_emulated else [need("cc")]
    emulator = [need("qemu-aarch64")] if is_emulated else []
    level = Level(tmp_path, "only", p, 3)
    command.run("gen", p, "--api", "sqisign", "--target", target, *flags.split(), "--out", level.folder)
    write_main(tmp_path, [level])
    compiler += [*STRICT.split(), "-DSQISIGN_VARIANT=only"]
    compiler += [
        f"-I{folder}" for folder in (tmp_path, level.folder / "include", level.constants / "include")
    ]
    [kernels], layer = level.folder.glob("*_kernels.*"), level.folder / "sqisign"
    only_round_2 = [*compiler, "-DSQISIGN_GF_IMPL_BROADWELL", "-E", layer / "layer.c"]
    assert "define SQISIGN_GF_IMPL_SAT64" in build(*only_round_2, status=1)
    compiler.append("-DSQISIGN_GF_IMPL_SAT64")
    build(*compiler, "-include", layer / "rename.h", "-c", kernels, "-o", tmp_path / "kernels.o")
    build(*compiler, layer / "layer.c", CALLS, "main.c", "kernels.o", "-o", "answer", cwd=tmp_path)
    level.check(*emulator, tmp_path / "answer", "0")


def test_the_pinned_command_writes_the_same_layer_over_the_old(command, tmp_path):
    def contents():
        return {file: file.read_text() for file in tmp_path.rglob("*") if file.is_file()}

    command.run("gen", "2^31-1", "--api", "sqisign", "--target", "aarch64", "--no-proof", "--out", tmp_path)
    first = contents()
    command.run(*shlex.split(re.search(r"zeroword (gen .*)", first[tmp_path / "fp.h"])[1]), "--out", tmp_path)
    assert contents() == first


def test_an_algorithm_that_auto_overrides_leaves_montgomery_form(command, tmp_path):
    flags = "--api sqisign --target aarch64 --no-proof --algorithm lazy-karatsuba-rows,fp2-mul=auto"
    command.run("gen", FULL, *flags.split(), "--out", tmp_path)
    assert "#define FP_IS_MONTGOMERY 1" in (tmp_path / "fp.h").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["2^255-19"], "p = 3 mod 4"),
        (["3"], "divides by 3"),
        (["7", "--nonresidue", "3"], "leave out --nonresidue"),
        (["7", "--target", "avx2"], "x64, aarch64 or portable"),
        (["7", "--target", "portable", "--radix", "58"], "needs radix 64"),
        (["2^127-1", "--algorithm", "mul=pseudo-mersenne"], "needs Montgomery's form"),
    ],
)
def test_a_refusal_names_its_cause(command, tmp_path, words, cause):
    assert cause in command.run("gen", *words, "--api", "sqisign", "--out", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()
