"""A system's own templates, drawn without a room."""

from rokumen.kernel.commands import Place
from rokumen.systems import SYSTEMS
from rokumen.web.render import macros


def draw_table(game, seats):
    """No state may break a page, whoever is looking."""
    system = macros("ja", f"{SYSTEMS[game.id]}/table.html")
    for seat in seats:
        view, roster = game.view(seat), game.roster(seat)
        kinds = [kind for kind in game.commands if kind.place is Place.INLINE]
        mine = [token.id for token in roster if seat.controls(token.id)]
        offers = (offer for who in (None, *mine) for offer in game.offers_for(who, seat, kinds))
        beside = {
            "roster": {token.id: token for token in roster},
            "inline": [(offer.command, offer.label) for offer in offers if not offer.refusal],
        }
        for macro in (system.status, system.stage, system.tray):
            macro(*(beside[n] if n in beside else getattr(view, n) for n in macro.arguments))
        for token in roster:
            system.card(view.cards[token.id], token)
        for token in (*roster[:1], *roster[-1:], *roster[int(game.now) % (len(roster) or 1) :][:1]):
            assert system.sheet(game.details(seat, token.id)).strip()
    assert system.screen(game.screen()).strip()
