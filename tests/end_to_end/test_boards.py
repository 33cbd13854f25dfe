"""Libraries for Arm under qemu, and the way from a board's `make bench` into the catalogue."""

import re
import subprocess

import pytest
from harness import fresh_zeroword
from test_gen import P127, P224, STRICT, make, need

ARM32 = ("arm-linux-gnueabihf-gcc", "qemu-arm")
ARM64 = ("aarch64-linux-gnu-gcc", "qemu-aarch64")
TAG = "zeroword-bench:"


@pytest.mark.parametrize(
    ("target", "tools", "prime", "lesser_cpu"),
    [
        ("armv7", ARM32, P224, None),
        ("armv7-neon", ARM32, "5*2^248-1", "cortex-r5f"),
        ("aarch64", ARM64, P224, None),
        ("neon", ARM64, P127, None),
        ("sve", ARM64, P127, "cortex-a53"),
    ],
    ids=["armv7", "armv7-neon", "aarch64", "neon", "sve"],
)
def test_arm_library_passes_under_qemu_and_is_not_timed_there(
    zeroword, tmp_path, target, tools, prime, lesser_cpu
):
    compiler, qemu = map(need, tools)
    zeroword.run("gen", prime, "--target", target, "--out", tmp_path)
    check = make(tmp_path, "check", f"CC={compiler}", f"RUN={qemu}", f"CFLAGS={STRICT} -O1")
    assert (check.returncode, check.stderr) == (0, "")
    assert f"passed (target {target})" in check.stdout
    if lesser_cpu:
        assert "skipped" in make(tmp_path, "check", f"CC={compiler}", f"RUN={qemu} -cpu {lesser_cpu}").stdout
    bench = make(tmp_path, "bench", f"CC={compiler}", f"RUN={qemu}")
    assert bench.returncode != 0
    assert "no measurement" in bench.stderr
    assert TAG not in bench.stdout


def test_armv7_library_builds_for_cortex_m4_with_no_runtime(zeroword, tmp_path):
    zeroword.run("gen", P224, "--target", "armv7", "--out", tmp_path)
    clang = need("clang-19", "clang")
    flags = f"{STRICT} --target=thumbv7em-none-eabi -mcpu=cortex-m4 -ffreestanding"
    built = make(tmp_path, f"CC={clang}", f"CFLAGS={flags}")
    assert (built.returncode, built.stderr) == (0, "")
    symbols = subprocess.check_output([need("nm"), "-u", tmp_path / "libfp.a"], text=True)
    needed = re.findall(r"U (\w+)", symbols)
    assert "fp_mul" in needed
    assert [name for name in needed if not re.match(r"fp2?_|(__aeabi_)?mem", name)] == []


def test_an_emulator_is_noticed_without_run(zeroword, tmp_path):
    compiler, qemu = map(need, ARM32)
    zeroword.run("gen", 65521, "--target", "armv7", "--out", tmp_path)
    built = make(tmp_path, "fp_bench", f"CC={compiler}", f"CFLAGS={STRICT} -O0", "LDFLAGS=-static")
    assert (built.returncode, built.stderr) == (0, "")
    run = subprocess.run([qemu, tmp_path / "fp_bench"], capture_output=True, text=True, check=False)
    assert run.returncode == 1
    assert f"{TAG} time" not in run.stdout
    (tmp_path / "log").write_text(run.stdout)
    assert "under an emulator" in zeroword.run("import", tmp_path / "log", status=2).stderr


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """An empty catalogue, what `gen` chose, and the whole log of `make bench`."""
    folder = tmp_path_factory.mktemp("board")
    with fresh_zeroword() as zeroword:
        chosen = zeroword.json("gen", P127, "--name", "fq", "--out", folder)
        run = make(folder, "bench", f"CFLAGS={STRICT} -O1", "ZEROWORD_MACHINE=my board's name")
        assert (run.returncode, run.stderr) == (0, "")
        yield zeroword, chosen, run.stdout


def test_make_bench_reaches_show_and_list_through_a_serial_log(board, tmp_path):
    zeroword, chosen, log = board
    lines = log.splitlines()
    boot = [f"[{i:8}.000] usb 1-{i}: new device" for i in range(9000)]
    noisy = ["\0\0U-Boot", "7", *boot, *lines[:5], "reset", *lines[:9], "eth0: link up", *lines[9:], "# "]
    (tmp_path / "log").write_bytes(b"\xff" + "".join(f"12:00 \x1b[1m{x}\x1b[0m\r\n" for x in noisy).encode())
    times = {words[2]: words[3:] for words in map(str.split, lines) if words[:2] == [TAG, "time"]}
    counts = zeroword.json("import", tmp_path / "log")
    assert (counts["rows"], counts["added"], counts["measurements"]) == (1, 1, len(times))

    stored = {row["op"]: row for row in zeroword.json("show", P127)["measurements"]}
    assert stored.keys() == times.keys() >= {"mul", "reduce", "fp2-mul", "inv"}
    for op, row in stored.items():
        assert row["ns"] == pytest.approx(float(times[op][0]), abs=0.06)
        assert 0 < row["ns_low"] <= row["ns"] <= row["ns_high"]
        assert (row["machine"], row["target"]) == ("my board's name", chosen["target"])
        assert (row["radix"], row["estimated"]) == (chosen["radix"], False)
    assert stored["sqrt"]["ns"] > 20 * stored["mul"]["ns"]
    [listed] = zeroword.json("list", "--sort", "ns", "--op", "mul")
    assert listed["ns"] == pytest.approx(stored["mul"]["ns"], abs=0.06)

    pins = ["--target", chosen["target"], "--radix", chosen["radix"], "--algorithm", times["mul"][4]]
    zeroword.run("bench", P127, "--op", "mul", *pins)
    kernels = zeroword.sql("SELECT multiplications, code_hash FROM measurements WHERE op = 'mul'")
    assert kernels == [f"{times['mul'][3]}|{times['mul'][5]}"] * 2


def test_a_report_is_stored_once_for_each_machine(board, tmp_path):
    _, _, log = board
    times = log.count(f"{TAG} time")
    with fresh_zeroword() as zeroword:
        for text, stored in [(log * 2, times), (log, 0), (log + log.replace("my board", "another"), times)]:
            (tmp_path / "log").write_text(text)
            assert zeroword.json("import", tmp_path / "log").get("measurements", 0) == stored
        assert "adds no new time" in zeroword.run("import", tmp_path / "log").stderr
        assert zeroword.sql("SELECT count(*) FROM measurements") == [str(2 * times)]


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"(time +inv +)\d", r"\1", "checksum differs"),
        (r".*time +sqr .*\n", "", "checksum differs"),
        (r".*checksum.*\n", "", "breaks off"),
        (r".*version.*\n", "", "start of this report"),
        (r"version +1", "version 2", "reads version 1"),
        (r".*machine.*\n", "", "needs a machine"),
    ],
)
def test_a_damaged_report_is_refused(board, tmp_path, pattern, replacement, cause):
    zeroword, _, log = board
    (tmp_path / "log").write_text(re.sub(pattern, replacement, log))
    message = zeroword.run("import", tmp_path / "log", status=2).stderr
    assert cause in message
    assert re.search(r"line \d+", message)
