from rokumen.i18n import in_both, say
from rokumen.kernel.seat import gm_only
from rokumen.kernel.text import Bilingual, fresh_id, numbered, phrasebook

_ = phrasebook(__name__)

GOBLIN = Bilingual("ゴブリン", "Goblin")


def test_a_phrase_is_worded_for_each_reader():
    assert in_both(gm_only().reason) == Bilingual(
        "それができるのはGMだけです。", "Only the GM can do that."
    )


def test_values_follow_the_language_of_their_phrase():
    phrase = _("{who}: {n:die/dice}", who=[numbered(GOBLIN, 2), "Aya"], n=1)
    assert say(phrase, "en") == "Goblin 2, Aya: 1 die"
    assert say(phrase, "ja").startswith("ゴブリン2、Aya")


def test_a_users_text_is_never_a_template():
    assert str(_("{name} sits down.", name="{name.__class__}")) == "{name.__class__} sits down."


def test_ids_count_within_their_own_stem():
    assert fresh_id("wolf", ["goblin", "goblin-2"]) == "wolf"
    assert fresh_id("goblin", ["goblin", "goblin-2"]) == "goblin-3"
    assert fresh_id("gm", []) == "gm-2"
