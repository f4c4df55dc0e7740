"""The server answers its owner alone, within its limits, whatever other clients do."""

import contextlib
import http.client
import json
import os
import subprocess
import time
from urllib.parse import parse_qs, urlsplit

import crafted
import pytest
from conftest import PROGRAM, TIMEOUT, Likeness
from labelled import put, refresh
from PIL import Image
from served import API, Served

NO_TOKEN = {"Authorization": None}
MOST_CLIENTS, UPLOAD_BYTES = 256, 128 << 20
KEPT_UPLOADS = 4096


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its one item is larger than a socket's buffers."""
    folder = tmp_path_factory.mktemp("guarded")
    os.truncate(put(folder, "photos/large.jpg"), 16 << 20)
    likeness = Likeness(folder / "index")
    refresh(likeness, folder / "photos")
    with Served(likeness, "--no-open") as served:
        yield served


def status_on(connection):
    with connection, connection.makefile("rb") as answer:
        return int(answer.readline().split()[1])


def test_nothing_is_answered_without_the_token(server):
    for path, operations in [*API["paths"].items(), ("/", ["get"]), ("/index.html", ["get"])]:
        for method in operations:
            server.ask(method.upper(), path, 401, headers=NO_TOKEN)
    for wrong in server.token[:-1], server.token + "0", "0" * len(server.token), "":
        server.ask("GET", "/api/info", 401, headers=NO_TOKEN, token=wrong)
    server.ask("GET", "/api/info", 200, headers=NO_TOKEN, token=server.token)


def test_the_token_is_traded_for_a_cookie(server):
    answer = server.ask("GET", "/", 303, headers=NO_TOKEN, token=server.token, text="a\r\nb")
    assert answer.headers["Location"] == "/?text=a%0D%0Ab"
    cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes)
    page = server.ask("GET", "/", 200, headers=NO_TOKEN | {"Cookie": cookie})
    assert page.headers.get_content_type() == "text/html"


def test_a_link_on_another_site_leads_to_the_page(server):
    """A browser would not send the cookie after a redirection that began elsewhere."""
    headers = NO_TOKEN | {"Sec-Fetch-Site": "cross-site"}
    answer = server.ask("GET", "/", 200, headers=headers, token=server.token)
    assert (answer.headers["Refresh"], answer.body) == ("0; url=/", b"")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "localhost.example.org"}, 403),
        ({"Host": "example.org@localhost"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin(server, headers, status):
    server.ask("GET", "/api/items/1/thumbnail", status, headers=headers)


@pytest.mark.parametrize("path", ["/", "/<script>", "/api/info", "/api/items/1/thumbnail"])
def test_every_answer_has_a_strict_policy(server, path):
    headers = server.ask("GET", path).headers
    rules = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert set(" ".join(rules.values()).split()) <= {"'none'", "'self'", "blob:", "data:"}
    assert (rules["script-src"], headers["X-Content-Type-Options"]) == ("'self'", "nosniff")


def test_no_path_reaches_a_file(server):
    (name,) = server.get("names", item=1)["names"]
    for path in name, f"/../../..{name}", f"/api/items/{name.replace('/', '%2F')}/file":
        assert status_on(server.connect(server.head(f"GET {path}"))) == 404


def test_too_large_a_request_is_refused_before_it_has_come(server):
    assert server.get("info")["limits"]["upload_bytes"] == UPLOAD_BYTES
    upload = server.head("POST /api/uploads", f"Content-Length: {UPLOAD_BYTES + 1}")
    assert status_on(server.connect(upload)) == 413
    assert status_on(server.connect(server.head("POST /api/indexing", "Content-Length: 9"))) == 400
    with contextlib.suppress(ConnectionError):
        assert status_on(server.connect(server.head(f"GET /?{'x' * 200_000}"))) == 414


def test_an_upload_of_unstated_size_has_the_same_limit(server):
    chunks = [bytes(1 << 20)] * (UPLOAD_BYTES >> 20) + [b"x"]
    assert "128 MiB" in server.refusal("uploads", 413, "POST", body=iter(chunks))


def test_the_uploads_used_longest_ago_give_way(server, tmp_path):
    jpeg = put(tmp_path, "a.jpg").read_bytes()
    first, second = (server.upload(jpeg + bytes((100 << 20) + n)) for n in range(2))
    server.ask("GET", f"/api/uploads/{first}/thumbnail", 200)
    server.upload(jpeg + bytes(60 << 20))
    server.ask("GET", f"/api/uploads/{first}/thumbnail", 200)
    assert "no longer kept" in server.refusal(f"uploads/{second}/thumbnail", 404)


def test_only_so_many_uploads_are_kept(server):
    jpeg = crafted.encode(Image.new("RGB", (8, 8)), "JPEG")
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=TIMEOUT)
    token, ids = {"Authorization": f"Bearer {server.token}"}, []
    with contextlib.closing(connection):
        for n in range(KEPT_UPLOADS + 1):
            connection.request("POST", "/api/uploads", jpeg + b"%d" % n, token)
            ids.append(json.load(connection.getresponse())["id"])
    server.refusal(f"uploads/{ids[0]}/thumbnail", 404)
    server.ask("GET", f"/api/uploads/{ids[1]}/thumbnail", 200)


def test_only_so_many_bytes_may_be_under_way(server):
    """Four of these fit in 512 MiB, and are then found to be of no known format."""
    body = bytes(120 << 20)
    head = server.head("POST /api/uploads", f"Content-Length: {len(body) + 1}")
    crowd = [server.connect(head) for _ in range(5)]
    for part in body, b"x":
        for connection in crowd:
            connection.sendall(part)
    assert set(map(status_on, crowd)) == {415, 503}


@pytest.mark.parametrize("habit", ["silent", "slow to ask", "slow to upload", "idle"])
def test_a_crowd_of_slow_clients_keeps_nobody_out(server, habit):
    sent = {
        "silent": "",
        "slow to ask": "GET / HTTP/1.1\r\nHo",
        "slow to upload": server.head("POST /api/uploads", "Content-Length: 1000") + "x",
        "idle": server.head("GET /api/indexing"),
    }[habit]
    with contextlib.ExitStack() as crowd:
        for n in range(2 * MOST_CLIENTS):
            with contextlib.suppress(ConnectionError):
                crowd.enter_context(server.connect(sent))
            if n % 32 == 31:
                assert server.get("photos")["total"] == 1


def test_downloads_that_stall_or_break_off_hold_nothing_up(server):
    count = 4 * os.cpu_count()
    with contextlib.ExitStack() as crowd:
        for _ in range(min(count, MOST_CLIENTS // 2)):
            crowd.enter_context(server.connect(server.head("GET /api/items/1/file"))).recv(1)
        server.ask("GET", "/api/items/1/regions", 200)
    server.ask("HEAD", "/api/items/1/file", 200)


def test_only_the_loopback_address_listens(server):
    with open("/proc/net/tcp") as table:
        sockets = [line.split() for line in table]
    local = [s[1] for s in sockets if s[3] == "0A" and s[1].endswith(f":{server.port:04X}")]
    assert local == [f"0100007F:{server.port:04X}"]


def test_the_browser_gets_an_address_that_works_once(likeness, tmp_path):
    """Other users can read a program's arguments."""
    opener, opened = tmp_path / "xdg-open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opened}~" && mv "{opened}~" "{opened}"\n')
    opener.chmod(0o700)
    env = likeness.env | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "DISPLAY": ":0"}
    with Served(likeness, env=env) as server:
        deadline = time.monotonic() + TIMEOUT
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        (ticket,) = parse_qs(urlsplit(opened.read_text().strip()).query)["token"]
        for status in 303, 401:
            server.ask("GET", "/", status, headers=NO_TOKEN, token=ticket)


def test_what_cannot_start_says_why(likeness, server, tmp_path):
    assert "--port 0" in likeness.run("serve", "--port", server.port, status=1).stderr
    assert "65535" in likeness.run("serve", "--port", "http", status=2).stderr
    assert "typo" in likeness.run("serve", tmp_path / "typo", status=1).stderr


def test_other_commands_load_no_http_or_tls():
    libraries = subprocess.check_output(["ldd", PROGRAM], text=True)
    assert "microhttpd" not in libraries and "gnutls" not in libraries
