"""Every 20D command, in the order that offers are shown."""

from typing import Any, Final

from rokumen.kernel.commands import Command
from rokumen.kernel.common import COMMON
from rokumen.systems.twenty_d import tables
from rokumen.systems.twenty_d.campaign import (
    downtime,
    managing,
    negotiation,
    npcs,
    rewards,
    supplies,
    world,
)
from rokumen.systems.twenty_d.characters import afflictions, approval, creation, passes, pools
from rokumen.systems.twenty_d.checks import (
    actions,
    boons,
    calls,
    marvels,
    npc_rolls,
    rolling,
    tricks,
)
from rokumen.systems.twenty_d.combat import blows, directing, foes, footwork, turns

PROMPTS: Final = (
    rolling.Challenge,
    rolling.Finish,
    blows.Defend,
    blows.Cover,
    blows.TakeHit,
    blows.Absorb,
    actions.ShareOut,
    boons.Bestow,
    pools.Recover,
    marvels.Rise,
    pools.AcceptDeath,
    passes.Consent,
    passes.Decline,
    marvels.RevertNow,
    marvels.Succumb,
    negotiation.PayFriendship,
    negotiation.Withdraw,
    rewards.PlaceStars,
    downtime.Appraise,
)
"""Answers to a frame that waits."""

STANDING: Final = (
    rolling.BoostRoll,
    rolling.Boost,
    rolling.Tolerate,
    tricks.Empower,
    tricks.Reroll,
    tricks.FollowUp,
    marvels.CheatDeath,
    passes.Shoulder,
    footwork.Slip,
    footwork.StepBack,
    footwork.DecideFate,
    rolling.Faint,
)

TURNS: Final = (
    turns.TakeTurn,
    foes.Strike,
    turns.Accelerate,
    turns.Advance,
    turns.CatchBreath,
    turns.Improvise,
    turns.Hold,
    foes.Flee,
    turns.Pass,
)

ACTIONS: Final = (
    footwork.Move,
    calls.Declare,
    marvels.Narrate,
    marvels.Awaken,
    marvels.Relic,
    marvels.Revert,
    marvels.Serve,
    calls.TryAbility,
    negotiation.Negotiate,
    passes.GivePass,
    supplies.BuyMagazines,
    supplies.HadMagazine,
)

DIRECTING: Final = (
    approval.Approve,
    npcs.Introduce,
    calls.RunCheck,
    directing.OpenFight,
    rewards.GiveReward,
    rolling.SetTarget,
    negotiation.Reprice,
    calls.CallCheck,
    directing.Hazard,
    rewards.Award,
    directing.Cancel,
    directing.StartFight,
    directing.GiveTurn,
    directing.SetRange,
    directing.EndFight,
    downtime.PassTime,
    downtime.Sleep,
    calls.Treat,
)

SCREEN: Final = (
    npcs.AddFoes,
    npcs.GenerateNpc,
    npcs.EnterNpc,
    world.SetWorld,
    world.WriteWorld,
    world.ShowWorld,
    rewards.NextGame,
    tables.Retype,
    managing.BringOn,
    managing.Reveal,
    calls.Oppose,
    npc_rolls.RollForNpc,
    negotiation.Reconcile,
    negotiation.SetFriendship,
    managing.SetRelationship,
    managing.HandOver,
    managing.TakeBack,
    managing.EditNpc,
    npcs.CopyNpc,
    managing.SetCondition,
    afflictions.BreakTaboo,
    afflictions.Atone,
    afflictions.Afflict,
    afflictions.Cure,
    supplies.FindMagazine,
    rewards.Deduct,
    managing.TakeOff,
    managing.Remove,
)

COMMANDS: Final[tuple[type[Command[Any]], ...]] = (
    *COMMON,
    creation.Create,
    creation.RollUp,
    *PROMPTS,
    *STANDING,
    *TURNS,
    *ACTIONS,
    *DIRECTING,
    *SCREEN,
)
