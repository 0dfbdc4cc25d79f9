"""Who may reach the server, what it gives out, and that text stays text."""

import re
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pandas as pd
import pytest

import cellogic as cl
from cellogic.cli import main

SOCKET = "_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(link, path, **headers):
    """The path goes out as it is, with its dots."""
    connection = HTTPConnection(urlsplit(link).netloc, timeout=60)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()
    finally:
        connection.close()


def test_every_path_needs_the_token(link):
    root = urlsplit(link).path
    status, headers, _ = get(link, root)
    assert (status, headers["Set-Cookie"]) == (200, None)
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    for path in ("/", root[:-2] + "/", root[:-1] + "x/", "/%C3%A9/", "/rows/0", "/favicon.ico", f"/x/..{root}"):
        assert get(link, path)[0] == 403, path
    assert get(link, f"/{SOCKET}", **UPGRADE)[0] == 403


def test_host_and_origin_must_be_ours(link):
    parts = urlsplit(link)
    own = {"Origin": f"http://{parts.netloc}"}
    assert get(link, parts.path + SOCKET, **UPGRADE, **own)[0] == 101
    assert get(link, parts.path + "favicon.ico", Host=f"localhost:{parts.port}")[0] == 200
    for headers in ({"Host": f"other.test:{parts.port}"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1"}):
        assert get(link, parts.path, **headers)[0] == 403, headers
        assert get(link, parts.path + SOCKET, **UPGRADE, **headers)[0] == 403, headers


def test_it_serves_the_opened_file_and_no_other(serve, tmp_path):
    (tmp_path / "mine.csv").write_text("word\nopened\n")
    (tmp_path / "other.csv").write_text("word\nprivate\n")
    with serve(tmp_path, "mine.csv") as link:
        root, port = urlsplit(link).path, urlsplit(link).port
        assert link.startswith("http://127.0.0.1:")
        with socket.socket() as probe:  # a listener on every address would have taken this one too
            probe.bind(("127.0.0.2", port))
        page = get(link, root)[2].decode()
        rows = f"{root}rows/{page.partition('?work=')[2][:16]}?top=1&count=5&sheet="
        assert b"opened" in get(link, rows + "mine")[2]
        static = root + page.partition(root)[2].partition("fonts.css")[0]
        assert get(link, static + "fonts.css")[0] == 200
        own, esm = static.removesuffix("static/"), re.search(r"esm/\w+/", page)[0]
        routes = ["static/", "libraries/", "components/", "resources/x/", "dynamic_resources/", esm]  # NiceGUI's
        ways = ["../" * 12, "..%2F" * 12, ""]
        escapes = [f"{own}{route}{way}{tmp_path}/other.csv" for route in routes for way in ways]
        for path in (rows + "other", root + "other.csv", root + "docs", root + "openapi.json", *escapes):
            status, _, content = get(link, path)
            assert (status in (403, 404), b"private" in content) == (True, False), path
        for path in (static + "fonts.css", f"{own}{esm}index.js", rows + "mine"):
            refused = [get(link, path, Host="other.test"), get(link, path, Origin="http://other.test")]
            answers = [get(link, path), *refused, get(link, path.replace(root, "/"))]
            assert [status for status, *_ in answers] == [200, 403, 403, 403], path


def test_a_taken_port_and_a_missing_file_are_refused(link, capfd):
    for arguments, words in ((["--port", str(urlsplit(link).port)], "--port"), (["absent.xlsx"], "absent.xlsx")):
        with pytest.raises(SystemExit) as stopped:
            main(["serve", *arguments])
        assert (stopped.value.code, words in capfd.readouterr().err) == (1, True)


def test_text_is_never_markup(user):
    markup = '<img src=x onerror="window.ran=1">{{7*7}}`${window.ran=1}`</script>'
    sheet = "<b class=ran>{{7+7}}"
    frame = pd.DataFrame({markup: [markup, "b", markup, "c", markup], "n": [1, 2, 3, 4, 1]})
    user.open(cl.Workbook({sheet: frame}).paint("blue", "A2", "A4").paint("red", "A3"))
    for is_reloaded in (False, True):  # the first state is sent in the page itself, and later ones over the socket
        if is_reloaded:
            user.page.reload()
            user.page.wait_for_function("window.did_handshake")
        user.sees(user.text("A2")).to_have_text(markup)
        user.sees(user.page.locator(".sheet-tabs")).to_have_text(sheet)
        user.sees(user.rule).to_contain_text("<img src=x onerror=")
    user.pick("Task", "Cluster rows")
    user.options()
    user.pick("Start from", markup)
    user.sees(user.page.locator(".options")).to_contain_text(markup)
    user.click("Console", "tab")
    user.page.get_by_label("Query").fill("once(value(_, 2, _, Text))")
    user.click("Run")
    user.sees(user.page.locator(".query td")).to_have_text([markup])
    assert user.page.evaluate("[window.ran, document.querySelectorAll('img, .ran').length]") == [None, 0]
