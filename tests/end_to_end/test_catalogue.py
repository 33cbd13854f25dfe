"""list, show, verify, and the views for psql."""

import naive
import pytest
from harness import DENSE, PAPER_765


@pytest.fixture(scope="module")
def primes(catalogue):
    return catalogue.json("list")


@pytest.mark.parametrize(
    ("flags", "condition"),
    [
        ("--job 1", lambda row: True),
        ("--x 112,140..150", lambda row: row["x"] in (112, 144)),
        ("--bits 250..290", lambda row: 250 <= row["bits"] <= 290),
        ("--smoothness 11", lambda row: row["smoothness"] <= 11),
        ("--spare-bits 9", lambda row: row["spare_bits"] >= 9),
        ("--word 9 --zero-words 1", lambda row: naive.zero_words(int(row["m"], 16), 9)),
    ],
)
def test_list_filters(catalogue, primes, flags, condition):
    expected = [row["p"] for row in primes if condition(row)]
    assert expected
    assert [row["p"] for row in catalogue.json("list", *flags.split())] == expected
    assert catalogue.run("list", *flags.split(), "--count").stdout == f"{len(expected)}\n"


def test_list_sorts_and_limits(catalogue, primes):
    assert (
        catalogue.json("list", "--sort", "cost", "--limit", 5) == sorted(primes, key=lambda r: r["cost"])[:5]
    )
    assert catalogue.json("list", "--sort", "-p") == primes[::-1]
    assert catalogue.json("list", "--limit", 0) == []


def test_only_a_table_is_shortened(catalogue, primes):
    table = catalogue.run("list")
    assert len(table.stdout.splitlines()) == 1 + 50 < len(primes)
    assert f"first 50 of {len(primes):,}" in table.stderr


def test_views_have_the_same_rows(catalogue, primes):
    fields = ["expression", "x", "bits", "spare_bits", "smoothness", "cost", "proof", "factors", "m_bits"]
    assert catalogue.sql(f"select p, {', '.join(fields)} from primes order by p") == [
        "|".join([str(int(row["p"], 16)), *(str(row[field]) for field in fields)]) for row in primes
    ]
    hits = catalogue.json("jobs", "show", 1, "--hits")
    assert catalogue.sql("select factors from hits order by m") == [hit["factors"] for hit in hits]
    assert len(hits) == len(catalogue.json("search", *DENSE, "--hits", "--no-store"))
    assert catalogue.sql("select job, state, hits, primes from jobs") == [
        f"1|finished|{len(hits)}|{len(primes)}"
    ]


def test_another_database_by_flag_and_by_variable(catalogue, zeroword, primes):
    url = catalogue.run("db", "url").stdout.strip()
    assert zeroword.json("--db", url, "list") == zeroword.json("list", env={"ZEROWORD_DB": url}) == primes
    assert not (zeroword.home / "postgres").exists()


def test_multiplications_of_table_2(zeroword):
    def counts(prime):
        rows = zeroword.json("show", prime, "--no-store")["multiplications"]
        return {row["algorithm"]: row["multiplications"] for row in rows if row["radix"] == 32}

    assert counts("p751")["product-scanning"] == 312
    assert counts(PAPER_765)["product-scanning"] == 264
    assert counts(PAPER_765)["product-scanning-no-skip"] == 288


def test_show_gives_limbs_and_constants(zeroword):
    p = naive.value(PAPER_765)
    shown = zeroword.json("show", hex(p), "--no-store")
    assert shown["expression"] == PAPER_765
    unsaturated, *middle, double, full = (radix["radix"] for radix in shown["radices"])
    assert (unsaturated < 32, 52 < double < 64, full) == (True, True, 64)
    assert {32, 43, 52, 56} <= set(middle)
    for radix in shown["radices"]:
        width = radix["radix"]
        assert sum(int(limb, 16) << width * i for i, limb in enumerate(radix["limbs"])) == p
        assert radix["zero_limbs"] == [
            i for i in range(len(radix["limbs"])) if (p + 1 >> width * i) % 2**width == 0
        ]
        assert int(radix["mu"], 16) == -pow(p, -1, 2**width) % 2**width
        assert int(radix["r_squared_mod_p"], 16) == pow(4, radix["r_bits"], p)


def test_show_says_what_the_shape_saves(zeroword):
    def savings(prime, radix):
        row = next(
            row for row in zeroword.json("show", prime, "--no-store")["savings"] if row["radix"] == radix
        )
        return [row[name] for name in ("generic", "aligned_x", "free_words", "zero_words", "multiplications")]

    # 24 limbs: 12 of them and the product by mu go with 2^384, and one with the zero word.
    assert savings(PAPER_765, 32) == [24 * 25, 24 * 13, 0, 24, 264]
    assert savings(PAPER_765, 64) == [12 * 13, 12 * 7, 0, 0, 72]
    assert savings("bls12-381", 64) == [6 * 7, 0, 0, 0, 6 * 7]
    # The limbs of p + 1 are 0, 0, 0, 1, 0, 0, 1, 2^32 - 1.
    assert savings("p-256", 32) == [8 * 9, 8 * 4, 8 * 3, 8, 8]
    assert (
        "264 of 600; saves 312 by 2^x, 24 by zero words" in zeroword.run("show", "bf765", "--no-store").stdout
    )


def test_published_primes_are_named_wherever_they_appear(zeroword):
    shown = zeroword.json("show", hex(2**372 * 3**239 - 1), "--no-store")
    assert (shown["name"], shown["scheme"]) == ("p751", "SIKE")
    assert "PQCrypto-SIDH" in shown["source"]
    search = ["search", "--primes", "3..13", "--fixed", "3^150*17^3*29^3*37^2*43", "--x", 384]
    assert f"{PAPER_765}  # bf765" in zeroword.run(*search).stdout
    assert [row["name"] for row in zeroword.json("list", "--named")] == ["bf765"]
    assert zeroword.sql("select name from primes where name is not null") == ["bf765"]


def test_a_stored_certificate_checks(catalogue, primes, tmp_path):
    shown = catalogue.json("show", primes[0]["p"], "--certificate", tmp_path / "proof")
    assert (shown["stored"], shown["jobs"]) == (True, [1])
    assert catalogue.json("verify", "--check", tmp_path / "proof")["p"] == primes[0]["p"]


def test_verify_proves_and_refutes_without_a_database(zeroword, tmp_path):
    proof = tmp_path / "proof"
    assert zeroword.json("verify", PAPER_765, "--certificate", proof)["verdict"] == "prime"
    assert zeroword.json("verify", "--check", proof)["expression"] == PAPER_765
    text = proof.read_text()
    # Both fool the strong test to base 2.
    for composite in ("2^67-1", "2^257-1"):
        assert zeroword.json("verify", composite, "--certificate", proof, status=1)["verdict"] == "not prime"
    assert proof.read_text() == text
    p = naive.value(PAPER_765)
    altered = text.replace(hex(p), hex(p + 2**400)).replace(str(p), str(p + 2**400))
    assert altered != text
    proof.write_text(altered)
    assert zeroword.json("verify", "--check", proof, status=1)["verdict"] == "invalid certificate"
    assert not (zeroword.home / "postgres").exists()


@pytest.mark.parametrize(
    "text", ["[0xffffffff, 0xac0e7a06, 0x00000012]", "2³²·3²⁰·23 − 1", "34443937432\\\n1452843007"]
)
def test_notations_survive_the_command_line(zeroword, text):
    assert zeroword.json("verify", text)["expression"] == "2^32*3^20*23-1"
