"""Every format is valid, and the same with a server as without."""

import csv
import io
import json
import os
import pty

import pytest
from harness import DENSE, finish

COMMANDS = [
    ["search", *DENSE],
    [
        "search",
        "--primes",
        "3..7",
        "--word",
        "12",
        "--m-bits",
        "60..90",
        "--hits",
        "--no-store",
        "--threads",
        "1",
    ],
    ["jobs", "list"],
    ["jobs", "show", "1"],
    ["jobs", "watch", "1"],
    ["list", "--sort", "cost"],
    ["list", "--count"],
    ["list", "--bits", "5"],
    ["show", "p434"],
    ["verify", "p434"],
    ["db", "url"],
]


@pytest.mark.parametrize("words", COMMANDS, ids=lambda words: " ".join(words[:3]))
def test_formats_agree_with_and_without_a_server(catalogue, server, words):
    text = {}
    for name in ("table", "csv", "json", "jsonl", "latex"):
        text[name] = catalogue.run(*words, "--format", name).stdout
        remote = catalogue.run("--server", server, "--format", name, *words).stdout
        # A search that is not stored prints in the order found.
        if "--no-store" in words:
            assert sorted(remote.replace(",\n", "\n").split("\n")) == sorted(
                text[name].replace(",\n", "\n").split("\n")
            )
        else:
            assert remote == text[name]
        assert "\x1b" not in remote

    document = json.loads(text["json"])
    rows = document if isinstance(document, list) else [document]
    assert sorted(map(str, map(json.loads, text["jsonl"].splitlines()))) == sorted(map(str, rows))
    header, *lines = csv.reader(io.StringIO(text["csv"]))
    assert all(len(line) == len(header) for line in lines)
    if isinstance(document, list):
        assert len(lines) == len(rows)
    for row in rows[:1]:
        plain = {name: str(value) for name, value in row.items() if type(value) in (str, int)}
        if "spec" in plain:  # it begins with "-", as a spreadsheet's formula may
            plain["spec"] = "'" + plain["spec"]
        assert any(plain.items() <= dict(zip(header, line, strict=True)).items() for line in lines)
    assert text["latex"].count("\\begin{tabular}") == text["latex"].count("\\end{tabular}") > 0
    assert "_" not in text["latex"].replace("\\_", "")


def test_a_table_fits_a_terminal(catalogue):
    assert max(map(len, catalogue.run("list").stdout.splitlines())) <= 80


def on_a_terminal(zeroword, *words, env):
    ours, theirs = pty.openpty()
    process = zeroword.start(
        *words, stdout=theirs, stderr=theirs, env={"TERM": "xterm", "NO_COLOR": ""} | env
    )
    os.close(theirs)
    seen = b""
    try:
        while chunk := os.read(ours, 65536):
            seen += chunk
    except OSError:  # how Linux tells that the other end has closed
        pass
    os.close(ours)
    finish(process)
    return seen.decode()


def test_bars_and_colour_only_on_a_terminal(zeroword):
    words = ["search", *DENSE, "--no-store"]
    coloured = on_a_terminal(zeroword, *words, env={})
    assert "\r[" in coloured and "\x1b[0m" in coloured
    plain = on_a_terminal(zeroword, *words, env={"NO_COLOR": "1"})
    assert "\r[" in plain and "\x1b[0m" not in plain
    assert not set("\r\x1b") & set(zeroword.run(*words).stderr)


@pytest.mark.parametrize("words", [["list", "--format", "csv"], ["verify", "7"], ["--version"]])
def test_a_failed_write_is_an_error_and_a_closed_pipe_is_not(catalogue, words):
    with open("/dev/full", "w") as full:
        assert "No space left" in catalogue.run(*words, stdout=full, status=1).stderr
    reader, writer = os.pipe()
    os.close(reader)
    assert catalogue.run(*words, stdout=writer).stderr == ""
    os.close(writer)


@pytest.mark.parametrize("command", ["", "search", "jobs", "list", "show", "verify", "bench", "serve", "db"])
def test_help_has_examples(zeroword, command):
    text = zeroword.run(*command.split(), "--help").stdout
    assert f"Usage: zeroword {command}" in text and "Example" in text and "--format" in text
    assert not zeroword.home.exists()
