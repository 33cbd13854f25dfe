"""A real one-node Slurm and a networked PostgreSQL, both private to the tests and on loopback."""

import os
import pwd
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from signal import SIGINT, SIGTERM
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pytest
from harness import PATIENCE, eventually

SECRET = "s3cr3t"
PASSWORD = f"{SECRET} '$(x)\"@/"
PROGRAMS = ["munged", "mungekey", "slurmctld", "slurmd", "sbatch"]


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def daemon(command, log, ending=SIGTERM, **options):
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd="/", **options)
    try:
        yield lambda: process.poll() is None or pytest.fail(log.read_text())
    finally:
        process.send_signal(ending)
        process.wait(PATIENCE)


@contextmanager
def networked_postgres():
    """Gives a function that makes an empty database, and returns its URL."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    account = pwd.getpwnam("nobody")
    as_owner = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    (port,) = free_ports(1)
    with TemporaryDirectory(prefix="zeroword-postgres-") as name:
        folder = Path(name)
        os.chown(folder, account.pw_uid, account.pw_gid)
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        initdb = [programs / "initdb", "--no-sync", "--locale=C", "--encoding=UTF8", "--username=lab"]
        initdb += ["--auth=scram-sha-256", "--pwfile=password", "data"]
        subprocess.run(initdb, cwd=folder, check=True, stdout=subprocess.DEVNULL, **as_owner)
        server = [
            programs / "postgres",
            "-D",
            folder / "data",
            "-F",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            "",
        ]
        url = f"postgresql://lab:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/"

        def psql(statement):
            return subprocess.run(["psql", "-X", url + "postgres", "-c", statement], capture_output=True)

        def create(database):
            psql(f"CREATE DATABASE {database}").check_returncode()
            return url + database

        with daemon(server, folder / "log", SIGINT, **as_owner) as is_alive:
            eventually(lambda: is_alive() and psql("SELECT").returncode == 0)
            yield create


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH", "SQUEUE"))}
        self.environment = inherited | {"SLURM_CONF": str(folder / "slurm.conf")}

    def __call__(self, *words):
        return subprocess.check_output([str(word) for word in words], env=self.environment, text=True)

    def tasks(self, array):
        """The state of each task, by its index."""
        lines = self("squeue", "-hr", "--states=all", "--format=%K %T", f"--jobs={array}").splitlines()
        return {int(index): state for index, state in map(str.split, lines)}

    def drain(self):
        self("scancel", "--partition=main")
        eventually(lambda: not self("squeue", "-h"))


def configuration(folder):
    host = socket.gethostname().split(".")[0]
    controller, node = free_ports(2)
    # The node claims three CPUs on any machine. A requeued task waits for cred_expire.
    return f"""ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller}
SlurmdPort={node}
SlurmUser=root
AuthInfo=socket={folder}/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MessageTimeout=60
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=3
PartitionName=main Nodes=ALL Default=YES
"""


def require_slurm():
    if os.geteuid() != 0:
        pytest.skip("Slurm's daemons need root")
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"Slurm is not installed: no {missing[0]}")
    # Slurm listens on the address of the machine's name.
    try:
        address = socket.gethostbyname(socket.gethostname())
    except socket.gaierror:
        pytest.skip("the machine's name has no address, which Slurm needs")
    if not address.startswith("127."):
        pytest.skip("the machine's name is no loopback address, and Slurm would listen on the network")


@contextmanager
def one_node_slurm():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="zeroword-slurm-")))
        folder.chmod(0o755)
        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        (folder / "slurm.conf").write_text(configuration(folder))
        slurm = Slurm(folder)

        def start(*command):
            return stack.enter_context(daemon(command, folder / f"{command[0]}.log", env=slurm.environment))

        slurm("mungekey", "--create", f"--keyfile={folder}/munge.key")
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed", "log")]
        munge_is_alive = start("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        eventually(lambda: munge_is_alive() and (folder / "munge.socket").exists())
        checks = [start("slurmctld", "-D"), start("slurmd", "-D")]
        eventually(lambda: all(check() for check in checks) and slurm("sinfo", "-h", "-o%T") == "idle\n")
        stack.callback(slurm.drain)
        yield slurm
