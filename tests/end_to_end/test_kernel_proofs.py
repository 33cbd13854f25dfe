"""`gen` proves its kernels, and `verify --library` proves them again."""

import csv
import io
import re
import shlex
import shutil

import pytest
from harness import fresh_zeroword

P127 = 2**127 - 1
FRIENDLY = 3 * 2**94 - 1
GENERIC = 2**100 - 2**61 + 2**33 + 51


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with fresh_zeroword() as fresh:
        assert fresh.json("gen", FRIENDLY, "--target", "aarch64", "--name", "fq", "--out", folder)["proved"]
    return folder


@pytest.fixture
def library(original, tmp_path):
    return shutil.copytree(original, tmp_path / "library")


def edit(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text(), count=1, flags=re.M)
    assert count == 1
    file.write_text(text)


def verdicts(zeroword, folder, status=0):
    return {row["kernel"]: row for row in zeroword.json("verify", "--library", folder, status=status)}


def refused(zeroword, folder):
    rows = verdicts(zeroword, folder, status=1)
    return {kernel: row["reason"] for kernel, row in rows.items() if row["verdict"] == "not proved"}


def exported(file):
    return set(re.findall(r"^\.zw_kernel (\w+)", file.read_text(), re.M))


@pytest.mark.parametrize(
    ("target", "prime"),
    [("x64", GENERIC), ("aarch64", P127), ("armv7", GENERIC), ("avx2", P127), ("avx512ifma", FRIENDLY)],
)
def test_every_exported_kernel_is_proved(zeroword, tmp_path, target, prime):
    result = zeroword.json("gen", prime, "--target", target, "--out", tmp_path)
    assert (result["proved"], result["tested_only"]) == (True, None)
    rows = verdicts(zeroword, tmp_path)
    assert set(rows) == exported(tmp_path / "fp_kernels.S") >= {"fp_mul", "fp2_mul", "fp_canonical"}
    assert {row["verdict"] for row in rows.values()} == {"proved"}


@pytest.mark.parametrize("part", [["--tower", 6], ["--formula", "montgomery"]], ids=["tower", "formula"])
def test_fused_kernels_are_proved(zeroword, tmp_path, part):
    assert zeroword.json("gen", FRIENDLY, "--target", "aarch64", *part, "--out", tmp_path)["proved"]
    rows = verdicts(zeroword, tmp_path)
    assert any("_sum_" in kernel for kernel in rows)
    assert {row["verdict"] for row in rows.values()} == {"proved"}


def test_every_format_has_a_row_for_each_kernel(zeroword, library):
    kernels = exported(library / "fq_kernels.S")
    text = {
        name: zeroword.run("verify", "--library", library, "--format", name).stdout
        for name in ("table", "csv", "jsonl", "latex")
    }
    assert {row["kernel"] for row in csv.DictReader(io.StringIO(text["csv"]))} == kernels
    assert all(each.count("proved") == len(kernels) for each in text.values())


def test_a_dropped_carry_fails_its_kernel_alone(zeroword, library):
    edit(library / "fq_kernels.S", r"(^\.zw_kernel fq_add,(?:.*\n)+?\s*)adcs?\b", r"\1add")
    assert list(refused(zeroword, library)) == ["fq_add"]


def test_a_changed_macro_fails_every_kernel(zeroword, library):
    edit(library / "fq_kernels.S", "hint #34", "mov x0, x1")
    reasons = refused(zeroword, library)
    assert set(reasons) == exported(library / "fq_kernels.S") and "macros" in reasons["fq_mul"]


def test_an_unknown_directive_fails_every_kernel(zeroword, library):
    edit(library / "fq_kernels.S", r"^\.zw_end fq_add", "  .inst 0xd503201f\n.zw_end fq_add")
    assert set(refused(zeroword, library)) == exported(library / "fq_kernels.S")


@pytest.mark.parametrize(
    ("pattern", "replacement", "kernel", "reason"),
    [
        (r"(let p = 0x\w+)f$", r"\1d", "fq_mul", "not shown"),
        (r"r\*R = a\*a", "r*R = 2*a*a", "fq_sqr", "not shown"),
        (r"^ \* \| kernel fq_sub\(.*\n(?: \* \|  .*\n)+", "", "fq_sub", "no contract"),
        (r"^ \* \| kernel fq_sub\(.*\n(?: \* \|  .*\n)+", " * | tested fq_sub\n", "fq_sub", "no contract"),
        (r"FQ_LIMBS 2", "FQ_LIMBS 1", "fq_mul", "FQ_LIMBS"),
        (r"FQ_RADIX 64", "FQ_RADIX 63", "fq_mul", "FQ_RADIX"),
        (r"FQ_LANES 1", "FQ_LANES 1 + 1", "fq_mul", "FQ_LANES"),
        (r"FQ2_NONRESIDUE \(-1\)", "FQ2_NONRESIDUE (3)", "fq2_mul", "FQ2_NONRESIDUE"),
    ],
    ids=["prime", "claim", "lost", "demoted", "limbs", "radix", "lanes", "nonresidue"],
)
def test_an_edited_header_is_not_proved(zeroword, library, pattern, replacement, kernel, reason):
    edit(library / "fq.h", pattern, replacement)
    assert reason in refused(zeroword, library)[kernel]


def test_every_assembler_file_counts(zeroword, library):
    prelude = (library / "fq_kernels.S").read_text().split("/* ---- fq_")[0]
    (library / "more.S").write_text(prelude + ".text\n.zw_kernel fq_more, 0, scalar\n  ret\n")
    assert list(refused(zeroword, library)) == ["fq_more"]
    edit(library / "fq.h", r"^ \* \| kernel", " * | tested fq_more\n * | kernel")
    assert verdicts(zeroword, library)["fq_more"]["verdict"] == "tested only"
    (library / "fq_kernels.S").unlink()
    assert "no assembler file" in refused(zeroword, library)["fq_mul"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ([P127, "--target", "neon"], "target neon"),
        ([P127, "--target", "armv7", "--no-proof"], "--no-proof"),
        (["2^1279-1", "--target", "aarch64", "--algorithm", "looped"], "1024 bits"),
    ],
    ids=["target", "flag", "size"],
)
def test_a_library_without_a_proof_says_why(zeroword, tmp_path, words, reason):
    result = zeroword.json("gen", *words, "--out", tmp_path / "first")
    header = (tmp_path / "first/fp.h").read_text()
    assert not result["proved"] and reason in result["tested_only"]
    assert re.search(f"Nothing here is proved.*{reason}.*tested only", header)
    assert "no contracts" in zeroword.run("verify", "--library", tmp_path / "first", status=1).stderr
    zeroword.run(*shlex.split(re.findall(r"zeroword (gen .*)", header)[0]), cwd=tmp_path)
    assert (tmp_path / "fp/fp.h").read_text() == header


def test_what_is_no_library_is_named(zeroword, tmp_path):
    assert "no header" in zeroword.run("verify", "--library", tmp_path, status=1).stderr
    assert "cannot read" in zeroword.run("verify", "--library", tmp_path / "absent", status=2).stderr
    assert "no number" in zeroword.run("verify", 7, "--library", tmp_path, status=2).stderr
