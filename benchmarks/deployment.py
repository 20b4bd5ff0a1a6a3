"""PostgreSQL and nginx on loopback, for the tests and the benchmarks. nginx runs deploy/nginx.conf."""

import getpass
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

CONFIG = Path(__file__).parents[1] / "deploy" / "nginx.conf"
INITDB = shutil.which("initdb") or max(
    map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None
)
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(command: list[Any], port: int, **options: Any) -> Iterator[None]:
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            for _ in range(600):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start.")
                time.sleep(0.05)
            yield
        finally:
            process.send_signal(2)  # Both take it as "stop now".


@contextmanager
def postgresql() -> Iterator[str]:
    """The address of an empty database."""
    programs, port = Path(str(INITDB)).resolve().parent, free_port()
    user = "postgres" if getpass.getuser() == "root" else None  # It will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        create = [programs / "initdb", "--no-sync", "--auth=trust", "-U", "lab", "-E", "UTF8", "--no-locale"]
        subprocess.run([*map(str, create), folder], check=True, capture_output=True, user=user, cwd=folder)
        serve = [programs / "postgres", "-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", port]
        with running(serve, port, user=user, cwd=folder):
            subprocess.run(
                [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port), "-t", "30"], check=False
            )
            yield f"postgresql://lab@127.0.0.1:{port}/postgres"


@contextmanager
def nginx(replicas: tuple[int, int], prefix: str = "", https: bool = False) -> Iterator[str]:
    """The proxy's address. The file is changed only as docs/classroom.md says to, and to stay in one folder."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        listen = f"listen 127.0.0.1:{port};"
        if https:
            make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
            subprocess.run(
                f"{make} -keyout key -out cert".split(), cwd=folder, check=True, capture_output=True
            )
            listen = f"listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key;"
        spools = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        config = CONFIG.read_text().replace("listen 8080;", listen + spools)
        config = config.replace("location / {", f"location {prefix}/ {{")
        for number, replica in enumerate(replicas, 1):
            config = config.replace(f"lab-{number}:8000", f"127.0.0.1:{replica}")
        Path(folder, "nginx.conf").write_text(config)
        with running(
            [NGINX, "-p", folder, "-e", "stderr", "-c", "nginx.conf", "-g", "daemon off; pid pid;"], port
        ):
            yield f"http{'s' * https}://127.0.0.1:{port}{prefix}"
