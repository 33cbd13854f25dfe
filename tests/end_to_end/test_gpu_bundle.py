"""The table of the GPU bundle: from the real programs without a GPU, and from stand-ins that go wrong."""

import os
import subprocess

import pytest
from harness import BINARY, PATIENCE, ROOT

STAND_INS = {
    "zeroword": """case "$*" in *3..29*) hits=${SIEVE:-256628} ;; *3..23*) hits=22442 ;; *) exit ;; esac
        echo m; seq $hits
        echo "Search ${END:-finished}: $hits hits among ${AMONG:-8,000,000} candidates, in 2.0 s." >&2""",
    "gpu_test": "echo '[       OK ] Gpu.Works (1 ms)'",
    "arithmetic_gpu_test": "echo '[       OK ] Gpu.Works (1 ms)'",
    "engine_rates": "echo 'sieve cuda:0 3 candidates/s'",
    "sample_rates": "echo '4 trials/s'",
    "cuda_arithmetic": "echo 'mul: 5 a second'",
}


def table(tmp_path, folders, setting="", **environment):
    script = f'set -euo pipefail; source "$0"; {setting} run_checks "$1"'
    run = subprocess.run(
        ["bash", "-c", script, ROOT / "packaging/gpu-bundle/checks.sh", tmp_path / "the logs"],
        env=os.environ | environment | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    lines = run.stdout.splitlines()[1:]
    return run.returncode, {line[:28].strip(): (line[29:37].strip(), line[47:]) for line in lines}


def stand_ins(tmp_path, **changed):
    for name, text in (STAND_INS | changed).items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    return [tmp_path]


def test_without_a_gpu_every_row_is_skipped(tmp_path):
    tests = BINARY.parents[1] / "tests/bin"
    if not (tests / "gpu_test").exists():
        pytest.skip("the CUDA tests were not built")
    hidden = {"CUDA_VISIBLE_DEVICES": "", "ZEROWORD_NVRTC": "/nonexistent/libnvrtc.so"}
    status, rows = table(tmp_path, [BINARY.parent, tests], **hidden)
    assert (status, len(rows), {result for result, _ in rows.values()}) == (77, 8, {"skipped"})
    assert "/nonexistent/libnvrtc.so" in rows["NVRTC (needs no GPU)"][1]


def test_the_known_hits_pass(tmp_path):
    status, rows = table(tmp_path, stand_ins(tmp_path))
    assert (status, rows["sieve on 3..29"]) == (0, ("passed", "256628 hits; 4e+06 candidates/s, in 2.0 s"))


def test_a_missing_hit_fails(tmp_path):
    status, rows = table(tmp_path, stand_ins(tmp_path), SIEVE="256627")
    assert (status, rows["sieve on 3..29"][0], rows["direct on 3..23"][0]) == (1, "failed", "passed")


def test_a_search_that_runs_out_of_time_does_not_pass(tmp_path):
    status, rows = table(
        tmp_path, stand_ins(tmp_path), SIEVE="9", END="stopped", AMONG="45.0% of about 8.0e6"
    )
    assert (status, rows["sieve on 3..29"][0]) == (77, "skipped")
    assert "8e+04 candidates/s" in rows["sieve on 3..29"][1]


@pytest.mark.parametrize(
    ("program", "text", "row", "detail"),
    [
        ("gpu_test", "echo '[  FAILED  ] Gpu.Breaks (1 ms)'; exit 1", "search tests", "Gpu.Breaks"),
        ("gpu_test", "echo '[       OK ] Gpu.Works (1 ms)'; exit 139", "search tests", "status 139"),
        ("gpu_test", "true", "search tests", "no test ran"),
        ("cuda_arithmetic", "echo 'skipped, no GPU'", "arithmetic rates", "no figure"),
    ],
)
def test_a_program_that_goes_wrong_fails(tmp_path, program, text, row, detail):
    status, rows = table(tmp_path, stand_ins(tmp_path, **{program: text}))
    assert (status, rows[row][0]) == (1, "failed")
    assert detail in rows[row][1]


def test_nothing_outlasts_the_deadline(tmp_path):
    hung = dict.fromkeys(["gpu_test", "engine_rates"], "exec sleep 1000")
    status, rows = table(tmp_path, stand_ins(tmp_path, **hung), "deadline=2;")
    assert status == 1
    assert all("did not end" in rows[name][1] for name in ("search tests", "engine rates"))
