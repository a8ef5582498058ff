"""Makes a record, closes it, and tries to edit it."""

from explore_sdk import Expectation, Heuristic, Judgement, Oracle, Page, Priority, Probe, Script, Step, mark_in


class ClosedTicket(Heuristic):
    id = "closed-ticket"
    assumption = "nobody edits a record once it is closed"
    companions = ("feature",)
    oracles = ("stays-closed",)
    expects = ("locked",)
    settings = {"closed": "Closed"}

    def propose(self, page: Page) -> list[Probe]:
        buttons = [form.submit for form in page.forms() if form.submit and page.is_about("add")]
        summary, reason = "close a new record, and edit it", "this form adds a record"
        return [Probe(it, summary, reason, script="close", priority=Priority.HIGH) for it in buttons]

    def script(self, script: Script) -> None:
        closed = self.settings["closed"]
        mark = (script.write_record(script.target, "distinct-alone") or script.give_up()).mark
        form = script.open_record(mark, "form") or script.give_up()
        choices = (it for it in form.visible("select") if any(o.label == closed for o in form.select("option", it)))
        status = next(choices, None) or script.give_up(f'no choice offers "{closed}"')
        chosen = script.select(status, closed)
        script.send_form(chosen.counterpart(form, status) or script.give_up("the choice left the page"), "none")

        edit = None
        if script.open_record(mark, "form") and (again := script.page.view_of(mark, "form")):
            texts = [it.key for it in script.page.fields_of(again) if mark_in(it.value)]
            edit = script.write_record(again, "plain", texts[:1])
        if not script.open_record(mark, "list"):
            script.give_up()
        script.expect(Expectation("locked", "a closed record is not changed", edit.mark if edit else ""))


class StaysClosed(Oracle):
    id = "stays-closed"
    description = "a closed record can be changed"
    level = "fail"
    judges = ("locked",)
    rules = {"locked": "an edit of a closed record is not kept"}

    def judge(self, step: Step, judgement: Judgement) -> None:
        for claim in step.claims("locked"):
            judgement.checked("locked")
            if row := claim.page.view_of(claim.value, "list"):
                title, actual = "A closed record can still be edited", f'it now reads "{row.text}"'
                judgement.report(title, "its old text", actual, rule="locked", element=row)
