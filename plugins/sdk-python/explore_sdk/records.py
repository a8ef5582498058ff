"""The records that the run has made. One is named by a mark, or by any text that holds its mark."""

from dataclasses import dataclass
from typing import Literal

from wit_world.imports import reading
from wit_world.imports.records import Field, KnownRecord, all, named_in

__all__ = ["Change", "Field", "KnownRecord", "View", "Write", "agrees", "all", "named_in"]

# A row or card among its siblings, a page or dialog of its own, or a form that holds its values.
View = Literal["list", "page", "form"]
# Which values `Script.write_record` enters. The `distinct` ones are for a blank form.
Change = Literal["distinct", "distinct-edges", "distinct-alone", "plain", "edges", "empty"]


@dataclass
class Write:
    """A form that was filled in and sent."""

    old: list[Field]
    """What it held when it was opened."""
    fields: list[Field]
    mark: str
    """The first mark that this write has typed, which names the record from now on."""


def agrees(field: Field, read: str) -> bool | None:
    """Whether a text is the value that was written, however the app spells it. None if they cannot be compared."""
    return reading.agrees(field.kind, field.value, read)
