//! One record from its making to its deletion. Each save changes many fields, so that few steps test them all.

use super::{ages, doubtful, narrowing, wizard};
use explore_sdk::{
    Action, Change, Element, Expectation, Field, Page, Priority, Probe, Record, Script, ScriptResult, View, Write,
};

pub const PLAN: &str = "life";
pub const ORDINARY: &str = "ordinary life";
pub const BRIEF: &str = "brief life";

/// Makes a record with odd values, and a second with ordinary ones once the first has shown what can be done with it.
pub fn probes(page: &Page, target: &Element, first: &Element) -> Vec<Probe> {
    let probe = |plan: &str, summary: String, reason: String| {
        let probe = Probe::new(target, summary, reason).citing(first).scripted(plan).long();
        probe.once_as(format!("{} of {}", if plan == PLAN { PLAN } else { ORDINARY }, super::kind_of(page, first)))
    };
    let label = &first.label;
    let summary = format!("make a record with \"{label}\", then find, edit and delete it");
    let odd = probe(PLAN, summary, format!("\"{label}\" is empty, and its form may make a record"));
    let known = super::latest_record_of(page, target);
    // The bounds may stop a form under a stored record, and not under one of ours.
    let is_under_ours = || page.records().iter().any(|it| page.view_of(&it.marks.join(" "), View::Page).is_some());
    let odd = if known.is_none() && is_under_ours() { odd.variant("under ours") } else { odd };
    let has = |record: &Record, event: &str| record.did.iter().any(|it| it == event);
    let plan = match known {
        Some(it) if has(&it, "edited") && !has(&it, "deleted") => None,
        // Odd values may have broken its page.
        Some(it) if !has(&it, "edited") && !has(&it, "deleted") => has(&it, "viewed").then_some(ORDINARY),
        _ => Some(BRIEF),
    };
    let ordinary = plan.map(|plan| {
        let summary = format!("make an ordinary record with \"{label}\", then read it back and delete it");
        let reason = format!("\"{label}\" has only had odd values, which may take another way through the app");
        probe(plan, summary, reason).variant("").priority(Priority::NORMAL.raised())
    });
    [odd.about("form").priority(Priority::HIGHEST)].into_iter().chain(ordinary).collect()
}

/// The record that a script has made.
pub struct Made<'s, 'a> {
    pub script: &'s mut Script<'a>,
    /// Its first mark, and all that it gets in the probe.
    pub mark: String,
    pub marks: String,
    /// The latest save.
    pub write: Write<'a>,
    /// The last page that has been claimed to show it.
    pub claimed: u32,
    /// Whether a load keeps it.
    pub is_stored: bool,
}

pub fn run(script: &mut Script) -> ScriptResult {
    let write = create(script)?;
    follow(script, write)
}

fn follow<'a>(script: &mut Script<'a>, write: Write<'a>) -> ScriptResult {
    let Some(mut made) = Made::by(script, write)? else { return Ok(()) };
    let is_listed = made.look_at_its_list()?;
    let list = made.script.page();
    let page = made.look(View::Page)?;
    if is_listed && !made.is_stored && made.script.page().url() != list.url() {
        let is_back = made.look(View::List)?.is_some();
        let claim = Expectation::new("record-stays", "a record outlasts a visit to another page");
        made.script.expect(claim.since(&list).with_value(&made.marks));
        if !is_back {
            return Ok(());
        }
    }
    if page.is_none() && !is_listed && !made.script.page().shows_record(&made.marks) {
        return Ok(());
    }
    made.live(is_listed)
}

/// With ordinary values. It is edited only if the plan says so.
pub fn run_with_ordinary_values(script: &mut Script) -> ScriptResult {
    let write = script.write_record(&script.target()?, Change::Distinct, &[])?.or_give_up()?;
    if script.plan() == ORDINARY {
        return follow(script, write);
    }
    let Some(mut made) = Made::by(script, write)? else { return Ok(()) };
    made.look_at_its_list()?;
    made.read_back(&[])?;
    made.delete()
}

/// With odd values, and with ordinary ones if the app will not have those.
fn create<'a>(script: &mut Script<'a>) -> ScriptResult<Write<'a>> {
    let start = script.start();
    let odd = script.write_record(&script.target()?, Change::DistinctEdges, &[])?.done();
    if let Some(write) = odd.filter(|it| script.step().outcome_of(it) == "accepted") {
        return Ok(write);
    }
    if script.page().url() != start.url() || script.target().is_err() {
        script.act(Action::navigate(&start.url()))?;
    }
    let filled = script.page().fields_of(&script.target()?).iter().any(Field::has_odd_characters);
    script.write_record(&script.target()?, if filled { Change::Plain } else { Change::Distinct }, &[])?.or_give_up()
}

impl<'s, 'a> Made<'s, 'a> {
    /// Goes through the form's further steps, if it has any. `None` if it took no text that could be followed.
    pub fn by(script: &'s mut Script<'a>, write: Write<'a>) -> ScriptResult<Option<Self>> {
        let Some(mark) = write.changed().find_map(Field::mark) else { return Ok(None) };
        wizard::finish(script, &mark)?;
        Ok(Self::with_mark(script, write, mark))
    }

    /// `None` if the run knows no record by that mark.
    pub fn with_mark(script: &'s mut Script<'a>, write: Write<'a>, mark: String) -> Option<Self> {
        let marks = Record::named_in(&mark)?.marks.join(" ");
        let after = script.page();
        let mut since_it_was_opened =
            script.step().pages()[write.opened.index() as usize + 1..=after.index() as usize].iter();
        let is_stored = since_it_was_opened.any(|page| page.answers().iter().any(|it| it.is_write()))
            || after.changes().iter().any(|it| it == "storage");
        Some(Self { claimed: after.index() - 1, script, mark, marks, write, is_stored })
    }

    /// All that follows its making.
    pub fn live(&mut self, is_listed: bool) -> ScriptResult {
        let first_write = self.write.clone();
        let mut values = first_write.fields.clone();
        let read_back = self.read_back(&[])?;
        let has_a_form = read_back.is_some();
        if let Some(fields) = read_back {
            values = self.edit_in_every_way(fields)?.unwrap_or_default();
            self.edit_in_other_tabs()?;
        }
        if is_listed {
            self.tick()?;
            ages::sort(self)?;
            narrowing::search(self)?;
            narrowing::filter(self, &first_write, &values)?;
        }
        if is_listed && self.script.page().view_of(&self.marks, View::List).is_some() {
            self.press_for_a_state()?;
        }
        let needs_a_name =
            has_a_form && self.is_stored && doubtful::in_an_edit(self, doubtful::SPACES, false, &first_write.fields)?;
        self.delete()?;
        if needs_a_name { doubtful::without_a_name(self.script) } else { Ok(()) }
    }

    /// About its latest save.
    pub fn claim(&self, kind: &str, description: &str) -> Expectation {
        self.claim_on(&self.write, kind, description)
    }

    pub fn claim_on(&self, write: &Write, kind: &str, description: &str) -> Expectation {
        Expectation::new(kind, description)
            .since(&write.sent)
            .with_value(&self.marks)
            .with("opened", write.opened.index())
    }

    /// Each page since the latest save should show what was saved.
    fn claim_its_views(&mut self) {
        let pages =
            self.script.step().pages()[self.claimed as usize + 1..=self.script.page().index() as usize].to_vec();
        self.claimed = self.script.page().index();
        for (at, page) in pages.iter().enumerate() {
            let is_left = pages
                .get(at + 1)
                .is_none_or(|next| next.changes().iter().any(|it| it == "document" || it == "url") || at == 0);
            if is_left
                && (page.view_of(&self.marks, View::List).is_some() || page.view_of(&self.marks, View::Page).is_some())
            {
                self.script.expect(self.claim("record-shown", "a record shows what was saved").at(page));
            }
        }
    }

    /// The first look after a save loads the page again.
    pub fn look(&mut self, view: View) -> ScriptResult<Option<Page<'a>>> {
        let follows_the_save = self.script.page().index() == self.write.sent.index() + 1;
        let attempt = match follows_the_save {
            true => self.script.open_record_afresh(&self.mark, view)?,
            false => self.script.open_record(&self.mark, view)?,
        };
        self.claim_its_views();
        Ok(attempt.done())
    }

    fn look_at_its_list(&mut self) -> ScriptResult<bool> {
        let is_listed = self.look(View::List)?.is_some();
        self.script.expect(self.claim("record-listed", "one save makes one record, which is listed"));
        Ok(is_listed)
    }
}
