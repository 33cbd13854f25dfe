"""What wiping the stack costs: each entry of a generated library, against the same without the wiping.

    wiping_cost.py PRIME [FLAGS OF gen]

Prints the medians of interleaved rounds, in processor time.
"""

import ctypes
import statistics
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from harness import fresh_zeroword  # noqa: E402

ENTRIES = ["fp_pow", "fp2_pow", "fp_ladder", "fp_x25519", "fp_x25519_lanes", "fp_x448"]
TIMER = """
#include <time.h>
#include "fp.h"
static uint8_t out[FP_LANES * FP_BYTES], key[FP_LANES * FP_BYTES], u[FP_LANES * FP_BYTES], a[FP_BYTES] = {6};
static fp2_t x;
#define TIMED(name, ...)                                                            \\
  double time_##name(void) {                                                        \\
    struct timespec start, end;                                                     \\
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);                                 \\
    for (int i = 0; i < 20; i++) name(__VA_ARGS__);                                 \\
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);                                   \\
    return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / 20; \\
  }
"""
ARGUMENTS = {
    "fp_pow": "&x.re, &x.re, key, FP_BYTES",
    "fp2_pow": "&x, &x, key, FP_BYTES",
    "fp_ladder": "out, key, FP_BITS, u, a",
}


def main(words):
    with fresh_zeroword() as zeroword:
        folder = zeroword.home.parent / "fp"
        zeroword.run("gen", *words, "--ladder", "--out", folder)
        source, header = (folder / "fp.c").read_text(), (folder / "fp.h").read_text()
        entries = [name for name in ENTRIES if f" {name}(" in header]
        timers = "".join(f"TIMED({name}, {ARGUMENTS.get(name, 'out, key, u')})\n" for name in entries)
        (folder / "timer.c").write_text(TIMER + timers)
        libraries = []
        for index, text in enumerate([source, source.replace("  wipe();", "  (void)wipe;")]):
            (folder / "fp.c").write_text(text)
            subprocess.check_call(["make", "-s", "-C", folder])
            link = ["cc", "-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", "timer.c", "libfp.a"]
            subprocess.check_call([*link, "-o", f"{index}.so"], cwd=folder)
            libraries.append(ctypes.CDLL(str(folder / f"{index}.so")))
        print("entry             with, ns  without, ns  ratio")
        for name in entries:
            functions = [library[f"time_{name}"] for library in libraries]
            for function in functions:
                function.restype = ctypes.c_double
            rounds = [[function() for function in functions] for _ in range(101)]
            wiped, bare = map(statistics.median, zip(*rounds, strict=True))
            print(f"{name:16}{wiped:10.0f}{bare:13.0f}{statistics.median(a / b for a, b in rounds):7.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
