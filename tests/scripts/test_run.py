"""./run and ./run-tests on a toy project, with stand-ins for the package tools."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOY_BUILD = """
cmake_minimum_required(VERSION 3.22)
project(toy NONE)
add_custom_command(OUTPUT builds DEPENDS program
  COMMAND mkdir -p bin
  COMMAND sh -n ${CMAKE_SOURCE_DIR}/program
  COMMAND cp ${CMAKE_SOURCE_DIR}/program bin/zeroword
  COMMAND echo built >> builds)
add_custom_target(zeroword ALL DEPENDS builds)
"""


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def tree(tmp_path, monkeypatch):
    tree = tmp_path / "a tree"
    shutil.copytree(ROOT / "scripts", tree / "scripts")
    for name in ("run", "run-tests", "CMakePresets.json"):
        shutil.copy(ROOT / name, tree)
    (tree / "CMakeLists.txt").write_text(TOY_BUILD)
    write_script(tree / "program", 'printf "%s|" "$(pwd)" "$@"; cat; exit 7')
    tools = tmp_path / "tools"
    write_script(
        tools / "dpkg-query",
        'shift 2; for name; do case " $ABSENT " in *" $name "*) ;; *) echo "$name installed" ;; esac; done',
    )
    write_script(tools / "apt-get", 'cat; echo "apt-get $*"; exit "${APT_STATUS:-0}"')
    write_script(tools / "apt-cache", '[ "$2" = pkgconf ] || echo "  Candidate: ${OFFERED:-1.51.1-3}"')
    write_script(tools / "micromamba", "exit 1")
    write_script(tools / "sudo", 'shift; exec "$@"')
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("ZEROWORD_SKIP_PACKAGES", raising=False)
    return tree


def run(script, *arguments):
    return subprocess.run([script, *arguments], cwd="/", input="input", capture_output=True, text=True)


def test_arguments_streams_directory_and_status_belong_to_the_program(tree):
    first, second = run(tree / "run", "a b", "*"), run(tree / "run")
    assert (first.returncode, first.stdout) == (7, "/|a b|*|input")
    assert "building" in first.stderr
    assert (second.returncode, second.stderr) == (7, "")


def test_commands_started_together_build_once(tree):
    with ThreadPoolExecutor() as pool:
        assert [result.returncode for result in pool.map(run, [tree / "run"] * 4)] == [7] * 4
    assert (tree / "build/builds").read_text() == "built\n"


def test_a_copied_tree_builds_its_own_sources(tree):
    run(tree / "run")
    copy = shutil.copytree(tree, tree.parent / "copy")
    write_script(copy / "program", "echo new")
    assert run(copy / "run").stdout == "new\n"


def test_a_failed_build_does_not_run_the_old_program(tree):
    run(tree / "run")
    write_script(tree / "program", "if")
    result = run(tree / "run")
    assert (result.returncode, result.stdout) == (1, "")
    assert "the build failed" in result.stderr


def test_a_test_build_stays_one(tree):
    subprocess.run(["cmake", "--preset", "test"], cwd=tree, check=True, capture_output=True)
    os.utime(tree / "build/build.ninja", (0, 0))
    assert "configuring" in run(tree / "run").stderr
    assert "ZEROWORD_TESTS:UNINITIALIZED=ON" in (tree / "build/CMakeCache.txt").read_text()


def test_only_missing_packages_are_installed_under_the_names_on_offer(tree, monkeypatch):
    monkeypatch.setenv("ABSENT", "libflint-dev pkgconf pkg-config")
    result = run(tree / "run")
    assert result.stdout == "/|input"
    assert "--no-remove pkg-config libflint-dev\n" in result.stderr


def test_a_failed_installation_says_what_to_do(tree, monkeypatch):
    monkeypatch.setenv("ABSENT", "libflint-dev")
    monkeypatch.setenv("APT_STATUS", "100")
    result = run(tree / "run")
    assert result.returncode == 1
    assert "apt-get install libflint-dev" in result.stderr


@pytest.mark.parametrize("absent", ["", "libflint-dev"])
def test_an_old_system_is_refused_before_anything_is_installed_or_built(tree, monkeypatch, absent):
    if not shutil.which("dpkg"):
        pytest.skip("dpkg is not installed")
    monkeypatch.setenv("ABSENT", absent)
    monkeypatch.setenv("OFFERED", "1.30.2-3build6")  # Ubuntu 22.04's gRPC
    result = run(tree / "run")
    assert result.returncode == 1
    assert result.stderr.startswith("run: this system is too old: it offers gRPC 1.30.2")
    assert not (tree / "build/build.ninja").exists()
    monkeypatch.setenv("ZEROWORD_SKIP_PACKAGES", "1")
    assert run(tree / "run").returncode == 7


def test_a_stage_fails_on_any_of_its_commands_and_the_next_still_runs(tree):
    write_script(tree / "build/python/bin/pytest", "echo tested")
    write_script(tree / "build/python/bin/ruff", '[ "$1" != check ]')
    shutil.copy(tree / "scripts/python-tools.txt", tree / "build/python/installed.txt")
    result = run(tree / "run-tests", "python", "end-to-end")
    assert (result.returncode, result.stdout) == (1, "tested\n")
    assert result.stderr.endswith("failed: python\n")
    assert run(tree / "run-tests", "nonsense").returncode == 2


@pytest.mark.parametrize("status", [0, 1])
def test_clang_tidy_counts_though_it_runs_beside_the_other_stages(tree, status):
    write_script(tree / "build/python/bin/pytest", "echo tested")
    shutil.copy(tree / "scripts/python-tools.txt", tree / "build/python/installed.txt")
    files = [tree / "build" / name for name in ("a.cpp", "b.dir/Unity/b.cxx", "c_test.dir/Unity/c.cxx")]
    for file in files:
        write_script(file, '#include "a.cpp"')
    (tree / "build/compile_commands.json").write_text("".join(f'"file": "{file}"\n' for file in files))
    write_script(tree.parent / "tools/clang-tidy-22", f'echo "a finding"; exit {status}')
    write_script(tree.parent / "tools/clang++-22", "exit 1")
    result = run(tree / "run-tests", "tidy", "end-to-end")
    assert result.returncode == status and result.stderr.endswith("failed: tidy\n") == bool(status)
    assert result.stdout.startswith("tested\n") and "a finding" in result.stdout


def test_each_commit_gives_the_tests_a_seed_of_its_own(tree, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    monkeypatch.delenv("ZEROWORD_TEST_SEED", raising=False)
    write_script(tree / "build/python/bin/pytest", 'echo "$ZEROWORD_TEST_SEED"')
    shutil.copy(tree / "scripts/python-tools.txt", tree / "build/python/installed.txt")
    git = ["git", "-C", tree, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.check_call([*git, "init", "--quiet"])

    def seed():
        result = run(tree / "run-tests", "end-to-end")
        assert f"ZEROWORD_TEST_SEED={result.stdout}" in result.stderr
        return int(result.stdout)

    seeds = []
    for _ in range(2):
        subprocess.check_call([*git, "commit", "--quiet", "--allow-empty", "--message", "step"])
        seeds.append(seed())
    assert seeds[0] != seeds[1] == seed()
    monkeypatch.setenv("ZEROWORD_TEST_SEED", "5")
    assert seed() == 5
