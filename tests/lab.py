"""The browsers' paths; and a JupyterLab of our own, with no settings, and no notebook that it trusts."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import psutil

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@contextlib.contextmanager
def jupyterlab_on(notebook):
    """The address of the notebook."""
    folder, token = notebook.parent, secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    homes = {f"JUPYTER_{name}_DIR": str(folder / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=folder,
        env=os.environ | homes,
        stderr=subprocess.DEVNULL,
    )
    try:
        while not list(folder.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None
            time.sleep(0.1)
        port = json.loads(next(folder.glob("RUNTIME/jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}/lab/tree/{notebook.name}?token={token}"
    finally:
        stop(server)


def stop(server):
    """A server that is told to stop while its kernel is starting can wait for ever."""
    kernels = psutil.Process(server.pid).children(recursive=True) if server.poll() is None else []
    server.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(10)
    server.kill()
    server.wait()
    for kernel in kernels:
        with contextlib.suppress(psutil.NoSuchProcess):
            kernel.kill()
