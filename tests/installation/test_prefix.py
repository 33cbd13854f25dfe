"""`cmake --install`: the program, its files, the man page and the systemd unit."""

import re
import subprocess

from harness import ROOT
from installing import BUILD, check_main_job, check_permissions, require, run


def test_the_main_job_runs_as_an_ordinary_user(prefix):
    check_main_job(prefix / "bin/zeroword")


def test_data_and_docs_are_those_of_the_source(prefix):
    copies = {ROOT / "data/best_primes.csv": prefix / "share/zeroword/best_primes.csv"}
    copies |= {
        path: prefix / "share/zeroword" / path.relative_to(ROOT)
        for path in ROOT.glob("proto/zeroword/**/*.proto")
    }
    for path in [ROOT / "LICENSE", ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        copies[path] = prefix / "share/doc/zeroword" / path.relative_to(ROOT)
    for source, copy in copies.items():
        assert copy.read_bytes() == source.read_bytes()
    check_permissions(prefix)


def test_only_the_public_header_is_installed_and_nothing_points_at_the_checkout(prefix):
    assert [path.name for path in prefix.rglob("*.hpp")] == ["zeroword.hpp"]
    files = list(prefix.rglob("*.cmake"))
    assert files
    for path in files:
        assert not re.search(f"{re.escape(str(ROOT))}/|{re.escape(str(BUILD))}/|/opt/zw", path.read_text()), (
            path
        )


def flags_in_help(binary, words=()):
    """Each command, with the flags that its --help lists."""
    text = run(binary, *words, "--help")
    yield " ".join(["zeroword", *words]), re.findall(r"^  (--[\w-]+)", text, re.MULTILINE)
    listed = re.search(r"^Commands:\n(.*?)\n\n", text, re.MULTILINE | re.DOTALL)
    for name in re.findall(r"^  (\S+)", listed[1], re.MULTILINE) if listed else []:
        yield from flags_in_help(binary, (*words, name))


def test_the_man_page_has_every_command_and_flag_and_no_warning(prefix):
    require("groff")
    page = prefix / "share/man/man1/zeroword.1"
    shown = subprocess.run(
        ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", page], capture_output=True, text=True, check=True
    )
    assert shown.stderr == ""
    commands = dict(flags_in_help(prefix / "bin/zeroword"))
    assert "--threads" in commands["zeroword jobs resume"]
    common = shown.stdout.partition("\nCOMMANDS\n")[0]
    for command, flags in commands.items():
        section = re.search(rf"^ {{3}}{command}\b.*?(?=^ {{0,3}}\S)", shown.stdout, re.MULTILINE | re.DOTALL)
        assert section, command
        for flag in flags:
            assert re.search(rf"^ +{flag}\b", common + section[0], re.MULTILINE), (command, flag)
    assert "zeroword verify '2^372*3^239-1'" in shown.stdout


def test_systemd_accepts_the_unit(prefix, tmp_path):
    require("systemd-analyze")
    unit = (prefix / "lib/systemd/system/zeroword.service").read_text()
    # systemd looks for a bare name in the system's folders alone.
    unit = re.sub(r"^(Exec\w+=)(-?)zeroword", rf'\1"\2{prefix}/bin/zeroword"', unit, flags=re.MULTILINE)
    (tmp_path / "zeroword.service").write_text(unit)
    words = ["systemd-analyze", "verify", "--man=no", tmp_path / "zeroword.service"]
    verdict = subprocess.run(words, capture_output=True, text=True)
    assert verdict.returncode == 0 and "zeroword" not in verdict.stdout + verdict.stderr, verdict.stderr
