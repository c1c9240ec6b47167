import pytest

pytest.register_assert_rewrite("tests.support")


@pytest.fixture
def server(tmp_path, caplog):
    from tests.support.server import Server

    with Server(tmp_path / "data") as running:
        yield running
    assert not [record.exc_text for record in caplog.get_records("call") if record.exc_info]
