"""What storing costs a search in which every candidate is a hit, against the same search with --no-store.

    stored_listing.py [SECONDS [ROUNDS]]

The two run side by side, with one thread each, so that other load on the machine falls on both alike.
"""

import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from harness import finish, fresh_zeroword  # noqa: E402

SEARCH = ["search", "--cofactor", "1..4294967295", "--x", 248, "--threads", 1, "--format", "csv"]
BYTES = (
    "select sum(pg_total_relation_size(relid)) from pg_stat_user_tables where schemaname = 'zeroword_data'"
)


def hits_of(search):
    """Each is a candidate. The last count is the final one; the others are of its progress."""
    return int(re.findall(r"([\d,]+) hits", finish(search).stderr)[-1].replace(",", ""))


def main(seconds=20, rounds=3):
    print("candidates stored     unstored  ratio  bytes a prime")
    for _ in range(rounds):
        with fresh_zeroword() as zeroword:
            (empty,) = zeroword.sql(BYTES)
            searches = [
                zeroword.start(*SEARCH, "--time", seconds, *flags, stdout=subprocess.DEVNULL)
                for flags in ([], ["--no-store"])
            ]
            stored, unstored = map(hits_of, searches)
            size = (int(zeroword.sql(BYTES)[0]) - int(empty)) / zeroword.json("jobs", "show", 1)["primes"]
            print(f"{stored:17,}{unstored:13,}{unstored / stored:7.2f}{size:15.0f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
