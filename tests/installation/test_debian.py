"""The packages that CPack makes, unpacked without installing them."""

import gzip
import re

import pytest
from installing import BUILD, check_languages, check_main_job, check_permissions, require, run


@pytest.fixture(scope="module")
def packages(outside):
    require("dpkg-shlibdeps")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", outside / "packages", umask=0o077)
    return {path.name.partition("_")[0]: path for path in (outside / "packages").glob("*.deb")}


def dependencies(package):
    return set(re.findall(r"(?:^|[,|] )([\w.+-]+)", run("dpkg-deb", "--field", package, "Depends")))


def test_the_program_names_its_dependencies_and_runs_the_main_job(packages, outside):
    needed = dependencies(packages["zeroword"])
    assert {"postgresql", "gcc", "libc6", "libpq5"} <= needed
    assert any(name.startswith("libgrpc") for name in needed)

    root = outside / "zeroword"
    run("dpkg-deb", "--extract", packages["zeroword"], root)
    check_permissions(root)
    assert [path.name for path in root.iterdir()] == ["usr"], "nothing in /etc may enable the service"
    assert ".symtab" not in run("readelf", "--sections", root / "usr/bin/zeroword")
    assert gzip.decompress((root / "usr/share/man/man1/zeroword.1.gz").read_bytes()).startswith(b".TH")
    assert (root / "usr/share/doc/zeroword/copyright").exists()
    check_main_job(root / "usr/bin/zeroword")
    check_languages(root / "usr/bin/zeroword")


def test_the_library_is_a_package_of_its_own(packages):
    assert {"libflint-dev", "libfplll-dev", "libfmt-dev"} <= dependencies(packages["libzeroword-dev"])
    rows = [line.split() for line in run("dpkg-deb", "--contents", packages["libzeroword-dev"]).splitlines()]
    assert {row[1] for row in rows} == {"root/root"}
    assert {"zeroword.hpp", "libzeroword.a", "zeroword-config.cmake"} <= {
        row[-1].split("/")[-1] for row in rows
    }
