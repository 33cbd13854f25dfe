"""The catalogue that release 0.1.0 left."""

import json

from harness import shared_file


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
