"""What people install serves the whole table, far from the checkout."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rokumen.systems import SYSTEMS
from tests.hosting.serving import client, join_and_chat, new_room, serving, table_page

ROOT = Path(__file__).parents[1]
PINS = ROOT / "requirements" / "run.txt"

pytestmark = pytest.mark.skipif(
    not (shutil.which("uv") and (ROOT / ".git").exists()),
    reason="Needs a git checkout, and uv on PATH as under scripts/test.",
)


def run(*command, cwd=ROOT):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout.decode()


@pytest.fixture
def source(tmp_path):
    """A repository of what is in the work tree now, without anything that git ignores."""
    source = tmp_path / "source"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *step, cwd=source)
    return source


def wheel(source):
    run("uv", "build", "--quiet", cwd=source)  # It goes by way of an sdist, and so tests that too.
    return next(source.glob("dist/*.whl"))


def git_url(source):
    return f"git+{source.as_uri()}"


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_install_serves_the_whole_table(package, source, tmp_path):
    venv = tmp_path / "venv"
    run("uv", "venv", "--quiet", "--python", sys.executable, venv)
    run("uv", "pip", "install", "--quiet", "--python", venv, "-c", PINS, package(source))
    installed = next(venv.glob("**/site-packages/rokumen"))
    assert files_under(source / "src" / "rokumen") <= files_under(installed)

    program = [next(venv.glob("[bS]*/rokumen*"))]
    with serving(tmp_path / "elsewhere", program=program) as server:
        server.started()
        for system in SYSTEMS:
            room = new_room(server, system)
            page = table_page(server, room, "ja")
            assert "チャット" in page
            join_and_chat(room, f"http://127.0.0.1:{server.port}", server.port)

        assets = set(re.findall(r'"(/static/[^"#]+\.\w+)"', page))
        static = re.search(r"/static/\w+", page)[0]
        assets |= {f"{static}/lib/idiomorph.js", f"{static}/backdrops/tavern.svg"}
        with client(server.port) as browser:
            assert {url: browser.get(url).status_code for url in assets} == dict.fromkeys(
                assets, 200
            )
