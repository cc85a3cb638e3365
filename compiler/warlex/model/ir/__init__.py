"""The IR: a closed vocabulary of frozen nodes, each tagged by `kind`."""

from warlex.model.ir.base import Node, dump, walk
from warlex.model.ir.equipment import Item
from warlex.model.ir.descriptions import Ability, Able, Action, AllOf, AnyOf, BattleRound, Benefit, Called, Characteristic, Compare, Count, Did, Distance, Does, Done, During, Either, Event, Exists, Group, Half, Holds, InTurnOf, Involving, Is, Keyword, Limit, Manner, Named, Not, Proviso, Ref, Relation, Resource, Role, Roll, Selector, State, SuchThat, Sum, Timing, Trigger, UnitOf, Where, Within, WoundsLeft
from warlex.model.ir.effects import Act, Grant, Heal, IgnoreModifiers, LimitAct, ModifyCharacteristic, ModifyRoll, MortalWounds, NoBar, NotCumulative, Reroll, RollCounts, Select, SetRoll, SetState
from warlex.model.ir.rule import RuleIR, Unparsed
from warlex.model.ir.scopes import AsAResult, Choose, Despite, DoingSo, ForEach, GrantRule, If, Instead, Limited, May, OnAttack, OnResult, Option, Otherwise, RollDice, Scope, Until, When, While

__all__ = ['Ability', 'Able', 'Act', 'Action', 'AllOf', 'AnyOf', 'AsAResult', 'BattleRound', 'Benefit', 'Called', 'Characteristic', 'Choose', 'Compare', 'Count', 'Despite', 'Did', 'Distance', 'Does', 'DoingSo', 'Done', 'During', 'Either', 'Event', 'Exists', 'ForEach', 'Grant', 'GrantRule', 'Group', 'Half', 'Heal', 'Holds', 'If', 'IgnoreModifiers', 'InTurnOf', 'Instead', 'Involving', 'Is', 'Item', 'Keyword', 'Limit', 'LimitAct', 'Limited', 'Manner', 'May', 'ModifyCharacteristic', 'ModifyRoll', 'MortalWounds', 'Named', 'NoBar', 'Node', 'Not', 'NotCumulative', 'OnAttack', 'OnResult', 'Option', 'Otherwise', 'Proviso', 'Ref', 'Relation', 'Reroll', 'Resource', 'Role', 'Roll', 'RollCounts', 'RollDice', 'RuleIR', 'Scope', 'Select', 'Selector', 'SetRoll', 'SetState', 'State', 'SuchThat', 'Sum', 'Timing', 'Trigger', 'UnitOf', 'Unparsed', 'Until', 'When', 'Where', 'While', 'Within', 'WoundsLeft', 'dump', 'walk']
