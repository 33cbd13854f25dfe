"""Ranks the primes of one search twice, each time with a cold cache, and compares the runs.

    ranking.py [--binary PATH] [--primes N] [--keep DIRECTORY]

Targets: at most 1 s of one core for each prime; no pair that both runs order, and in opposite ways; and no
tie between times that differ by 5%. The exit status is 1 where one is missed.
"""

import argparse
import itertools
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEARCH = "--primes 3..7 --m-bits 376..382 --zero-words 0 --x 384"


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def contests(rows):
    """For each way to rank the primes, the row that stands for each prime."""
    best = defaultdict(dict)
    for row in sorted(rows, key=lambda row: row["ns"]):
        if row["algorithm"].endswith("-no-skip"):
            continue
        best[row["op"], "fastest"].setdefault(row["expression"], row)
        best[row["op"], row["target"]].setdefault(row["expression"], row)
        if (row["op"], row["radix"]) == ("reduce", 32) and row["target"] != "portable":
            best[row["op"], "simd32"].setdefault(row["expression"], row)
    return best


def order(a, b):
    """-1 or 1, or 0 for a tie."""
    return (a["ns_low"] > b["ns_high"]) - (b["ns_low"] > a["ns_high"])


def compare(name, first, second):
    """Prints one line, and gives the number of misses."""
    pairs = decided = opposed = apart = hidden = 0
    for a, b in itertools.combinations(first, 2):
        orders = [order(run[a], run[b]) for run in (first, second)]
        pairs += 1
        decided += all(orders)
        opposed += orders[0] * orders[1] < 0
        for run, outcome in zip((first, second), orders, strict=True):
            fast, slow = sorted((run[a]["ns"], run[b]["ns"]))
            apart += slow >= 1.05 * fast
            hidden += slow >= 1.05 * fast and outcome == 0
    widths = sorted(100 * (row["ns_high"] / row["ns"] - 1) for run in (first, second) for row in run.values())
    ratios = sorted(second[prime]["ns"] / first[prime]["ns"] for prime in first)
    print(
        f"{' '.join(name):18} {pairs:6} {decided:8} {opposed:8} {apart:9} {hidden:7}"
        f" {widths[len(widths) // 2]:7.1f}% {widths[-1]:5.1f}%  {ratios[0]:.3f}..{ratios[-1]:.3f}"
    )
    return opposed + hidden


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--binary", default=ROOT / "build/bin/zeroword")
    parser.add_argument("--primes", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="write each run's rows and report there")
    options = parser.parse_args()
    home = Path(tempfile.mkdtemp(prefix="zeroword-ranking-"))
    environment = {k: v for k, v in os.environ.items() if k not in ("ZEROWORD_DB", "ZEROWORD_SERVER")}
    environment["ZEROWORD_HOME"] = str(home)

    def zeroword(*words):
        done = subprocess.run(
            [options.binary, *words], env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout

    runs, misses = [], 0
    try:
        zeroword("search", *SEARCH.split())
        for run in (1, 2):
            shutil.rmtree(home / "kernels", ignore_errors=True)
            report = ["--report", options.keep / f"run{run}.html"] if options.keep else []
            start = processor_seconds()
            text = zeroword(
                "bench", "--job", "1", "--limit", str(options.primes), "--format", "json", *report
            )
            seconds = processor_seconds() - start
            if options.keep:
                (options.keep / f"run{run}.json").write_text(text)
            rows = json.loads(text)
            runs.append(contests(rows))
            primes = len({row["expression"] for row in rows})
            print(
                f"run {run}: {primes} primes, {len(rows)} rows, {seconds / primes:.2f} core-seconds a prime"
            )
            misses += seconds > primes
    finally:
        zeroword("db", "stop")
        shutil.rmtree(home)

    print("ranking             pairs  decided  opposed  5% apart  hidden  median± most±  run 2 / run 1")
    misses += sum(compare(name, runs[0][name], runs[1][name]) for name in sorted(runs[0]))
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
