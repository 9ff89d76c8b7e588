"""Limits, origins, the key and what is logged."""

import http.client
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from kanwu import cli
from kanwu.server.calls import Limits

FORM = {"language": "auto", "text": "他很建康。"}


def status(client, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return client.get("/v2/check", params=FORM, headers=named).status_code


def answer_to_head_alone(client, length):
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
    connection.request("POST", "/api/check", headers={"Content-Length": str(length)})
    with connection.getresponse() as response:
        connection.close()
        return response.status


def test_size_limits(start):
    client = start(limits=Limits(body_bytes=200, characters=10, upload_seconds=0.5))
    assert client.post("/api/check", json={"text": "好" * 10}).status_code == 200
    assert client.post("/api/check", json={"text": "好" * 11}).status_code == 413
    assert client.post("/v2/check", data=FORM | {"text": "好" * 11}).status_code == 413
    assert client.post("/api/check", content=iter([b" " * 150] * 2)).status_code == 413
    assert answer_to_head_alone(client, 201) == 413
    assert answer_to_head_alone(client, 200) == 408
    assert client.get("/v2/maxtextlength").text == "10"


def test_too_many_matches_are_cut_and_the_answer_says_so(start):
    client = start(limits=Limits(matches=2))
    for count in (2, 3):
        answer = client.post("/v2/check", data=FORM | {"text": "你好,世界。" * count}).json()
        assert (len(answer["matches"]), answer["warnings"]["incompleteResults"]) == (2, count > 2)


def test_a_full_queue_refuses_and_recovers(start, model):
    client = start(limits=Limits(requests=1))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/api/check", json={"text": "请稍等。"})
        model.await_waiting()
        refused = client.post("/v2/check", data=FORM)
        healthy = client.get("/healthz")
        model.go_on.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert healthy.status_code == first.result().status_code == status(client) == 200


def test_a_check_ends_when_its_client_leaves(start, model):
    client = start(limits=Limits(requests=1), threads=2)
    sentences = ["请稍等。", *(f"这是{chr(0x4E00 + n)}字。" for n in range(3000))]
    with pytest.raises(httpx.ReadTimeout):
        client.post("/api/check", json={"text": "".join(sentences)}, timeout=0.5)
    model.await_waiting()
    time.sleep(1)  # The server looks for its client five times a second.
    model.go_on.set()
    while status(client) == 429:
        pass
    assert len(model.read) < len(sentences) / 2


def test_other_sites_are_refused(start, model):
    client = start(origins={"https://wiki.example"})
    for headers in [
        {"origin": "https://other.example"},
        {"origin": "https://wiki.example.other.example"},
        {"origin": "http://127.0.0.1:1", "sec_fetch_site": "same-site"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site"},
        {"referer": "https://other.example/page"},
        {
            "host": "other.example",
            "origin": "http://other.example",
            "sec_fetch_site": "same-origin",
        },
        {"host": "localhost.other.example"},
    ]:
        assert status(client, **headers) == 403, headers
    assert model.read == []
    asked = client.get("/v2/languages", headers={"origin": "https://other.example"})
    assert "access-control-allow-origin" not in asked.headers
    assert status(client, origin=str(client.base_url)) == 200
    assert status(client, host="localhost:8081") == status(client, host="[::1]:8081") == 200


def test_allowed_sites_and_extensions_may_read(start):
    client = start(origins={"https://wiki.example"})
    for origin in ["https://wiki.example", "moz-extension://1-a", "app://obsidian.md"]:
        headers = {"origin": origin, "sec-fetch-site": "cross-site"}
        asking = {"access-control-request-method": "POST", "access-control-request-headers": "a"}
        for response in (
            client.options("/v2/check", headers=headers | asking),
            client.post("/v2/check", data=FORM, headers=headers),
        ):
            assert response.status_code == 200
            assert response.headers["access-control-allow-origin"] == origin


def test_the_key(start, model):
    client = start(key="sesame")
    for wrong in ["", "Bearer other", "Basic sesame", "Bearer 芝麻".encode()]:
        assert status(client, authorization=wrong) == 401
    assert client.post("/v2/check", data=FORM | {"apiKey": "芝麻"}).status_code == 401
    for path in client.get("/openapi.json").json()["paths"]:
        assert client.post(path, json={"text": "好"}).status_code == 401
    assert model.read == []
    assert status(client, authorization="Bearer sesame", host="kanwu.example") == 200
    assert client.post("/v2/check", data=FORM | {"apiKey": "sesame"}).status_code == 200
    assert client.post("/v2/check", data=FORM, auth=("me", "sesame")).status_code == 200


def test_a_failure_is_logged_without_the_text(client, caplog):
    response = client.post("/api/check", json={"text": "这是机密文件。"})
    assert response.status_code == 500
    assert "RuntimeError" in caplog.text
    assert "文件" not in caplog.text + response.text
    assert status(client) == 200


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--host", "0.0.0.0"], "KANWU_API_KEY"),
        (["--api-key", ""], "API key must"),
        (["--allow-origin", "*"], "not an origin"),
        (["--allow-origin", "example.com"], "not an origin"),
        (["--only", "nothing"], "unknown kind"),
    ],
)
def test_the_command_refuses_to_start(flags, cause, capsys, monkeypatch):
    monkeypatch.delenv("KANWU_API_KEY", raising=False)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it listens"))
    assert cli.run(["serve", *flags]) == 2
    assert cause in capsys.readouterr().err


def test_a_port_in_use_is_named(client, capsys):
    assert cli.run(["serve", "--port", str(client.base_url.port)]) == 2
    assert f"port {client.base_url.port}" in capsys.readouterr().err
