import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import Person, launch


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield (chromium := launch(playwright))
        chromium.close()


@pytest.fixture
def person(browser, server):
    """Makes people: ``person(phone=True, language="ja").join(gm, "アヤ")``."""
    people = []

    def make(at=server, **options):
        people.append(Person(browser, at, **options))
        return people[-1]

    yield make
    for each in people:
        each.context.close()
    assert not [error for each in people for error in each.errors]
