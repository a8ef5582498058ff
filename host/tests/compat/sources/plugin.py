# `wit_world` is generated at each build from .explore/wit/, which describes the records and their fields.
# Import at the top of the file: a module that is first imported during a call is not in the component.

from wit_world import exports
from wit_world.exports.oracle import Judgement, OracleInfo, Verdict
from wit_world.imports.history import Step
from wit_world.imports.host import setting


class Oracle(exports.Oracle):
    def describe(self) -> list[OracleInfo]:
        info = OracleInfo(
            id="my-plugin",
            version="0.1.0",
            description="placeholder text was left in a page",
            default_level="anomaly",
            category="functional",
            keywords=["placeholder text"],
            judges=[],
            extra=[],
        )
        return [info]

    # Called after every step. The host rechecks a verdict before it becomes a finding.
    def judge(self, id: str, step: Step) -> Judgement:
        # A policy sets this with `oracles: {my-plugin: {phrase: TEXT}}`.
        phrase = (setting("phrase") or "lorem ipsum").lower()
        # Page `n` is the one after `n` actions.
        page = step.page(len(step.actions()))
        assert page is not None
        line = next((it for it in page.lines(None) if phrase in it.text.lower()), None)
        if line is None:
            return Judgement(checked=True, verdicts=[], notes=[], tables=[])
        title = f"Placeholder text on {page.route()}"
        verdict = Verdict(
            title=title,
            rule=title,
            expected="real content",
            actual=line.text,
            evidence=[line.text],
            # Equal for every sighting of one bug.
            fingerprint=title,
            strength=0.8,
            page=None,
            element=None,
            extra=[],
        )
        return Judgement(checked=True, verdicts=[verdict], notes=[], tables=[])

    # Called once, after the last step, for checks over the whole run.
    def conclude(self, id: str) -> Judgement:
        return Judgement(checked=False, verdicts=[], notes=[], tables=[])
