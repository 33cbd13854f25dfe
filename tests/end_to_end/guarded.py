"""A server whose log can be read, with certificates and tokens of the tests' own."""

import json
import secrets
import subprocess
from types import SimpleNamespace

import grpc
from harness import PATIENCE

HEALTH = "/grpc.health.v1.Health/"
SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def private_file(path, text):
    path.write_text(text)
    path.chmod(0o600)
    return path


def make_credentials(folder):
    def certificate(name, *more):
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        files = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run([*new.split(), *files, *more], cwd=folder, check=True, capture_output=True)
        return folder / f"{name}.pem"

    ca = certificate("ca")
    leaf = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    full, read = secrets.token_hex(32), secrets.token_hex(32)
    return SimpleNamespace(
        ca=ca,
        other_ca=certificate("other"),
        cert=certificate("server", "-CA", "ca.pem", "-CAkey", "ca.key", *leaf),
        key=folder / "server.key",
        full=full,
        read=read,
        full_file=private_file(folder / "full", full + "\n"),
        read_file=private_file(folder / "read", f"\ufeff# students\r\n{read}\r\n\r\n{secrets.token_hex(16)}"),
    )


class Served:
    def __init__(self, zeroword, log, *words, host="127.0.0.1", env=None):
        self.log = log
        with log.open("w") as stream:
            self.process = zeroword.start("serve", "--listen", f"{host}:0", *words, stderr=stream, env=env)
        self.port = self.process.stdout.readline().strip().rpartition(":")[2]
        assert self.port, log.read_text()
        self.address = f"127.0.0.1:{self.port}"

    def channel(self, ca=None, **options):
        settings = {"enable_http_proxy": 0, "use_local_subchannel_pool": 1} | options
        if ca:
            settings["ssl_target_name_override"] = "localhost"
        settings = [(f"grpc.{name}", value) for name, value in settings.items()]
        if ca:
            return grpc.secure_channel(self.address, grpc.ssl_channel_credentials(ca.read_bytes()), settings)
        return grpc.insecure_channel(self.address, settings)

    def lines(self, **wanted):
        lines = [json.loads(line) for line in self.log.read_text("ascii").split("\n")[:-1]]
        return [line for line in lines if wanted.items() <= line.items()]


def bearer(token):
    return [("authorization", f"Bearer {token}")]


def outcome(channel, method, request=b"", **options):
    """The status and its message for one request to a method of any kind."""
    request = request if isinstance(request, bytes) else request.SerializeToString()
    call = channel.stream_stream(method)(iter([request]), **{"timeout": PATIENCE} | options)
    try:
        list(call)
    except grpc.RpcError as error:
        return error.code().name, error.details()
    return "OK", ""
