import shutil
import tempfile
from pathlib import Path

import pytest
from installing import BUILD, run


@pytest.fixture(scope="session")
def outside():
    """A folder outside the checkout that every user can read."""
    folder = Path(tempfile.mkdtemp(prefix="zeroword-install-"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def prefix(outside):
    """An installation that was staged with DESTDIR, and then moved."""
    # One component at a time, so that the manifest of the user's own installation is not overwritten.
    for component in "program", "library":
        words = ["cmake", "--install", BUILD, "--prefix", "/opt/zw", "--component", component]
        run(*words, env={"DESTDIR": outside / "stage"}, umask=0o022)
    return (outside / "stage/opt/zw").rename(outside / "moved here")
