"""Times whole `zeroword search` commands against each other, and prints the ratios.

    search_command.py [--binary PATH] [--baseline PATH | --yardstick COMMAND]

With neither, two threads against one. A baseline is another release of zeroword.
A yardstick is another single-threaded search of 3..19.
"""

import argparse
import os
import shlex
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Where the sieve has the least to gain.
HARD_SPECS = [
    "--primes 3..13 --word 8 --m-bits 60..90 --zero-words 3",
    "--primes 3..11 --word 12 --zero-words 3",
    "--primes 3..13 --word 16 --zero-words 2",
    "--primes 3..11 --word 16",
    "--primes 3..13 --word 24",
    "--primes 3..17 --m-bits 479..479",
    "--primes 3..23 --m-bits 128..160",
    "--primes 3..11 --m-bits 900..1024",
    "--primes 101..131",
    "--primes 3",
    "--primes 3,5",
    "--primes 3 --s1 5..53 --s1-bits 44",
    "--primes 3,5 --s1 7..53 --s1-bits 36",
    "--fixed 3^250 --s1 5..53 --s1-bits 56",
    "--primes 3..97 --squarefree --m-bits 70..128",
]


def seconds(command):
    """On the clock and in the processor; None for a command that this machine cannot run."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return (time.perf_counter() - start, usage.ru_utime + usage.ru_stime) if status == 0 else None


def best_times(commands, rounds=3, processor=True):
    """The best time of each command, in turns."""
    runs = [[seconds(command) for command in commands] for _ in range(rounds)]
    return [
        min(time[processor] for time in times) if all(times) else None for times in zip(*runs, strict=True)
    ]


def search(binary, flags):
    return [binary, "search", "--no-store", "--hits", *flags.split()]


def report_ratio(name, ours, other):
    print(
        f"{name}: "
        + (
            f"{ours:.2f} s against {other:.2f} s, {other / ours:.2f}x"
            if ours and other
            else "skipped: it does not run here"
        ),
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=ROOT / "build/bin/zeroword")
    parser.add_argument("--baseline")
    parser.add_argument("--yardstick")
    arguments = parser.parse_args()
    if arguments.baseline:
        for flags in HARD_SPECS:
            commands = [
                search(binary, f"{flags} --device cpu --threads 1")
                for binary in (arguments.binary, arguments.baseline)
            ]
            report_ratio(flags, *best_times(commands))
    elif arguments.yardstick:
        for name in ("avx512", "avx2"):
            ours = search(arguments.binary, f"--primes 3..19 --device cpu:{name} --threads 1")
            report_ratio(
                f"{name} against the yardstick", *best_times([ours, shlex.split(arguments.yardstick)])
            )
    else:
        commands = [search(arguments.binary, f"--primes 3..23 --device cpu --threads {n}") for n in (2, 1)]
        report_ratio("3..23, two threads against one", *best_times(commands, rounds=2, processor=False))


if __name__ == "__main__":
    main()
