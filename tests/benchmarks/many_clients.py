"""Lets 100 clients query and watch during a search, and prints errors and the server's memory over time.

    many_clients.py [SECONDS]

It needs the Python of ./run-tests, build/python/bin/python.
"""

import re
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from crowd import Crowd  # noqa: E402
from harness import DENSE, ENDLESS, fresh_zeroword, generate_stubs  # noqa: E402


def resident_megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def main(seconds):
    with fresh_zeroword() as zeroword:
        stubs = generate_stubs(zeroword.home.parent)
        zeroword.run("search", *DENSE)
        service = zeroword.start("serve", "--listen", "127.0.0.1:0", "--no-token", stderr=subprocess.DEVNULL)
        address = service.stdout.readline().strip()
        job = int(zeroword.run("search", *ENDLESS, "--detach", "--server", address).stdout)
        zeroword.job_beyond(0)
        print("seconds   rounds  errors  server's RSS")
        with Crowd(stubs, address, job) as crowd:
            for step in range(1, 11):
                time.sleep(seconds / 10)
                counts = f"{step * seconds / 10:7.0f}{sum(crowd.rounds):9}{len(crowd.errors):8}"
                print(f"{counts}{resident_megabytes(service.pid):11.1f} MB", flush=True)
        for error in set(crowd.errors):
            print(error)
        return bool(crowd.errors)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if len(sys.argv) > 1 else 20))
