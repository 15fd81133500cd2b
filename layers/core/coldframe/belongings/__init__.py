"""All that is one person's: exporting it, and deleting it."""

from dataclasses import dataclass

from coldframe.belongings.archive import Archivist
from coldframe.belongings.erasure import Erasure
from coldframe.belongings.exports import DataExport, Exports
from coldframe.belongings.leftovers import Leftovers
from coldframe.belongings.purges import Purges
from coldframe.belongings.scrubbing import Scrubber

__all__ = ["Archivist", "Belongings", "DataExport", "Erasure", "Exports", "Leftovers", "Purges", "Scrubber"]


@dataclass(frozen=True, slots=True)
class Belongings:
    exports: Exports
    erasure: Erasure
    leftovers: Leftovers
