"""`gen --language python` in a folder that has been used, and what it refuses."""

import subprocess
import sys
import sysconfig

import pytest
from pip_install import pip


def test_leftovers_neither_stop_gen_nor_reach_the_next_install(zeroword, tmp_path):
    folder = tmp_path / "fp"
    words = ["--language", "python", "--target", "portable", "--out", folder]
    zeroword.run("gen", 1031, *words, "--formula", "velu-3")
    # Where setuptools builds by default, and newer than any source.
    stale = folder / f"build/lib.{sysconfig.get_platform()}-{sys.implementation.cache_tag}/fp/_native.so"
    stale.parent.mkdir(parents=True)
    stale.write_text("stale")
    pip("install", "--target", tmp_path / "site", folder)
    assert not (tmp_path / "site/fp" / stale.name).exists() and (tmp_path / "site/fp/py.typed").exists()
    # The isogeny takes its kernel to infinity.
    script = "import fp; k = [5, 1]; print(fp.MODULUS, fp.TARGET, fp.isogeny3((2, -2, 4), k, point=k)[1][1])"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "site", text=True)
    assert output == "1031 portable 0 + 0*i\n"
    assert "is for another prime" in zeroword.run("gen", 1019, *words, status=2).stderr
    zeroword.run("gen", 1031, *words)
    assert "isogeny3" not in (folder / "src/fp/__init__.pyi").read_text()


@pytest.mark.parametrize(
    ("words", "text", "cause"),
    [
        (["--name", "lambda"], "", "lambda is a keyword or a module"),
        (["--name", "Json"], "", "json is a keyword or a module"),
        (["--target", "avx2"], "", "and not avx2: leave out --target"),
        (["--target", "cuda"], "", "and not cuda: leave out --target"),
        (["--ladder"], "", "leave out --ladder"),
        (["--tower", "12"], "", "leave out --tower"),
        ([], "def batch(a: Fp): return a", "rename the function batch"),
        ([], "def f(__debug__: Fp): return 1", "rename that argument of f"),
        ([], "def f(lambda: Fp): return 1", "'lambda' cannot stand here"),
    ],
)
def test_what_a_package_cannot_be_is_refused(zeroword, tmp_path, words, text, cause):
    (tmp_path / "f.py").write_text(text)
    flags = [*words, *(["--formula", tmp_path / "f.py"] if text else []), "--out", tmp_path / "out"]
    assert cause in zeroword.run("gen", "p434", "--language", "python", *flags, status=2).stderr
    assert not (tmp_path / "out").exists()
