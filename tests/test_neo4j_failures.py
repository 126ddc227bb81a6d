"""Neo4j is killed, or runs out of disk, during a write. The server is these tests' own."""

import os
import signal
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from helpers import ROOT, contents
from writers import Disk, Writer, load, run

from kb import KnowledgeBase

INSTALLED = Path(os.environ.get("KB_NEO4J_HOME", ROOT / ".neo4j"))


class Server:
    def __init__(self, home):
        self.home, self.disk = home, Disk(home / "data", 128)
        for name in ("lib", "pom.xml"):
            (home / name).symlink_to(INSTALLED.absolute() / name)
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            bolt, http = (str(free.getsockname()[1]) for free in (a, b))
        self.address = f"bolt://127.0.0.1:{bolt}"
        self._settings = {"HOME": str(home), "BOLT_PORT": bolt, "HTTP_PORT": http, "HEAP": "512m"}

    @property
    def pid(self):
        return int((self.home / "pid").read_text())

    def control(self, action):
        settings = {f"KB_NEO4J_{name}": value for name, value in self._settings.items()}
        script = ROOT / "scripts" / "neo4j" / "server.sh"
        subprocess.run([script, action], env=os.environ | settings, check=True, timeout=400)

    def crash(self):
        os.kill(self.pid, signal.SIGKILL)
        time.sleep(0.5)
        self.control("stop")

    def close(self):
        self.crash()
        self.disk.close()


@pytest.fixture(scope="module")
def own(server, tmp_path_factory):
    if not (INSTALLED / "lib").is_dir():
        pytest.skip("needs the Neo4j that `make neo4j` downloads")
    with closing(Server(tmp_path_factory.mktemp("neo4j"))) as own:
        own.control("start")
        yield own


def assert_the_next_command_works(db, folder):
    for place in (db, folder / "fresh.db"):
        run(load, place, folder, 1)
    assert contents(db) == contents(folder / "fresh.db")


def test_a_restart_during_a_write(own):
    db, folder = own.address, own.home
    run(load, db, folder, 0)
    before = contents(db)
    with (
        KnowledgeBase.open(db) as reader,
        Writer(load, db, folder, 1, staged=True, pause=0.5) as writer,
    ):
        writer.wait_for("paused")
        own.crash()
        own.control("start")
        # The server is back, but the writer's lock is not.
        writer.resume()
        assert "Run the command again" in writer.result()
        assert reader.query("MATCH (t:KbTerm) RETURN count(t) AS n").rows == [{"n": 301}]
    assert contents(db) == before
    assert_the_next_command_works(db, folder)


def test_a_full_disk_during_a_write(own):
    db, folder = own.address, own.home
    run(load, db, folder, 0)
    before = contents(db)
    with Writer(load, db, folder, 1, pause=1) as writer:
        writer.wait_for("paused")
        with own.disk.full(own.pid, 8192):
            writer.resume()
            assert "free disk space" in writer.result()
    own.crash()
    own.control("start")
    assert contents(db) == before
    assert_the_next_command_works(db, folder)
