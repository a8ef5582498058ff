"""Oracles."""

from collections.abc import Mapping, Sequence
from typing import Literal

from wit_world.exports import oracle as wit
from wit_world.imports.types import Note

from .page import Element, Page
from .settings import Configurable
from .step import Step


class Strength:
    CERTAIN = 0.9
    STRONG = 0.75
    MODERATE = 0.55
    WEAK = 0.45


class Judgement:
    def __init__(self, rules: Mapping[str, str]) -> None:
        self._rules = rules
        self.result = wit.Judgement(checked=False, verdicts=[], notes=[], tables=[])

    def checked(self, *rules: str) -> None:
        """Records that there was something to check, and for which rules. One that never applies is in the summary."""
        self.result.checked = True
        for rule in rules:
            self.note("rule-applied", rule)

    def report(
        self,
        title: str,
        expected: str,
        actual: str,
        *,
        rule: str = "",
        evidence: Sequence[str] = (),
        fingerprint: str = "",
        strength: float = 0.8,
        page: Page | None = None,
        element: Element | None = None,
        extra: Mapping[str, str] | None = None,
    ) -> None:
        """Reports a verdict.

        `rule` is the id of one of the oracle's `rules`. `fingerprint` is equal for every sighting of one bug, and is
        the title unless it is given. `page` shows it, if the step's last does not, and `element` is outlined there.
        `extra` takes the further keys that the WIT lists.
        """
        verdict = wit.Verdict(
            title=title,
            rule=self._rules.get(rule, title),
            expected=expected,
            actual=actual,
            evidence=list(evidence),
            fingerprint=fingerprint or title,
            strength=float(strength),
            page=page.index if page else None,
            element=element.id if element else None,
            extra=[*(extra or {}).items(), *([("rule", rule)] if rule else [])],
        )
        self.result.verdicts.append(verdict)

    def note(self, key: str, value: str) -> None:
        """Keeps a fact for later steps. Read it back with `run.notes`."""
        self.result.notes.append(Note(key, value))

    def table(self, title: str, header: list[str], rows: list[list[str]]) -> None:
        """Adds a table to the summary and the report."""
        self.result.tables.append(wit.Table(title, header, rows))


ORACLES: list[type["Oracle"]] = []


class Oracle(Configurable):
    """Says what is wrong in a recorded step. Each subclass with an `id` is loaded."""

    description: str
    """What counts as wrong."""
    level: Literal["fail", "anomaly", "off"] = "anomaly"
    """When neither the policy nor the charter speaks."""
    category = "functional"
    keywords: Sequence[str] = ()
    """Phrases that select it from a charter's prose."""
    judges: Sequence[str] = ()
    """The kinds of expectation that it judges."""
    rules: Mapping[str, str] = {}
    """What must hold, by a short id. Findings and policies name a rule `ORACLE/ID`."""

    def __init_subclass__(cls) -> None:
        if "id" in vars(cls):
            ORACLES.append(cls)

    def judge(self, step: Step, judgement: Judgement) -> None:
        """Called after every step. The host rechecks a verdict before it becomes a finding."""

    def conclude(self, judgement: Judgement) -> None:
        """Checks over the whole run, from what `Judgement.note` kept."""

    @classmethod
    def describe(cls) -> wit.OracleInfo:
        return wit.OracleInfo(
            id=cls.id,
            version=cls.version,
            description=cls.description,
            default_level=cls.level,
            category=cls.category,
            keywords=list(cls.keywords),
            judges=list(cls.judges),
            extra=[cls.declared_settings(), *((f"rule:{id}", text) for id, text in cls.rules.items())],
        )
