"""`gen --tower`, as a user meets it. tests/constant_time builds and tests what it writes."""

import re
import shlex

import pytest
from test_gen import contents


def test_the_pinned_command_writes_the_same_tower(command, tmp_path):
    flags = ["--target", "portable", "--name", "fq", "--tower", "6", "--algorithm", "looped,lazy"]
    command.run("gen", "2^31-1", *flags, "--out", tmp_path / "first")
    header = (tmp_path / "first" / "fq.h").read_text()
    assert "void fq6_mul(" in header and "fq12_t" not in header
    pinned = shlex.split(re.search(r"zeroword (gen .*)", header)[1])
    assert pinned[-2:] == ["--tower", "6"] and pinned[-3].endswith(",tower=lazy")
    command.run(*pinned, "--out", tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["7", "--tower", "16"], "choose from: 4, 6, 8, 12, 24"),
        (["3", "--tower", "12"], "every element is a cube"),
        (["7", "--algorithm", "merged"], "add --tower"),
        (["7", "--tower", "12", "--target", "cuda"], "cuda has no tower"),
    ],
)
def test_a_refusal_names_its_cause(command, tmp_path, words, cause):
    assert cause in command.run("gen", *words, "--out", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()
