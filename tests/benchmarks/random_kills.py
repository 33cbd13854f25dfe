"""Kills a worker, a server and PostgreSQL at random during one search, and compares every row with an
undisturbed run's.

    build/python/bin/python tests/benchmarks/random_kills.py [KILLS]

ZEROWORD_TEST_SEED sets the order of the victims and the pauses, and ZEROWORD_BINARY the program.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))

from disturbance import rows_of, undisturbed_rows  # noqa: E402
from harness import SEED, fresh_zeroword  # noqa: E402
from kills import search_under_kills  # noqa: E402

# Minutes of work for the engine that the victims use, and seconds for the default one.
SPEC = ("--primes", "3..17", "--word", "24", "--m-bits", "353..410", "--x", "any")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kills", nargs="?", type=int, default=200)
    kills = parser.parse_args().kills
    expected = undisturbed_rows(SPEC)
    start = time.monotonic()
    with fresh_zeroword() as zeroword:
        victims, share = search_under_kills(zeroword, SPEC, kills, SEED)
        rows = rows_of(zeroword)
    print(f"{kills} kills with seed {SEED} in {time.monotonic() - start:.0f} s: {dict(victims)}")
    print(f"{share:.0%} of the search was committed among them, some of it between every two")
    for table, wanted in expected.items():
        print(f"{table}: {len(rows[table])} rows, {'the same' if rows[table] == wanted else 'DIFFERENT'}")
    return 0 if rows == expected else 1


if __name__ == "__main__":
    sys.exit(main())
