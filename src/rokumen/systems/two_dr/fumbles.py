"""The three fumble tables, as data that the table applies and the odds weigh.

They hold both languages, since chat reads them out in Japanese whoever asks.
"""

from typing import Final, Literal

from msgspec import Struct

from rokumen.kernel.text import Bilingual


class Mishap(Struct, frozen=True):
    text: Bilingual
    retry: Literal["free", "harder", "never"] = "free"
    hp: int = 0
    mp: int = 0
    prone: bool = False
    gear: Literal["kept", "dropped", "thrown", "ruined"] = "kept"
    strikes: Literal["nobody", "self", "opponent"] = "nobody"
    doubled: bool = False
    unarmoured: bool = False
    fatal: bool = False


class FumbleTable(Struct, frozen=True):
    name: Bilingual
    rows: tuple[Mishap, ...]

    def row(self, face: int, instant_death: bool = True) -> Mishap:
        """R-16: without ``instant_death`` a fatal row is a plain hit."""
        row = self.rows[face - 1]
        if row.fatal and not instant_death:
            return Mishap(
                Bilingual("通常の命中として扱う。", "The blow lands as a plain hit."),
                strikes=row.strikes,
            )
        return row


NO_MISHAP: Final = Mishap(Bilingual("", ""))
SETBACK: Final = -2  # FGN-02
THROWN: Final = 10  # FHT-03

GENERAL: Final = FumbleTable(  # FGN-01 to FGN-06
    Bilingual("一般ファンブル表", "General fumble table"),
    (
        Mishap(
            Bilingual("ただの失敗。もう一度挑戦できる。", "No harm done. It can be tried again.")
        ),
        Mishap(
            Bilingual(
                "状況が悪化。次の挑戦は目標値−2。", "Things get worse: the next try is at −2."
            ),
            retry="harder",
        ),
        Mishap(
            Bilingual(
                "取り返しのつかない失敗。再挑戦はできない。",
                "Botched for good. It can never be tried again.",
            ),
            retry="never",
        ),
        Mishap(Bilingual("体を痛めた。HP−5。", "An injury: HP −5."), hp=5),
        Mishap(Bilingual("心がくじけた。MP−5。", "A nasty shock: MP −5."), mp=5),
        Mishap(
            Bilingual(
                "大事件の引き金を引いた。続きはGMから！",
                "Something big is set in motion. Over to the GM!",
            )
        ),
    ),
)

HIT: Final = FumbleTable(  # FHT-01 to FHT-06
    Bilingual("命中ファンブル表", "Hit fumble table"),
    (
        Mishap(
            Bilingual("自分の攻撃を自分で受ける。", "The attack strikes the attacker."),
            strikes="self",
        ),
        Mishap(
            Bilingual("武器をその場に落とす。", "The weapon falls to the ground."), gear="dropped"
        ),
        Mishap(
            Bilingual(
                "武器が10m先へ飛び、自分は転倒する。", "The weapon flies 10 m and its owner falls."
            ),
            gear="thrown",
            prone=True,
        ),
        Mishap(Bilingual("唇を切っただけで済む。", "A bitten lip, and nothing worse.")),
        Mishap(
            Bilingual("武器が壊れて使えなくなる。", "The weapon breaks beyond use."), gear="ruined"
        ),
        Mishap(
            Bilingual(
                "まぐれの一撃で相手は即死する。", "A freak blow kills the opponent outright."
            ),
            strikes="opponent",
            fatal=True,
        ),
    ),
)

DODGE: Final = FumbleTable(  # FDG-01 to FDG-06
    Bilingual("回避ファンブル表", "Dodge fumble table"),
    (
        Mishap(
            Bilingual(
                "急所への一撃。アーマーを引いたダメージが2倍になり、転倒する。",
                "A vital spot: double damage after Armor, and a fall.",
            ),
            doubled=True,
            prone=True,
        ),
        Mishap(
            Bilingual(
                "武器か盾をはたき落とされる。", "A weapon or shield is knocked to the ground."
            ),
            gear="dropped",
        ),
        Mishap(
            Bilingual(
                "防具（なければ服）をひとつ失う。",
                "A piece of armour, or else clothing, is destroyed.",
            ),
            gear="ruined",
        ),
        Mishap(
            Bilingual(
                "激痛に吐き気をもよおす。追加の効果はない。",
                "The pain turns the stomach, and nothing worse.",
            )
        ),
        Mishap(
            Bilingual(
                "防具の隙間を突かれる。アーマーは0として扱う。",
                "The blow finds a gap: Armor counts as 0.",
            ),
            unarmoured=True,
        ),
        Mishap(
            Bilingual("最悪の一撃を受けて即死する。", "The worst of luck: killed outright."),
            fatal=True,
        ),
    ),
)
