import re
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from kanwu.checker import sharing
from kanwu.checker.settings import make_settings
from kanwu.correctors.corrector import Change
from kanwu.server import running
from kanwu.server.access import Access
from kanwu.server.calls import Limits, Service


class StandIn:
    """A model that knows a few errors. It waits at 请稍等 and fails at 机密."""

    def __init__(self):
        self.batches = []
        self.waiting = threading.Semaphore(0)
        self.go_on = threading.Event()

    def propose(self, readings, level, writer):
        self.batches.append(list(readings))
        if any("请稍等" in reading for reading in readings):
            self.waiting.release()
            assert self.go_on.wait(60)
        if any("机密" in reading for reading in readings):
            raise RuntimeError(readings)
        known = {"建(?=康)": "健", "(?<=的)的": "", "(?<=图书)(?=看)": "馆"}
        if level != "cautious":
            known["(?<=高)心"] = "兴"
        if level == "thorough" or writer == "learner":
            known["(?<=公)圆"] = "园"
        return [
            sorted(
                Change(*match.span(), new, 1.0, "spelling")
                for pattern, new in known.items()
                for match in re.finditer(pattern, reading)
            )
            for reading in readings
        ]

    @property
    def read(self):
        return [reading for batch in self.batches for reading in batch]

    def await_waiting(self, count=1):
        for _ in range(count):
            assert self.waiting.acquire(timeout=60)


@pytest.fixture
def model(monkeypatch):
    stand_in = StandIn()
    shared = sharing.SharedCorrector(stand_in, threads=2)
    real = sharing._shared

    def for_chinese(corrector, threads):
        return real(corrector, threads) if hasattr(corrector, "context") else shared

    monkeypatch.setattr(sharing, "_shared", for_chinese)
    yield stand_in
    stand_in.go_on.set()


@contextmanager
def _serving(service):
    server = running.make_server(service)
    with running.listen("127.0.0.1", 0, service.access) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        address = running.address_of(listener)
        thread.start()
        try:
            with httpx.Client(
                base_url=address, timeout=60, trust_env=False, verify=False
            ) as client:
                client.get("/healthz")
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def start(model):
    """Starts a server on loopback with the stand-in model, and returns a client for it."""
    with ExitStack() as stack:

        def start(key=None, origins=(), limits=None, **options):
            service = Service(make_settings(**options), Access(key, origins), limits or Limits())
            return stack.enter_context(_serving(service))

        yield start
        model.go_on.set()


@pytest.fixture
def client(start):
    return start()


@pytest.fixture
def command(tmp_path):
    """`kanwu serve` with the real model: its process and its address."""
    arguments = [sys.executable, "-m", "kanwu", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(arguments, cwd=tmp_path, text=True, **pipes) as process:
        try:
            yield process, re.fullmatch(r"Kanwu is at (\S+)\n", process.stdout.readline())[1]
        finally:
            process.kill()
