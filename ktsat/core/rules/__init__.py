"""What a question can ask of a tour beside its ends: one file a rule, and one line in `RULES`.

`--help` reads these files, so they load NumPy only inside the functions that need it.
"""

from ktsat.core.rules.clues import Clues
from ktsat.core.rules.custom import CustomRules
from ktsat.core.rules.magic import Magic
from ktsat.core.rules.moves import Avoid, Use
from ktsat.core.rules.rule import Rule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.rules.via import Via

RULES: list[type[Rule]] = [
    Clues,
    Via,
    Use,
    Avoid,
    Symmetric,
    Magic,
    CustomRules,
]
