//! Asks for one resource as several identities. These probes prove a hole once, and never walk through ids.

use crate::{Action, Call, Expectation, Operation, Page, Priority, Probe, Script, ScriptResult, Value, run, topics};

const PERSONAL: &[&str] = &[
    "order",
    "confirmation",
    "account",
    "billing",
    "payment",
    "favourites",
    "settings",
    "admin",
    "person",
    "correspondence",
    "address",
    "private",
];
const COMPARE: &str = "compare";
const NEIGHBOUR: &str = "neighbour";
const TAMPER: &str = "tamper";
const FULL_SHARE: f32 = 1.0;
/// Of the lens's priority. A write needs a record made first, so reads go before it.
const TAMPER_SHARE: f32 = 0.9;
/// Of the lens's priority. What shows no sign of being private is most likely public.
const UNGUARDED_SHARE: f32 = 0.4;

/// Whether a page or an operation is of a kind that belongs to someone.
pub fn is_personal(page: &Page) -> bool {
    let mut concepts =
        page.topics().into_iter().chain(page.route().split(['/', '#']).flat_map(topics).collect::<Vec<_>>());
    concepts.any(|concept| PERSONAL.contains(&concept.as_str())) || page.is_marked_private()
}

fn has(identity: &str) -> bool {
    run::account(identity).is_some()
}

/// The list that an address is an entry of, and the entry's number.
fn numbered(url: &str) -> Option<(&str, u64)> {
    let (list, last) = url.split('?').next()?.trim_end_matches('/').rsplit_once('/')?;
    Some((list, last.parse().ok()?))
}

impl Page<'_> {
    /// Whether a label near its top says so, and nothing else. A link, tab or field of that name is no such label.
    pub fn is_marked_private(&self) -> bool {
        let says_so = |text: &str| text.len() < 14 && !text.contains(' ') && topics(text) == ["private"];
        let names_a_control = |text: &str| self.controls().iter().any(|it| it.name == text);
        self.lines().iter().take(30).any(|line| says_so(&line.text) && !names_a_control(&line.text))
    }

    /// The probes of who may see this page or operation, and change its record. Carry them out with
    /// [`Script::probe_access`].
    pub fn access_probes(&self, priority: impl Into<Priority>) -> Vec<Probe> {
        let priority = f32::from(priority.into());
        let (operation, is_personal) = (self.operation(), is_personal(self));
        let is_signed_in = self.identity() == "as";
        let probe = |plan: &str, summary: &str, reason: &str, share: f32| {
            let probe = match &operation {
                Some(operation) => operation.probe(plan, summary, reason, priority * share),
                None => Probe::of_page(format!("{summary}: {}", self.route()), reason)
                    .scripted(plan)
                    .priority(priority * share),
            };
            probe.provoking()
        };
        let mut probes = Vec::new();
        match &operation {
            Some(it) if it.manages_sessions() => {}
            Some(it) if !it.is_read() => {
                let can_be_ours = is_signed_in && it.method != "POST" && it.creator().is_some();
                probes.extend(can_be_ours.then(|| {
                    probe(
                        TAMPER,
                        "change our own new record as a stranger",
                        "only its owner should be able to",
                        TAMPER_SHARE,
                    )
                }));
            }
            None if !is_signed_in => {}
            _ => {
                let is_guarded = is_personal || operation.as_ref().is_some_and(|it| it.secured);
                let reason =
                    if is_guarded { "it holds what belongs to someone" } else { "nothing says who may see it" };
                probes.push(probe(
                    COMPARE,
                    "ask as each identity",
                    reason,
                    if is_guarded { FULL_SHARE } else { UNGUARDED_SHARE },
                ));
                let is_ours = is_signed_in && is_personal && operation.as_ref().is_none_or(|it| !it.guessed);
                let has_neighbours = is_ours && numbered(&self.url()).is_some();
                probes.extend(has_neighbours.then(|| {
                    probe(
                        NEIGHBOUR,
                        "ask for the next id",
                        "the address ends in a number that anyone could guess",
                        FULL_SHARE,
                    )
                }));
            }
        }
        probes
    }
}

impl<'a> Script<'a> {
    pub fn probe_access(&mut self) -> ScriptResult {
        match (self.plan(), self.start().operation()) {
            (COMPARE, Some(operation)) => self.compare_answers(&operation),
            (COMPARE, None) => self.compare_pages(),
            (TAMPER, Some(operation)) => self.tamper(&operation),
            _ => self.ask_for_the_neighbour(),
        }
    }

    fn expect_private(&mut self, owners: &Page) {
        self.expect(Expectation::new("private", "what is private is shown to its owner only").since(owners));
    }

    fn compare_answers(&mut self, operation: &Operation) -> ScriptResult {
        self.send(operation.normal())?;
        let owners = self.page();
        let is_open = owners.identity() == "anonymous" || self.send(operation.normal().by("anonymous"))?.is_ok();
        self.expect_private(&owners);
        if has("other") && owners.identity() == "as" {
            let is_shared = self.send(operation.normal().by("other"))?.is_ok();
            self.expect_private(&owners);
            if let Some(list) = operation.collection().filter(|_| is_shared && !is_open) {
                self.send(Call::get(list).by("other"))?;
            }
        }
        Ok(())
    }

    fn compare_pages(&mut self) -> ScriptResult {
        let owners = self.page();
        let url = owners.url();
        let anonymous = self.act(Action::become_identity("anonymous"))?;
        self.expect_private(&owners);
        // A browser does not show the body of a redirect.
        if anonymous.answers().iter().any(|it| (300..400).contains(&it.status)) {
            self.send(Call::get(&url).header("accept", "text/html"))?;
            self.expect_private(&owners);
        }
        if has("other") {
            let others = self.act(Action::become_identity("other"))?;
            self.expect_private(&owners);
            let is_shared = others.heading() == owners.heading() && anonymous.heading() != owners.heading();
            if let Some((list, _)) = url.rsplit_once('/').filter(|_| is_shared && owners.route().ends_with('}')) {
                self.act(Action::navigate(list))?;
            }
        }
        Ok(())
    }

    /// The next id is asked for, or else the one before; then the list, which shows whether that record is ours too.
    fn ask_for_the_neighbour(&mut self) -> ScriptResult {
        let (url, is_api) = (self.start().url(), self.start().operation().is_some());
        let (list, id) = numbered(&url).ok_or("the address has no number")?;
        let open = |url: String| if is_api { Call::get(url).into() } else { Action::navigate(&url) };
        let ours = if is_api { self.act(open(url.clone()))? } else { self.page() };
        for neighbour in [id + 1, id.saturating_sub(1)] {
            let theirs = self.act(open(format!("{list}/{neighbour}")))?;
            if theirs.answers().iter().all(|answer| answer.is_accepted()) {
                self.expect(Expectation::new("foreign", "another's record is not shown").since(&ours));
                return self.act(open(list.into())).map(drop);
            }
        }
        Ok(())
    }

    fn tamper(&mut self, operation: &Operation) -> ScriptResult {
        let url = self.own_record()?.ok_or("no record of our own could be made")?;
        self.send(Call::get(&url))?;
        let before = self.page();
        let mut call = operation.normal().to(&url);
        if let Some(Value::Object(mut fields)) = operation.json_body() {
            let texts = fields
                .values_mut()
                .filter(|value| value.as_str().is_some_and(|text| text.starts_with("sample") && !text.contains('@')));
            texts.for_each(|value| *value = format!("{}x", value.as_str().unwrap_or_default()).into());
            call = call.body(Value::Object(fields));
        }
        for stranger in ["anonymous", "other"].into_iter().filter(|it| *it == "anonymous" || has(it)) {
            if self.send(call.clone().by(stranger))?.is_ok() {
                self.send(Call::get(&url).by(&before.identity()))?;
                self.expect(Expectation::new("untouched", "only its owner changes a record").since(&before));
                break;
            }
        }
        Ok(())
    }
}
