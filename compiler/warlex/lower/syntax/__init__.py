"""The syntax tree: what a sentence says, before anything in it is bound.

A syntax node means what the IR node of its name means, but it can hold words that point back ("that unit"),
and a scope has no effects yet. Binding builds the IR from it, and none of these reaches a corpus. The IR's
nodes below hold nothing that could point back, so both trees use them as they are.
"""

from warlex.lower.syntax.armies import *
from warlex.lower.syntax.clauses import *
from warlex.lower.syntax.descriptions import *
from warlex.lower.syntax.effects import *
from warlex.lower.syntax.tables import *
from warlex.model.ir import AddDice as AddDice
from warlex.model.ir import BattleRound as BattleRound
from warlex.model.ir import BattleSize as BattleSize
from warlex.model.ir import Benefit as Benefit
from warlex.model.ir import Called as Called
from warlex.model.ir import DetachmentFrom as DetachmentFrom
from warlex.model.ir import Done as Done
from warlex.model.ir import During as During
from warlex.model.ir import Keyword as Keyword
from warlex.model.ir import Manner as Manner
from warlex.model.ir import NotCumulative as NotCumulative
from warlex.model.ir import Ref as Ref
from warlex.model.ir import Role as Role
from warlex.model.ir import ShiftRound as ShiftRound
from warlex.model.ir import Spent as Spent
from warlex.model.ir import State as State
from warlex.model.ir import Tally as Tally
from warlex.model.ir import Timing as Timing
from warlex.model.ir import walk as walk
