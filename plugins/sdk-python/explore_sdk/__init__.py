"""Write heuristics, tours and oracles for explore: subclass `Heuristic`, `Tour` or `Oracle` once for each.

A plugin is pure. It reads a `Page` or a `Step`, returns probes or verdicts, and keeps nothing between calls. Import
at the top of the file: a module that is first imported during a call is not in the component.
"""

from wit_world.imports import run
from wit_world.imports.forms import plausible_value
from wit_world.imports.host import log, read_html, topics, unknown_words, url_matches
from wit_world.imports.reading import mark, mark_in
from wit_world.imports.types import States

from . import act, records
from .lens import Heuristic, Priority, Probe, Tour
from .oracle import Judgement, Oracle, Strength
from .page import Answer, Element, Fact, Form, Page
from .script import Script
from .step import Claim, Expectation, Notice, Step, Turn
from .text import Amount, amounts, evaluate, mentions, numbers, parse_number

__all__ = [
    "Amount",
    "Answer",
    "Claim",
    "Element",
    "Expectation",
    "Fact",
    "Form",
    "Heuristic",
    "Judgement",
    "Notice",
    "Oracle",
    "Page",
    "Priority",
    "Probe",
    "Script",
    "States",
    "Step",
    "Strength",
    "Tour",
    "Turn",
    "act",
    "amounts",
    "evaluate",
    "log",
    "mark",
    "mark_in",
    "mentions",
    "numbers",
    "parse_number",
    "plausible_value",
    "read_html",
    "records",
    "run",
    "topics",
    "unknown_words",
    "url_matches",
]
