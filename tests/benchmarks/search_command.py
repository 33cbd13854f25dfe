"""Times whole `zeroword search` commands against each other, and prints the ratios.

    search_command.py [--binary PATH] [--yardstick PROGRAM]

A yardstick is another single-threaded search of 3..17, called as `PROGRAM sieve 3,5,7,11,13,17`.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def seconds(command):
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    return time.perf_counter() - start if done.returncode == 0 else None


def best_times(commands, rounds=3):
    """The best time of each command, interleaved; None for one that this machine cannot run."""
    times = {name: [seconds(command)] for name, command in commands.items()}
    usable = [name for name in commands if times[name][0] is not None]
    for _ in range(rounds - 1):
        for name in usable:
            times[name].append(seconds(commands[name]))
    return {name: min(times[name]) if name in usable else None for name in commands}


def report_cpu(search, yardstick):
    sieve = [*search, "--primes", "3..17", "--engine", "sieve"]
    commands = {
        "one thread": [*sieve, "--device", "cpu", "--threads", "1"],
        "two threads": [*sieve, "--device", "cpu", "--threads", "2"],
    }
    if yardstick:
        commands["yardstick"] = [yardstick, "sieve", "3,5,7,11,13,17"]
        for name in ("avx512", "avx2"):
            commands[name] = [*sieve, "--device", f"cpu:{name}", "--threads", "1"]
    times = best_times(commands)
    for name, value in times.items():
        print(f"3..17, {name}: " + (f"{value:.2f} s" if value else "skipped: it does not run here"))
    print(f"two threads against one: {times['one thread'] / times['two threads']:.2f}x")
    for name in ("avx512", "avx2"):
        if times.get("yardstick") and times[name]:
            print(f"{name} against the yardstick: {times['yardstick'] / times[name]:.2f}x")


def report_gpu(search):
    for engine, primes in (("direct", "3..23"), ("sieve", "3..29")):
        command = [*search, "--primes", primes, "--engine", engine, "--device", "cuda", "--hits"]
        plan = subprocess.run([*command, "--dry-run", "--format", "json"], capture_output=True, check=False)
        if plan.returncode != 0:
            print(f"cuda {engine}: skipped: {plan.stderr.decode().splitlines()[-1]}")
            continue
        candidates = int(str(json.loads(plan.stdout)["candidates"]), 0)
        print(f"cuda {engine}, {primes}: {candidates / seconds(command):.3g} candidates/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=ROOT / "build/bin/zeroword")
    parser.add_argument("--yardstick")
    arguments = parser.parse_args()
    search = [arguments.binary, "search", "--no-store"]
    report_cpu(search, arguments.yardstick)
    report_gpu(search)


if __name__ == "__main__":
    main()
