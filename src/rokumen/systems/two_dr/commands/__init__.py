"""Every command of 2DR BASIC, in the order that its offer is shown."""

from typing import Any, Final

from rokumen.kernel.commands import Command
from rokumen.kernel.common import COMMON
from rokumen.systems.two_dr.commands import (
    caring,
    checks,
    directing,
    equipment,
    fighting,
    granting,
    growth,
    miracles,
    moving,
    overrides,
    powers,
    story,
)

COMMANDS: Final[tuple[type[Command[Any]], ...]] = (
    *COMMON, growth.Create,
    # Answers
    checks.RollDice, miracles.Boost, fighting.AimStray, fighting.TakeBlow, fighting.GiveUp,
    granting.GrantRout, granting.GrantRewind, story.ConfirmEnd, granting.Decline,
    # Growing
    growth.TakeJob, growth.ChooseSpell, growth.Upgrade, growth.Train,
    growth.LearnSpell, growth.LearnSkill, growth.EarnJp,
    # A turn
    caring.Recover, moving.StandUp, powers.Cast, fighting.Attack, equipment.Load, moving.CloseIn,
    powers.UseSkill, powers.UseItem, caring.FirstAid, equipment.Ready, moving.Wait,
    fighting.AttackFreely, moving.Run, moving.Creep, moving.Ride, moving.Dismount,
    # At any time
    checks.MakeCheck,
    miracles.Revive, miracles.BoostAhead, miracles.ActAgain, miracles.Sway,
    miracles.Conjure, miracles.Twist, miracles.Rewind,
    # On the sheet
    equipment.Equip, equipment.Buy, equipment.HandOver, equipment.Discard,
    # The GM's
    checks.CallPrepared, directing.StartFight,
    checks.CallCheck, checks.Contest, checks.CheckForNpc,
    directing.BringNpcs, directing.BeginFight, directing.EndFight, directing.Cancel,
    story.PassTurns, story.Rest, story.EndScene,
    story.EndScenario, story.BeginScenario,
    overrides.GoNext, overrides.Harm, overrides.Afflict, overrides.Cure, overrides.Topple,
    equipment.GiveGear, overrides.Reveal, overrides.Stage, overrides.ChangeSide, overrides.Remove,
)  # fmt: skip
