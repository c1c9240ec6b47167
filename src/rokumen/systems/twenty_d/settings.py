"""The optional rules (20D-OPT-01), and the six rulings that a table may decide the other way."""

from typing import Annotated, Final

from rokumen.kernel.fields import Choice, Fields, Toggle
from rokumen.kernel.pack import Data, titled
from rokumen.kernel.text import phrasebook
from rokumen.systems.twenty_d.terms import Term

_ = phrasebook(__name__)


class GaugeRecovery(Term):
    NONE = "none", _("None")
    SLEEP = "sleep", _("By sleep")
    WOUNDS = "wounds", _("In place of wounds")


class Settings(Data, frozen=True, kw_only=True):
    ethics: Annotated[bool, titled("Ethics penalty")] = False
    tolerance: Annotated[bool, titled("Taboo tolerance")] = False
    magazines: Annotated[bool, titled("Magazines")] = False
    infection: Annotated[bool, titled("Infection")] = False
    symptoms: Annotated[bool, titled("Symptoms")] = False
    madness: Annotated[bool, titled("Madness")] = False
    gauge_recovery: Annotated[GaugeRecovery, titled("Gauge recovery")] = GaugeRecovery.NONE
    one_specialty: Annotated[bool, titled("A second specialty only by luck")] = False
    free_chains: Annotated[bool, titled("Chains need no effect")] = False
    recover_three: Annotated[bool, titled("Emergency recovery returns 3 dice")] = False
    revision: Annotated[bool, titled("Serious wounds (2021 revision)")] = False
    overflow: Annotated[bool, titled("Excess damage takes fatigue dice")] = False
    no_consent: Annotated[bool, titled("Shouldering needs no consent")] = False


FIELDS: Final[Fields] = {
    "ethics": Toggle(_("Ethics penalty"), _("Breaking a taboo locks meteor until atonement.")),
    "tolerance": Toggle(_("Taboo tolerance"), _("1 Crime gauge lifts that lock for a check.")),
    "magazines": Toggle(_("Magazines"), _("Count ammunition, 10 rounds to a magazine.")),
    "infection": Toggle(_("Infection"), _("Some foes infect those they hit.")),
    "symptoms": Toggle(_("Symptoms"), _("Diseases, poisons and curses have lasting effects.")),
    "madness": Toggle(_("Madness"), _("A twelfth ability, and chaos checks.")),
    "gauge_recovery": Choice(_("Gauge recovery"), GaugeRecovery.options()),
    "one_specialty": Toggle(
        _("A second specialty only by luck"), _("Off, our ruling R03: everyone takes two.")
    ),
    "free_chains": Toggle(
        _("Chains need no effect"), _("Off, our ruling R09: an effect must allow a chain.")
    ),
    "recover_three": Toggle(
        _("Emergency recovery returns 3 dice"), _("Off, our ruling R17: half the fatigue.")
    ),
    "revision": Toggle(
        _("Serious wounds (2021 revision)"),
        _("Off, our ruling R18: a collapse kills only past half of vitality."),
    ),
    "overflow": Toggle(
        _("Excess damage takes fatigue dice"),
        _("Off, our ruling R19: damage beyond the Active dice is lost."),
    ),
    "no_consent": Toggle(
        _("Shouldering needs no consent"), _("Off, our ruling R22: the giver agrees first.")
    ),
}
