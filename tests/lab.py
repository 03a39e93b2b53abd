"""A JupyterLab of our own, with no settings, and no notebook that it trusts."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time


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
        server.terminate()
        server.wait(60)
