"""A flag that names a file replaces only what the same flag wrote."""

import pytest

QUICK = ["--no-store", "--algorithm", "schoolbook-rows", "--radix", 64, "--op", "mul"]
NOTES = "\\documentclass{article}\n"


def test_a_certificate_replaces_only_a_certificate(catalogue, tmp_path):
    file = tmp_path / "notes.tex"
    for words in (["verify", "2^89-1"], ["show", catalogue.json("list")[0]["p"]]):
        file.write_text(NOTES)
        (link := tmp_path / words[0]).symlink_to(file)
        for name in (file, link):
            assert "--force" in catalogue.run(*words, "--certificate", name, status=2).stderr
        assert file.read_text() == NOTES
        catalogue.run(*words, "--certificate", file, "--force")
        catalogue.run("verify", "2^127-1", "--certificate", file)
        assert catalogue.json("verify", "--check", file)["bits"] == 127
        file.write_text(file.read_text() + "My remark.\n")
        catalogue.run(*words, "--certificate", file, status=2)
        file.write_text("")
        catalogue.run(*words, "--certificate", file)
        assert catalogue.run(*words, "--certificate", "/dev/stdout").stdout.startswith(file.read_text())


@pytest.mark.parametrize("text", [NOTES, "<!doctype html>\n<title>Mine</title>\n</main></body></html>\n"])
def test_a_report_spares_other_files(zeroword, tmp_path, text):
    (file := tmp_path / "index.html").write_text(text)
    for words in (["bench", "p434"], ["search", "--primes", "3..7", "--bench"]):
        assert "--force" in zeroword.run(*words, "--report", file, status=2).stderr
    assert file.read_text() == text and not (zeroword.home / "postgres").exists()


def test_a_report_replaces_a_report_or_is_forced(zeroword, tmp_path):
    (file := tmp_path / "page.html").write_text(NOTES)
    zeroword.run("bench", "2^61-1", *QUICK, "--report", file, "--force")
    zeroword.run("bench", "2^61-1", *QUICK, "--report", file, env={"ZEROWORD_MACHINE": "the-second"})
    assert "the-second" in file.read_text()
