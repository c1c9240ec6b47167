"""The public odds and help pages."""

import pytest
from playwright.sync_api import expect

from rokumen.asking import questions
from rokumen.systems import SYSTEMS


def test_odds_follow_what_is_typed_and_have_an_address(person):
    aya = person()
    aya.page.goto("/odds")
    aya.page.get_by_label("Dice command").fill("２ｄ６＞＝７")
    expect(aya.page.locator(".headline")).to_contain_text("58.33% (7/12)")
    expect(aya.page.locator(".columns .succeeds")).to_have_count(6)
    expect(aya.page.get_by_label("Dice command")).to_be_focused()
    aya.page.reload()
    expect(aya.page.locator(".chances tbody tr")).to_have_count(11)
    aya.check_accessibility()
    aya.page.get_by_label("Dice command").fill("<b>200D10000")
    expect(aya.page.get_by_role("status")).to_contain_text("“<b>200D10000” is not a sum")


def test_typing_one_alternative_clears_the_other(person):
    aya = person(phone=True, language="ja", theme="dark")
    aya.page.goto("/odds/20d")
    aya.check_accessibility()
    aya.page.locator("[name=fatigue_price]").fill("1/20")
    expect(aya.page.locator("[name=dice]")).to_have_value("")
    expect(aya.page.locator(".headline")).to_contain_text("最初に振るダイス")


def test_an_example_in_the_help_rolls_where_it_stands(person):
    aya = person(phone=True)
    aya.page.goto("/help/dice")
    aya.page.get_by_role("button", name="C(9-2*3)").click()
    expect(aya.page.get_by_text("c(9-2*3) ＞ 3")).to_be_visible()
    aya.check_accessibility()


def test_every_question_opens_with_an_answer(server):
    for name in (name for system in SYSTEMS for name in questions(system)):
        assert 'class="headline"' in server.http.get(f"/odds/{name}").raise_for_status().text


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [("/odds?text=200D10000", 400, "few seconds"), ("/odds/coc", 404, "nothing at this address")],
)
def test_a_refusal_says_why(server, path, status, cause):
    reply = server.http.get(path)
    assert reply.status_code == status
    assert cause in reply.text
