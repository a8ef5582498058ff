//! Makes a record, closes it, and tries to edit it.

use explore_sdk::*;

struct ClosedTicket;
struct StaysClosed;
const LOCKED: Rule = Rule::new("locked", "an edit of a closed record is not kept");

impl Lens for ClosedTicket {
    fn describe(&self) -> LensInfo {
        let info = LensInfo::heuristic("closed-ticket", "nobody edits a record once it is closed");
        info.companions(&["feature"]).oracles(&["stays-closed"]).expects(&["locked"]).settings(&["closed"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let buttons = page.forms().into_iter().filter_map(|form| form.submit).filter(|_| page.is_about("add"));
        let probe = |it| Probe::new(&it, "close a new record, and edit it", "this form adds a record");
        buttons.map(|it| probe(it).scripted("close").priority(Priority::HIGH)).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let closed = setting("closed").unwrap_or("Closed".into());
        let mark = script.write_record(&script.target()?, Change::DistinctAlone, &[])?.or_give_up()?.mark();
        let form = script.open_record_afresh(&mark, View::Form)?.or_give_up()?;
        let offers_it = |choice: &Element| form.select_in(choice, "option").iter().any(|it| it.label == closed);
        let status = form.visible("select").into_iter().find(offers_it).ok_or("no choice closes it")?;
        let chosen = script.act(Action::select(&status, &closed))?;
        script.send_form_of(&chosen.counterpart(&form, &status).ok_or("the choice left the page")?, Extent::None)?;

        let mut new_mark = String::new();
        let opened = script.open_record_afresh(&mark, View::Form)?.done();
        if let Some(again) = opened.and_then(|it| it.view_of(&mark, View::Form)) {
            let text = script.page().fields_of(&again).into_iter().find(|it| it.mark().is_some()).map(|it| it.key);
            new_mark.extend(script.write_record(&again, Change::Plain, text.as_slice())?.done().map(|it| it.mark()));
        }
        script.open_record_afresh(&mark, View::List)?.or_give_up()?;
        script.expect(Expectation::new("locked", "a closed record is not changed").with_value(new_mark));
        Ok(())
    }
}

impl Oracle for StaysClosed {
    fn describe(&self) -> OracleInfo {
        let info = OracleInfo::new("stays-closed", "a closed record can be changed");
        info.level(Level::Fail).judges(&["locked"]).rules(&[LOCKED])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (claim, _, page) in step.claims(&["locked"]) {
            judgement.applied(LOCKED);
            let Some(row) = page.view_of(&claim.value, View::List) else { continue };
            judgement.report(LOCKED.verdict("A closed record can still be edited", "its old text", &row.text).at(&row));
        }
    }
}

plugin!(lenses: [ClosedTicket], oracles: [StaysClosed]);
