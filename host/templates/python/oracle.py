from explore_sdk import Judgement, Oracle, Step, Strength


class Placeholder(Oracle):
    id = "my-plugin"
    description = "placeholder text was left in a page"
    keywords = ("placeholder text",)
    # Findings and policies name this rule `my-plugin/placeholder`.
    rules = {"placeholder": "a page has no placeholder text"}
    # A policy sets this with `oracles: {my-plugin: {phrase: TEXT}}`.
    settings = {"phrase": "lorem ipsum"}

    # Called after every step. The host rechecks a verdict before it becomes a finding.
    def judge(self, step: Step, judgement: Judgement) -> None:
        page, phrase = step.after, self.settings["phrase"].lower()
        judgement.checked("placeholder")
        if line := next((it for it in page.lines() if phrase in it.text.lower()), None):
            judgement.report(
                f"Placeholder text on {page.route}",
                expected="real content",
                actual=line.text,
                rule="placeholder",
                element=page.element(line.element),
                strength=Strength.STRONG,
            )
