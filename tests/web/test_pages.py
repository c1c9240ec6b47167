import mimetypes

from rokumen.web.render import static_root
from tests.support.server import Server


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with Server(tmp_path) as server:
        reply = server.http.get(f"{static_root()}/page.js")
    assert reply.headers["content-type"].startswith("text/javascript")
