"""The installed completion scripts, in the shells themselves."""

import os
import pty
import select
import subprocess
from contextlib import contextmanager

import pytest
from harness import PATIENCE
from installing import require, run

# What is typed before Tab, and the last argument that the line then has.
CASES = [
    ("zeroword sea", "search"),
    ("zeroword --format csv jobs res", "resume"),
    ("zeroword jobs resume 3 --thr", "--threads"),
    ("zeroword search --fixed '3 * 5' --preset pap", "paper"),
    ("zeroword search --order si", "size"),
    ("zeroword list --format=la", "--format=latex"),
    ("zeroword bench --target x64,por", "x64,portable"),
    ("zeroword calc fp2-mu", "fp2-mul"),
    ("zeroword calc mul p75", "p751"),
    ("zeroword import my", "my primes.csv"),
    ("zeroword verify --check=cer", "--check=certificate"),
    ("zeroword gen p751 --out c", "code"),
    ("zeroword search --word c", "c"),
]


@pytest.fixture
def place(prefix, tmp_path):
    (tmp_path / "my primes.csv").touch()
    (tmp_path / "certificate").touch()
    (tmp_path / "code").mkdir()
    environment = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(tmp_path), "TERM": "dumb"}
    return {"cwd": tmp_path, "env": environment | {"SHARE": str(prefix / "share")}}


@contextmanager
def terminal(words, place):
    """A function that types into an interactive shell, and gives what it next prints between << and >>."""
    ours, theirs = pty.openpty()
    shell = subprocess.Popen(
        ["setsid", "--ctty", *words], stdin=theirs, stdout=theirs, stderr=theirs, **place
    )
    os.close(theirs)
    seen = ""

    def read_through(mark):
        nonlocal seen
        while mark not in seen:
            assert select.select([ours], [], [], PATIENCE)[0], seen
            seen += os.read(ours, 4096).decode(errors="replace")
        before, _, seen = seen.partition(mark)
        return before

    def answer(keys):
        os.write(ours, keys.encode())
        read_through("<<")
        printed = read_through(">>")
        # Until the next prompt, the terminal and not the shell would handle Tab.
        read_through("ready:")
        return printed

    try:
        yield answer
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)


@pytest.mark.parametrize(
    "shell, setup",
    [
        (["bash", "--norc", "-i"], 'source "$SHARE/bash-completion/completions/zeroword"'),
        (
            ["zsh", "-f", "-i"],
            'fpath+=("$SHARE/zsh/site-functions"); autoload compinit; compinit -uD; bindkey -e',
        ),
    ],
    ids=["bash", "zsh"],
)
def test_tab_completes(shell, setup, place):
    require(shell[0])
    with terminal(shell, place) as answer:
        last = r"""last() { for word; do :; done; printf '\074\074%s\076\076\n' "${word%/}"; }"""
        answer(f"PS1=ready':'; {setup}; {last}; last\n")
        # Ctrl-A goes to the start of the line.
        assert [(typed, answer(f"{typed}\t\x01last \n")) for typed, _ in CASES] == CASES


def test_fish_completes(place):
    require("fish")
    script = """set fish_complete_path $SHARE/fish/vendor_completions.d
        for line in $argv; echo (complete --do-complete $line | cut -f1); end"""
    found = run("fish", "--no-config", "-c", script, "--", *(typed for typed, _ in CASES), **place)
    assert [word.rstrip("/") for word in found.splitlines()] == [word for _, word in CASES[:-1]] + [""]


def test_the_program_prints_the_installed_script(prefix):
    script = prefix / "share/bash-completion/completions/zeroword"
    assert run(prefix / "bin/zeroword", "completion", "bash") == script.read_text()
    refusal = subprocess.run([prefix / "bin/zeroword", "completion", "csh"], capture_output=True, text=True)
    assert refusal.returncode == 2 and "bash, zsh, fish" in refusal.stderr
