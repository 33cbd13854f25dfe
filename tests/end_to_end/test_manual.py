"""The manual against the program. A page's examples run in order, in one `bash -e` and an empty folder.

```sh           runs, and must succeed
```console      `$ ` commands run, and their standard output must be as shown; `…` leaves some out
```c main.c     is saved under that name
```shell        cannot run here, so only its zeroword commands and flags are checked
"""

import contextlib
import functools
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from harness import BINARY, PATIENCE, ROOT
from manual import PAGES, anchors, blocks, exchanges, is_shown_by, links, project_files, zeroword_calls

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
pages_that_run = [
    page for page in PAGES if any(block.language in ("sh", "console") for block in blocks(page.read_text()))
]


def script_of(page, records):
    """The page as one script, and for each `$ ` command the file of its output and what the page shows."""
    lines, shown = [], []
    for block in blocks(page.read_text()):
        lines.append(f"echo '--- {page.name}:{block.line}' >&2")
        if block.file:
            (records / f"{block.line}.file").write_text(block.text)
            lines.append(f"install -D -m 644 '{records}/{block.line}.file' '{block.file}'")
        elif block.language == "sh":
            # -e overlooks a failure to the left of &&.
            lines += [block.text, "test $? = 0"]
        elif block.language == "console":
            for command, output in exchanges(block.text):
                file = records / f"{len(shown)}.output"
                shown.append((command, file, output))
                # A page may show a failure, such as "not prime".
                lines.append(f"{{ {command}\n}} >'{file}' || {'true' if output.strip() else 'exit'}")
    return "\n".join(lines), shown


def reader_environment(records):
    """zeroword is on the path, and pip installs into the page's own folder, offline."""
    return {
        "PATH": f"{records / 'bin'}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
        "PIP_TARGET": str(records / "site"),
        "PYTHONPATH": str(records / "site"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_NO_BUILD_ISOLATION": "false",  # pip reads this as the value of "isolate"
    }


@pytest.mark.parametrize("page", pages_that_run, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_shows(page, zeroword):
    records = zeroword.home.parent
    folder = records / "work"
    folder.mkdir()
    (records / "bin").mkdir()
    (records / "bin/zeroword").symlink_to(BINARY)
    script, shown = script_of(page, records)
    if "\ncargo " in script and not shutil.which("cargo"):
        pytest.skip("cargo is not installed")
    (records / "page.sh").write_text(script)
    with (records / "log").open("w") as log:
        shell = subprocess.Popen(
            ["bash", "-e", records / "page.sh"],
            cwd=folder,
            env=zeroword.environment | reader_environment(records),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        status = shell.wait(5 * PATIENCE)
    finally:
        # A page may leave a server running, or a database in another ZEROWORD_HOME.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
        for database in folder.glob("*/postgres"):
            zeroword.run("db", "stop", env={"ZEROWORD_HOME": str(database.parent)})
    log = (records / "log").read_text(errors="replace")
    assert status == 0, log[log.rfind(f"--- {page.name}") :]
    wrong = [
        f"$ {command}\n{file.read_text()}"
        for command, file, output in shown
        if not is_shown_by(output, file.read_text())
    ]
    assert not wrong, "the program prints instead:\n" + "\n".join(wrong)


@functools.cache
def help_of(*command):
    """The commands below this one; and its flags, each with whether it takes a value."""
    text = subprocess.check_output([BINARY, *command, "--help"], text=True)
    listed = re.search(r"^Commands:\n(.*?)\n\n", text, re.MULTILINE | re.DOTALL)
    flags = re.findall(r"^  (?:-h,)?(--[\w-]+)( \S)?", text, re.MULTILINE)
    return re.findall(r"^  (\S+)", listed[1] if listed else "", re.MULTILINE), dict(flags)


def unknown_word(words):
    command = ()
    rest = iter(words)
    for word in rest:
        commands, flags = help_of(*command)
        if word == "--":
            break
        if word.startswith("--"):
            if word.partition("=")[0] not in flags:
                return word
            if flags.get(word):
                next(rest, None)
        elif word in commands:
            command += (word,)
        elif commands:
            return word
    return None


@each_page
def test_the_examples_use_only_commands_and_flags_that_exist(page):
    scripts = []
    for block in blocks(page.read_text()):
        if block.language in ("sh", "shell"):
            scripts.append(block.text)
        elif block.language == "console":
            scripts += [command for command, _ in exchanges(block.text)]
    calls = [call for script in scripts for call in zeroword_calls(script)]
    assert [(word, call) for call in calls if (word := unknown_word(call))] == []


def test_a_wrong_example_is_noticed():
    script = """
        sudo systemctl restart zeroword   # it's no call
        A=1 ./run --db URL jobs resume 1 \\
          --limits 2 | sudo -u zeroword zeroword lsit
        psql "$(zeroword db uri)" && zeroword search --slurm --tasks=2 -- --gres=gpu:1
    """
    assert [unknown_word(call) for call in zeroword_calls(script)] == ["uri", "--limits", "lsit", None]
    assert is_shown_by("a\n…\n2^3*…*7\n", "a \nb\nc\n2^3*5*7\n")
    assert not is_shown_by("a\n", "a\nb\n")


def test_the_reference_is_what_the_program_writes(zeroword):
    written = zeroword.run("manual", "--markdown").stdout
    is_current = (ROOT / "docs/reference.md").read_text() == written
    assert is_current, "it is out of date: ./run manual --markdown > docs/reference.md"
    assert not re.search("@[A-Z_]+@", written)


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_the_reference_has_every_output_field(zeroword, tmp_path):
    commands = [
        ["search", "--preset", "sqisign-1", "--dry-run"],
        ["search", "--preset", "sqisign-1"],
        ["jobs", "list"],
        ["list", "--published"],
        ["import", ROOT / "data/best_primes.csv", "--skip-bad"],
        ["bench", "babybear", "--op", "add", "--target", "portable"],
        ["show", "babybear"],
        ["verify", "babybear"],
        ["gen", "babybear", "--target", "aarch64", "--out", tmp_path],
        ["verify", "--library", tmp_path],
    ]
    printed = keys_in([zeroword.json(*command) for command in commands])
    section = (
        (ROOT / "docs/reference.md").read_text().partition("\n## Output fields")[2].partition("\n## ")[0]
    )
    assert {"ns", "mu", "slurm_job"} <= printed
    assert printed - set(re.findall(r"`(\w+)`", section)) == set()


def test_the_reference_has_every_variable_that_the_program_reads():
    sources = [
        file for file in project_files() if file.suffix == ".cpp" and ROOT / "tests" not in file.parents
    ]
    # define("…") writes a macro of the generated code.
    variable = re.compile(r'(?<!define\()"(ZEROWORD_[A-Z_]+)"')
    read = {name for file in sources for name in variable.findall(file.read_text())}
    assert "ZEROWORD_HOME" in read
    assert read <= set(re.findall(r"`(\w+)`", (ROOT / "docs/reference.md").read_text()))


def resolves(folder, link, here=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else here
    return target.exists() and (not anchor or anchor in anchors(target.read_text()))


def test_every_link_and_every_page_that_the_source_names_exists():
    broken = []
    for file in project_files():
        text = file.read_text(errors="replace")
        if file.suffix == ".md":
            broken += [(file, link) for link in links(text) if not resolves(file.parent, link, file)]
        named = re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", re.sub(r"https?://\S+", "", text))
        broken += [(file, name) for name in named if not resolves(ROOT, name)]
    assert not broken, "\n".join(f"{file.relative_to(ROOT)}: {link}" for file, link in broken)
