"""The real command with the real model."""

import json
import signal
import socket
import time
from dataclasses import asdict
from urllib.parse import urlsplit

import httpx

import kanwu
from kanwu import cli

TEXT = "😀𠮷他的身体很建康,大家都很放心。\r\n\r\n我们迫不急待地👨‍👩‍👧出发了。他的的发言很精彩。\r\n"


def test_the_same_edits_as_the_library_and_the_command_line(command, tmp_path, capsys):
    process, address = command
    expected = [asdict(edit) for edit in kanwu.check(TEXT)]
    assert len(expected) >= 2

    def essentials(edits):
        return [{key: edit[key] for key in expected[0]} for edit in edits]

    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        for _ in ("from the model", "from the cache"):
            edits = client.post("/api/check", json={"text": TEXT}).json()["edits"]
            assert essentials(edits) == expected
        found = client.get("/v2/check", params={"language": "auto", "text": TEXT}).json()
    assert [match["message"] for match in found["matches"]] == [e["message"] for e in expected]

    (file := tmp_path / "text.txt").write_bytes(TEXT.encode())
    cli.run(["check", str(file), "--format", "json"])
    assert essentials(map(json.loads, capsys.readouterr().out.splitlines())) == expected

    process.terminate()
    assert process.communicate(timeout=60)[0] == "", "nothing is logged"


def test_sigterm_finishes_what_is_in_flight(command):
    process, address = command
    place = ("127.0.0.1", urlsplit(address).port)
    body = json.dumps({"text": TEXT}).encode()
    head = (
        "POST /api/check HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    with socket.create_connection(place, 60) as connection, connection.makefile("rb") as answer:
        connection.sendall(head.encode())
        assert b" 100 " in answer.readline()
        process.send_signal(signal.SIGTERM)
        while is_listening(place):
            time.sleep(0.05)
        connection.sendall(body)
        assert json.loads(answer.read().rpartition(b"\r\n\r\n")[2])["edits"]
    assert process.wait(60) == 0


def is_listening(place):
    with socket.socket() as probe:
        return probe.connect_ex(place) == 0
