import functools
import io
import os
import signal
import socket
import time
import zipfile

import httpx
import pytest
from web.driving import PATIENCE, example, file, running_app

from coincide.messages import Refusal
from coincide.web import limits
from coincide.web.catalog import WORKSHEETS
from coincide.web.workers import Worker

ASKED = {"command": "ac1", "text": example("ac1-ratings.csv")}


@pytest.mark.parametrize("path", ["", "record", "static/page.css", "nowhere", "worksheet/nowhere", "do/result"])
def test_every_response_has_the_policy_and_is_not_stored(client, path):
    headers = client.get(path).headers
    assert headers["cache-control"] == "no-store"
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_every_worksheet_is_linked_and_served(client):
    start = client.get("").text
    for command in WORKSHEETS:
        assert f'href="/worksheet/{command}"' in start
        assert client.get(f"worksheet/{command}").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_requests_from_another_site_are_refused(client, headers):
    assert client.post("do/result", json=ASKED).status_code == 200
    assert client.post("do/result", json=ASKED, headers=headers).status_code == 403


def test_a_request_past_the_limit_is_refused(client):
    response = client.post("do/result", content=b" " * (limits.MOST_BODY + 1))
    assert response.status_code == 413
    assert "20 MB" in response.json()["problem"]["html"]


def test_a_workbook_that_expands_hugely_is_refused(client):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * (limits.MOST_UNPACKED + 1))
    response = client.post("do/read", json={"command": "ac1", "files": [file("a.xlsx", packed.getvalue())]})
    assert "unpacks to over 64 MB" in response.json()["problem"]["html"]


def test_it_leaves_no_file_prints_no_rating_and_stops_on_interrupt(tmp_path):
    large = "Unit,O1,O2\n" + "".join(f"client-{i:060},{'AAB'[i % 3]},{'AB'[i % 2]}\n" for i in range(20_000))
    asked = {"command": "ac1", "files": [file("large.csv", large.encode())]}
    with (
        running_app(tmp_path, ()) as app,
        httpx.Client(base_url=app.address, timeout=PATIENCE, trust_env=False) as client,
    ):
        assert app.address.startswith("http://127.0.0.1:")
        assert client.post("do/result", json=asked).status_code == 200
        assert client.post("do/result", json=asked | {"options": {"categories": "X,Y"}}).status_code == 422
        assert client.post("do/xlsx", json=ASKED).status_code == 200
        assert not [path for path in tmp_path.rglob("*") if path.is_file()]
        app.process.send_signal(signal.SIGINT)
        printed, said = app.process.communicate(timeout=PATIENCE)
    assert (app.process.returncode, printed, len(said.splitlines())) == (0, "", 1)


def test_a_busy_port_is_explained(shell):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = shell("app", "--no-open", "--port", busy.getsockname()[1])
    assert done.returncode == 2
    assert "another program is using it" in done.stderr


def test_a_worker_goes_on_after_work_that_is_too_long_or_dies():
    worker = Worker(int, seconds=0.2)
    try:
        with pytest.raises(Refusal, match=r"stopped after 0\.2 seconds"):
            worker.run(time.sleep, 600)
        worker.seconds = PATIENCE
        with pytest.raises(Refusal, match="stopped short"):
            worker.run(os._exit, 1)
        assert worker.run(abs, -2) == 2
    finally:
        worker.close()


def test_a_workers_start_does_not_count_against_its_first_job():
    worker = Worker(functools.partial(time.sleep, 2.5), seconds=2)
    try:
        assert worker.run(abs, -2) == 2
    finally:
        worker.close()
