"""Run ktsat from this checkout, with nothing but Python. The first call sets up `.venv`, and compiles.

python3 run.py solve --mask models/shapes/puzzle_2.txt    any ktsat command
python3 run.py test                                       the tests; further arguments go to pytest
python3 run.py notebooks                                  JupyterLab, on the notebooks
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {
    "test": ("test", ["pytest", "--numprocesses", "auto", "--maxprocesses", "4"]),
    # The whole checkout is served, so that the notebooks' links to the manual work.
    "notebooks": (
        "notebook",
        ["jupyterlab", f"--ServerApp.root_dir={ROOT}", "--FileContentsManager.preferred_dir=notebooks"],
    ),
}


def fingerprint(*files: Path) -> str:
    return hashlib.sha256(bytes(ROOT) + b"".join(file.read_bytes() for file in files)).hexdigest()


def install(extra: str) -> None:
    """With one of the project's extras or dependency groups, or with none."""
    import tomllib  # Only now is Python known to have it.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    sources = [
        ROOT.joinpath(*name.split(".")).with_suffix(".py") for name in project["tool"]["ktsat"]["compiled"]
    ]
    installed, built = ENVIRONMENT / f"installed-{extra or 'core'}", ENVIRONMENT / "built"
    stamps = {
        installed: fingerprint(ROOT / "pyproject.toml"),
        built: fingerprint(ROOT / "setup.py", *sources),
    }
    if all(stamp.exists() and stamp.read_text() == wanted for stamp, wanted in stamps.items()):
        return
    print(f"Installing ktsat and what it needs into {ENVIRONMENT} ...", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True)
    built.unlink(missing_ok=True)
    for pattern in ("*.so", "*.pyd"):  # Python prefers these to their source, even if this build makes none.
        for old in (ROOT / "ktsat").rglob(pattern):
            old.unlink()
    groups = project["dependency-groups"]  # The pip of a new environment may be too old for --group.
    target = f"{ROOT}[{extra}]" if extra and extra not in groups else str(ROOT)
    # pip names each package as it fetches it, and shows a bar or a spinner for each long step.
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
    subprocess.run(
        [*pip, "install", "--editable", target, *groups.get(extra, [])], stdout=sys.stderr, check=True
    )
    for stamp, wanted in stamps.items():
        stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    task = arguments[0] if arguments else ""
    extra, command = TASKS.get(task, ("", ["ktsat", *arguments[:1]]))
    try:
        if sys.version_info[:2] < (3, 11):  # noqa: UP036
            raise OSError("ktsat needs Python 3.11 or later")
        install(extra)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"The set-up failed: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if task == "test":
        os.chdir(ROOT)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"  # For notebook kernels.
    line = [str(PYTHON), "-m", *command, *arguments[1:]]
    if os.name != "nt":
        os.execv(PYTHON, line)
    return subprocess.call(line)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
