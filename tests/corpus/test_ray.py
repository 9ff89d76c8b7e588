import os
import re
import socket
import subprocess
import sys
import tempfile
from ipaddress import ip_address
from pathlib import Path
from types import SimpleNamespace

import pytest

from kanwu import KanwuError, cli
from kanwu.checker.settings import make_settings
from kanwu.corpus import cluster
from kanwu.corpus.connection import private_environment
from kanwu.corpus.identity import identity


@pytest.fixture
def job(tmp_path, put):
    """Runs a program on some rows, and checks its output against a run in this process."""
    texts = [
        f"第{at}条：我们要认真总结经验，不断提高服务质{'亮量量'[at % 3]}。" for at in range(300)
    ]
    source = put(tmp_path / "a.jsonl", texts)
    assert cli.run(["corpus", str(source), str(tmp_path / "local.jsonl")]) == 0

    def job(program, flags=(), **variables):
        with tempfile.TemporaryDirectory() as short:  # for the paths of Ray's sockets
            done = subprocess.run(
                [sys.executable, *program, "a.jsonl", "ray.jsonl", *flags],
                cwd=tmp_path,
                env=os.environ | variables | {"RAY_TMPDIR": short},
                capture_output=True,
                encoding="utf-8",
                timeout=300,
                check=False,
            )
        assert done.returncode == 0, done.stderr
        assert "300 rows written to 1 file; 100 changed" in done.stdout
        assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()
        return done

    return job


def test_a_killed_actor_and_a_lost_node_change_nothing(job):
    with private_environment() as variables:
        done = job([Path(__file__).with_name("two_nodes.py")], **variables)
    assert re.search("0*1222+", done.stderr), "both were killed with work left to do"
    listening = done.stdout.splitlines()[0].replace("::ffff:", "").split()
    assert {ip_address(address).is_loopback for address in listening} == {True}


def test_a_private_cluster(job):
    done = job(["-m", "kanwu", "corpus"], ["--ray", "local", "--device", "cpu"])
    assert "Traceback" not in done.stderr


def test_a_wrong_address_is_refused_at_once(corpus, put):
    put("a.jsonl", ["好"])
    assert "HOST:PORT" in corpus("a.jsonl", "b.jsonl", "--ray", "ray://127.0.0.1").err
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Ray cluster answers" in corpus("a.jsonl", "b.jsonl", "--ray", address).err


def test_a_node_with_another_model_is_refused():
    settings = make_settings()
    worker = cluster.Worker(settings, identity(settings) | {"model": "other"})
    with pytest.raises(KanwuError, match="the model on a node differs"):
        worker(None)


def test_actors_fit_the_living_nodes():
    nodes = [({"CPU": 5}, True), ({"CPU": 8, "GPU": 1}, True), ({"CPU": 8, "GPU": 8}, False)]
    ray = SimpleNamespace(nodes=lambda: [{"Resources": r, "Alive": alive} for r, alive in nodes])
    assert cluster._actors(ray, make_settings(threads=2, device="cpu")) == 6
    assert cluster._actors(ray, make_settings(threads=2, device="cuda")) == 1
    with pytest.raises(KanwuError, match="no node"):
        cluster._actors(ray, make_settings(threads=9, device="cpu"))
