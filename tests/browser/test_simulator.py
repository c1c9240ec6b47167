import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    "options", [{}, {"phone": True, "language": "ja", "theme": "dark"}], ids=["desktop", "phone"]
)
def test_the_host_finds_the_number_of_foes(person, options):
    host = person(**options).become_host()
    page = host.page
    page.click("a[href='/simulate']")
    page.click("[popovertarget=packs]")
    page.click("#packs a[href$='system=brave&pack=escape']")
    page.select_option("[name=fight]", "eater")
    expect(page.locator("#present [name='foe.eater']")).to_have_value("1")
    page.click("[data-foe=crow] [data-add='1']")
    page.fill("[name=trials]", "10")
    page.click("#search summary")
    page.fill("[name=win]", "50")
    page.keyboard.press("Enter")

    expect(page.locator("#typical .die").first).to_be_attached()
    expect(page.locator("#verdict")).to_be_in_viewport()
    expect(page.locator("#verdict h2")).to_contain_text("50%")
    expect(page.locator("#verdict")).to_contain_text("×2")
    expect(page.locator("#tried .found")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    host.check_accessibility()


def test_a_gm_follows_a_run_through_a_reload_and_cancels_it(person, server):
    gm = person().sit(server.room("brave"))
    gm.show("gm")
    with gm.context.expect_page() as opened:
        gm.page.click("a[href$='/simulate']")
    gm.page = page = opened.value
    page.fill("[name=trials]", "100000")
    page.click("#go")
    expect(page.locator("#headline")).to_contain_text("Victory")
    page.reload()
    expect(page.locator("[name=trials]")).to_have_value("100000")
    page.click("#cancel")
    expect(page.locator("#state")).to_contain_text("Cancelled.")
    expect(page.locator("#deaths li")).to_have_count(4)
    gm.check_accessibility()
