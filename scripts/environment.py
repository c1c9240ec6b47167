"""Prepares .venv for the other scripts, with nothing but Python to start from."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (any Python may be pointed at these scripts)
    sys.exit("Rokumen needs Python 3.11 or newer. / Python 3.11 以降が必要です。")

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
TOOLS = ROOT / ".tools"
BIN = "Scripts" if os.name == "nt" else "bin"
UV = "uv==0.14.0"


def program(name: str) -> Path:
    """A program in .venv."""
    return VENV / BIN / (f"{name}.exe" if os.name == "nt" else name)


def succeeds(*command: object, cwd: Path = ROOT) -> bool:
    return subprocess.call([str(word) for word in command], cwd=cwd) == 0


def install(*command: object) -> None:
    if not succeeds(*command):
        sys.exit(
            "Installing failed; the reason is above. The first run needs the internet.\n"
            "インストールに失敗しました(理由は上に表示)。初回はインターネット接続が必要です。"
        )


def _python_with_pip() -> object:
    if find_spec("pip"):
        return sys.executable
    if not find_spec("ensurepip"):
        sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-pip")
    venv.create(TOOLS / "pip", with_pip=True)
    return TOOLS / "pip" / BIN / "python"


def uv() -> str:
    """The user's own uv, or else one in .tools."""
    ours = [TOOLS / "uv" / "bin", TOOLS / "uv" / "Scripts"]
    path = os.pathsep.join([*os.get_exec_path(), *map(str, ours)])
    if not shutil.which("uv", path=path):
        # With --target, pip leaves the system alone, so an externally managed Python allows it.
        pip = [_python_with_pip(), "-m", "pip", "--quiet", "--disable-pip-version-check"]
        install(*pip, "install", "--upgrade", "--target", TOOLS / "uv", UV)
    return shutil.which("uv", path=path) or sys.exit(f"pip did not put uv in {TOOLS}.")


def prepare(pins: str) -> None:
    """Install Rokumen and ``requirements/PINS.txt``, unless nothing has changed since."""
    requirements = f"requirements/{pins}.txt"
    recipe = [requirements, "pyproject.toml", "package.json", "hatch_build.py"]
    # An editable install holds the checkout's path, so a moved folder is installed again.
    contents = b"".join([bytes(ROOT), *((ROOT / name).read_bytes() for name in recipe)])
    fingerprint = hashlib.sha256(contents).digest()
    stamp = VENV / f"{pins}.stamp"
    needed = [stamp, program("python"), ROOT / "src/rokumen/web/static/lib"]
    if all(path.exists() for path in needed) and stamp.read_bytes() == fingerprint:
        return

    print("Installing what Rokumen needs... / 必要なものをインストールしています…", file=sys.stderr)
    if not program("python").exists():
        install(uv(), "venv", "--quiet", "--clear", "--python", sys.executable, VENV)
    packages = ["-r", requirements, "--editable", ".", "--reinstall-package", "rokumen"]
    install(uv(), "pip", "install", "--quiet", "--python", VENV, *packages)
    stamp.write_bytes(fingerprint)


def become(*command: object) -> None:
    """Hand the terminal over to a program, and end as it ends."""
    words = [str(word) for word in command]
    if os.name == "nt":
        # Windows has no real exec. Ctrl+C reaches the child as well, which decides when to stop.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)
