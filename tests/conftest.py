import pytest

pytest.register_assert_rewrite("tests.support")


@pytest.fixture
def server(tmp_path):
    from tests.support.server import Server

    with Server(tmp_path / "data") as running:
        yield running
