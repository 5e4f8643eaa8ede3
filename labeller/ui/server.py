"""Starts the app, keeps its port, and hands the owner their link."""

import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from html import escape
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from filelock import FileLock

from labeller.errors import LabellerError
from labeller.files import is_locked, read_json, replacing, write_json
from labeller.jobs.supervisor import supervisor
from labeller.paths import app_folder, home
from labeller.ui.guard import owner_secret

ADDRESS = "127.0.0.1"
USUAL_PORTS = range(8501, 8600)

_landing_project: str | None = None


def serve(project: str | None, port: int | None, browser: bool) -> None:
    """Runs the app until Ctrl+C. If it is running already, this only opens it."""
    global _landing_project
    _landing_project = project
    # A browser keeps unsaved answers by port, so the app comes back where it last was.
    remembered = home("app") / "port.json"
    port = port or read_json(remembered) or next(filter(_is_usable, USUAL_PORTS))
    if is_locked(_port_lock(port)):
        _announce(port, "Labeller is running already", browser)
        return
    if not _is_free(port):
        raise LabellerError(
            f"Port {port} is taken by another program, or closed to you. Stop that program, or "
            "choose another port with --port. Labeller does not move by itself, because your "
            "browser keeps any unsaved answers under the port."
        )
    write_json(remembered, port)
    from streamlit.web.cli import main as streamlit

    flags = {"server.address": ADDRESS, "server.port": port, "server.headless": not browser}
    flags |= {"browser.gatherUsageStats": False, "server.baseUrlPath": ""}
    options = [f"--{name}={value}" for name, value in flags.items()]
    streamlit(["run", str(app_folder() / "streamlit_app.py"), *options], standalone_mode=False)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """The socket is listening by now, under `labeller` and `streamlit run` alike."""
    from streamlit import get_option

    port = get_option("server.port")
    with FileLock(_port_lock(port)):
        _announce(port, "Labeller is running. Ctrl+C stops it", not get_option("server.headless"))
        try:
            yield
        finally:
            supervisor.stop_all()


def _announce(port: int, news: str, browser: bool) -> None:
    path, query = ("label", {"project": _landing_project}) if _landing_project else ("", {})
    link = f"http://{ADDRESS}:{port}/{path}?{urlencode({**query, 'token': owner_secret()})}"
    print(f"{news}. This link signs you in, so keep it to yourself:\n\n  {link}\n", flush=True)
    if browser:
        # Other accounts can read a browser's command line, so the link goes by a private file.
        page = home("app") / "open.html"
        with replacing(page) as draft:
            draft.write_text(f'<meta http-equiv="refresh" content="0;url={escape(link)}">')
        Thread(target=webbrowser.open, args=[page.as_uri()]).start()


def _port_lock(port: int) -> Path:
    return home("app") / f"port-{port}.lock"


def _is_usable(port: int) -> bool:
    return is_locked(_port_lock(port)) or _is_free(port)


def _is_free(port: int) -> bool:
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError:
        return False
    return True
