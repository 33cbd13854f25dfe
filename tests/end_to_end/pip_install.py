"""Installs a package from `gen --language python` with pip, offline, and imports it."""

import importlib
import os
import subprocess
import sys

STRICT = "-Wall -Wextra -Werror"


def pip(*words):
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    command = [sys.executable, "-m", "pip", *words, *offline]
    done = subprocess.run(command, env=os.environ | {"CFLAGS": STRICT}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def sdist(source, destination):
    script = f"from setuptools import build_meta; build_meta.build_sdist({str(destination)!r})"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)
    return next(destination.glob("*.tar.gz"))


def installed(zeroword, folder, name, *words):
    """From folder/name, by way of its sdist, into folder/site. A process can import each name once."""
    zeroword.run("gen", *words, "--language", "python", "--name", name, "--out", folder / name)
    pip("install", "--target", folder / "site", sdist(folder / name, folder))
    sys.path.insert(0, str(folder / "site"))
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(str(folder / "site"))
