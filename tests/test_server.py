"""The real app over HTTP: its guard, its routes, its port and its worker."""

import asyncio
import io
import shutil
import socket
import subprocess
import sys

import httpx
import numpy as np
import psutil
import pytest
from PIL import Image
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from labeller.paths import app_folder
from labeller.project.project import Project
from labeller.ui.guard import Guard, owner_secret
from tests.support.app import LABELLER, App, wait_until
from tests.support.data import label_truly, sql

STREAMLIT = [sys.executable, "-m", "streamlit", "run", app_folder() / "streamlit_app.py"]
STREAMLIT += ["--server.headless=true", "--server.port"]


def sync(client, project, *actions):
    return client.post(f"/api/projects/{project.id}/sync", json={"actions": actions})


def websocket_opens(app, headers):
    try:
        with connect(
            f"ws://127.0.0.1:{app.port}/_stcore/stream", additional_headers=headers, proxy=None
        ):
            return True
    except InvalidStatus:
        return False


@pytest.mark.parametrize("command", [None, STREAMLIT], ids=["labeller", "streamlit run"])
def test_closed_by_default_however_it_is_started(project, command, tmp_path, home):
    api = f"/api/projects/{project.id}"
    requests = [("GET", path) for path in ("/", "/label", "/_stcore/health", "/assets/mount.js")]
    requests += [("GET", f"{api}/samples/0/image"), ("POST", f"{api}/sync")]
    with App(command=command, cwd=tmp_path) as app, app.client() as owner:
        sockets = psutil.Process(app.process.pid).net_connections()
        assert {s.laddr for s in sockets if s.status == "LISTEN"} == {("127.0.0.1", app.port)}

        stranger = httpx.Client(base_url=app.url, trust_env=False)
        for method, path in requests:

            def status(client, method=method, path=path, **options):
                return client.request(method, path, json={"actions": []}, **options).status_code

            assert status(owner) == 200
            assert status(stranger) == status(stranger, params={"token": "é"}) == 401
            for origin in ("http://example.test", "http://127.0.0.1:1", "null"):
                assert status(owner, headers={"Origin": origin}) == 403
            for host in ("example.test", f"localhost.example.test:{app.port}", "127.0.0.10"):
                assert status(owner, headers={"Host": host}) == 403
        assert "terminal" in stranger.get("/", headers={"Accept": "text/html"}).text

        cookie = {"Cookie": "; ".join(map("=".join, owner.cookies.items()))}
        assert websocket_opens(app, cookie)
        assert not websocket_opens(app, {})
        assert not websocket_opens(app, {**cookie, "Origin": "http://127.0.0.1:1"})
    assert home.stat().st_mode & 0o077 == (home / "app" / "secret").stat().st_mode & 0o077 == 0


def test_another_machine_is_refused_even_with_the_link():
    async def status(address):
        transport = httpx.ASGITransport(Guard(app=None), client=(address, 1))  # in memory only
        async with httpx.AsyncClient(transport=transport) as client:
            return (await client.get(f"http://localhost/?token={owner_secret()}")).status_code

    assert [asyncio.run(status(address)) for address in ("192.0.2.1", "::1")] == [403, 303]


def test_routes(project, coded):
    api = f"/api/projects/{project.id}"
    with App("coded") as app, app.client() as client:
        assert "/label?project=coded&token=" in app.link
        png = client.get(f"{api}/samples/7/image").content
        assert np.array_equal(Image.open(io.BytesIO(png)), project.pool.pixels[7, ..., 0])
        assert client.get(f"{api}/samples/200/image").status_code == 404
        assert client.get("/assets/%2e%2e/guard.py").status_code in (400, 404)

        label_truly(project, 199)
        [last] = project.next_questions(5)
        action = {"key": "last", "kind": "label", "sample": last.sample, "class_id": 1}
        for _ in range(2):  # the last image, and then the same request again
            desk = sync(client, project, action).json()
            assert (desk["status"]["labelled"], desk["upcoming"]) == (200, [])
            assert sql(project, "select count(*) from actions") == [(200,)]

        for bad in ({"kind": "label"}, {**action, "key": "new", "sample": 10**30}):
            assert sync(client, project, bad).status_code == 422
        assert client.post(f"{api}/sync", content=b" " * 1_000_001).status_code == 413

        shutil.rmtree(project.folder)
        twin = Project.create("coded", "mnist", data_dir=coded)
        assert sync(client, project, {**action, "key": "late"}).status_code == 404
        assert twin.labels() == {}


def test_the_port_is_kept(project):
    def start_again():
        command = [*LABELLER, "open", "coded", "--no-browser"]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    with App("coded") as app:
        second = start_again()
        assert "running already" in second.stdout
        assert app.link in second.stdout
    with socket.create_server(("127.0.0.1", app.port)):
        assert f"Port {app.port} is taken" in start_again().stderr


def test_the_worker_shows_its_error_is_restarted_and_dies_with_the_app(project):
    project.configure(device="cuda:99")
    label_truly(project, 10)
    with App("coded") as app, app.client() as client:

        def desk():
            return sync(client, project).json()

        assert 'no device "cuda:99"' in wait_until(lambda: desk()["worker"]["error"])
        [first] = app.workers()
        assert first.nice() > psutil.Process().nice()
        first.kill()
        project.configure(device="cpu")
        wait_until(lambda: desk()["status"]["rounds"] == 1)
        assert desk()["worker"]["error"] is None

        [second] = app.workers()
        app.kill()
        wait_until(lambda: not second.is_running() or second.status() == "zombie", 10)
