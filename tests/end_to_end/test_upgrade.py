"""The catalogue that release 0.1.0 left."""

import csv
import json
import shutil
import subprocess

import naive
import pytest
from harness import PATIENCE, shared_file


def released_rows(name):
    return [json.loads(line) for line in shared_file(f"data/released-0.1.0/{name}").read_text().splitlines()]


def assert_same_fields(rows, released):
    """Later releases may add fields. A cost or smoothness that was hex text has a field of its own now."""
    for row, old in zip(rows, released, strict=True):
        moved = {name: row[f"{name}_hex"] for name in ("cost", "smoothness") if "0x" in str(old[name])}
        assert {name: row[name] for name in old} | moved == old


def archived_tables(archive):
    """Gives each table's name, columns and rows, as pg_restore alone reads them."""
    lines = iter(
        subprocess.check_output(["pg_restore", "--data-only", "-f-", archive], text=True).splitlines()
    )
    for line in lines:
        if line.startswith("COPY "):
            yield (
                line.split()[1],
                line[line.index("(") + 1 : line.index(")")],
                list(iter(lines.__next__, "\\.")),
            )


def test_a_backup_of_the_first_release_is_whole_and_its_half_done_job_finishes(zeroword):
    released = shared_file("data/released-0.1.0")
    old_jobs = [json.loads(line) for line in (released / "jobs.jsonl").read_text().splitlines()]
    smooth = shared_file("data/hits/23-smooth.txt").read_text().split()
    expected = [m for m in smooth if not {"19", "23"} & {power.split("^")[0] for power in m.split("*")}]
    zeroword.run("db", "restore", released / "catalogue.dump")
    assert zeroword.json("jobs", "list") == old_jobs
    primes = zeroword.sql("select p, certificate, jobs from zeroword.primes order by p")

    for job in old_jobs:
        if job["state"] == "finished" or job["limit"]:
            limit = ["--limit", job["limit"]] if job["limit"] else []
            found = zeroword.json("search", *job["spec"].split(), *limit)
            assert len(found) == (job["limit"] or job["primes"])
    assert zeroword.json("jobs", "list") == old_jobs

    zeroword.run("jobs", "resume", 2)
    job = zeroword.json("jobs", "show", 2)
    assert (job["state"], job["hits"], job["candidates_done"]) == ("finished", 77, old_jobs[1]["candidates"])
    assert zeroword.sql("select factors from zeroword.hits where job = 2 order by m") == expected
    assert zeroword.sql("select p, certificate, jobs from zeroword.primes order by p") == primes


def test_every_row_of_that_backup_is_restored_and_its_endless_jobs_go_on(zeroword, tmp_path):
    archive = shared_file("data/released-0.1.0/catalogue.dump")
    zeroword.run("db", "restore", archive)
    tables = {name: (columns, rows) for name, columns, rows in archived_tables(archive)}
    del tables["zeroword_data.migrations"]
    assert len(tables["zeroword_data.primes"][1]) == 19 and tables["zeroword_data.measurements"][1]
    for name, (columns, rows) in tables.items():
        # Whether a job is stopped now follows from its requests.
        kept = columns.replace(" stopped,", " (select state = 'stopped' from jobs where job = id),")
        restored = zeroword.sql(f"set timezone = 'UTC'; copy (select {kept} from {name}) to stdout")
        assert sorted(restored[1:]) == sorted(rows), name
    assert_same_fields(zeroword.json("list"), released_rows("primes.jsonl"))

    for job in released_rows("jobs.jsonl"):
        if job["state"] == "finished":
            zeroword.run("jobs", "resume", job["job"])
            assert zeroword.json("jobs", "show", job["job"])["primes"] == job["primes"]
        elif job["limit"]:
            old = {row["p"] for row in zeroword.json("list", "--job", job["job"])}
            # On a busy machine a short run may end before its first commit.
            seconds = 0.3
            while zeroword.json("jobs", "show", job["job"])["candidates_done"] <= job["candidates_done"]:
                assert seconds < PATIENCE
                zeroword.run("jobs", "resume", job["job"], "--limit", 1000, "--time", seconds)
                seconds *= 3
            found = zeroword.json("list", "--job", job["job"])
            assert len(old) == job["primes"] and old <= {row["p"] for row in found}
            assert all(naive.value(row["expression"]) == int(row["p"], 16) for row in found)
    assert len(zeroword.json("jobs", "list")) == 5

    # The nightly backup goes on too.
    shutil.copyfile(archive, tmp_path / "nightly")
    assert zeroword.json("db", "backup", tmp_path / "nightly")["primes"] >= 19


@pytest.mark.parametrize("name", ["primes.csv", "primes.jsonl"])
def test_an_export_of_the_first_release_imports_whole(zeroword, name):
    zeroword.run("import", shared_file(f"data/released-0.1.0/{name}"))
    assert_same_fields(zeroword.json("list"), released_rows("primes.jsonl"))
    with shared_file("data/released-0.1.0/primes.csv").open() as file:
        listed = csv.DictReader(zeroword.run("list", "--format", "csv").stdout.splitlines())
        assert_same_fields(listed, list(csv.DictReader(file)))


@pytest.mark.parametrize(("name", "bits"), [("bf765.cert", 765), ("curve25519.cert", 255)])
def test_a_certificate_of_the_first_release_checks(zeroword, name, bits):
    checked = zeroword.json("verify", "--check", shared_file(f"data/released-0.1.0/{name}"))
    assert (checked["verdict"], checked["bits"]) == ("prime", bits)
