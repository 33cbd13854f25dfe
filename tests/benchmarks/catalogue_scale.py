"""Times the first page of `zeroword list` on a large catalogue against a small one, and weighs a full export.

    catalogue_scale.py [ROWS]

ROWS is 100,000 by default, against 10,000; a million takes minutes and 3 GB of disk. The rows are synthetic.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
import synthetic  # noqa: E402
from harness import fresh_zeroword  # noqa: E402

SMALL = 10_000
QUESTIONS = """\
--x 384 --sort cost
--x 384 --sort -smoothness
--x 480 --sort m
--bits 760..768 --sort cost
--bits 950..970 --sort x
--bits 760..768 --sort expression
--smoothness 13 --sort bits
--smoothness 19 --sort -cost
--smoothness 31 --sort factors
--zero-words 2 --sort cost
--zero-words 1 --sort -zero_words
--zero-words 1 --word 64 --sort -spare_bits
--free-words 1 --sort m_bits
--spare-bits 2 --sort -p
--spare-bits 31 --sort smoothness
--job 1 --sort cost
--job 1 --x 416 --sort p
--named --sort name
--x 416 --sort source
--x 416 --sort proof
--x 416 --sort ns""".splitlines()


def first_page_seconds(zeroword, question):
    start = time.perf_counter()
    zeroword.run("list", *question.split())
    return time.perf_counter() - start


def export_megabytes(zeroword, form):
    process = zeroword.start("list", "--sort", "cost", "--format", form, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.stderr.read()
    return usage.ru_maxrss / 1024


def main(rows):
    with fresh_zeroword() as small, fresh_zeroword() as large:
        synthetic.fill(small, SMALL)
        synthetic.fill(large, rows)
        print(f"{'the whole command, on synthetic rows':46}{SMALL:>10,}{rows:>11,}  ratio")
        for question in QUESTIONS:
            rounds = [[first_page_seconds(each, question) for each in (small, large)] for _ in range(3)]
            few, many = map(min, zip(*rounds, strict=True))
            print(f"{question:46}{1000 * few:7.0f} ms{1000 * many:8.0f} ms{many / few:7.2f}", flush=True)
        for form in ("csv", "json"):
            few, many = export_megabytes(small, form), export_megabytes(large, form)
            print(
                f"{'peak memory of a full export as ' + form:46}{few:7.0f} MB{many:8.0f} MB{many / few:7.2f}"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
