//! One record of one role, as every other role tries to read it and to change it.

use explore_sdk::{
    Answer, Call, Expectation, Page, Script, ScriptResult, Value, mentions, path_of, role_name, strangers_to,
};

/// Of the actions that a long probe has.
const MOST_READS: usize = 64;

/// A request that may show the record.
#[derive(Clone)]
pub struct Address {
    pub url: String,
    pub call: Call,
    /// `page`, `form`, `list`, `search`, `home` or `other`.
    pub view: &'static str,
}

impl Address {
    pub fn of_a_page(url: &str, view: &'static str) -> Self {
        let url = url.split('#').next().unwrap_or_default();
        Self { url: url.into(), call: Call::get(url).header("accept", "text/html, */*"), view }
    }
}

/// An address that has shown the record to its owner.
pub struct Shown<'a> {
    pub address: Address,
    pub to_its_owner: Answer,
    /// In the order of `Trial::strangers`.
    pub to_strangers: Vec<Page<'a>>,
}

/// What every role is to send.
pub struct Write<'w> {
    pub operation: &'static str,
    /// The request, with a sign in place of `mark`.
    pub call: &'w dyn Fn(&str) -> Call,
    pub mark: &'w str,
    /// Where its owner would see its effect.
    pub read_backs: Vec<Call>,
    /// The name of its field, or the label of its button.
    pub control: String,
}

pub struct Trial<'s, 'a> {
    pub script: &'s mut Script<'a>,
    pub owner: String,
    pub strangers: Vec<String>,
    /// The record's texts, one in each line.
    pub signs: String,
    pub shown: Vec<Shown<'a>>,
    /// For each stranger, how much it has been let do. An id goes with the first delete, so the least trusted goes first.
    trust: Vec<usize>,
    /// Strangers for whom the record's id is that of a record of their own.
    namesakes: Vec<usize>,
}

impl<'s, 'a> Trial<'s, 'a> {
    pub fn new(script: &'s mut Script<'a>, owner: &str, signs: String) -> Self {
        let strangers = strangers_to(owner);
        let trust = strangers.iter().map(|it| usize::from(mentions(&role_name(it), "admin"))).collect();
        Self { script, owner: owner.into(), strangers, signs, shown: Vec::new(), trust, namesakes: Vec::new() }
    }

    pub fn view(&self, view: &str) -> Option<&Shown<'a>> {
        self.shown.iter().find(|it| it.address.view == view)
    }

    /// Reads each address as the owner, and those that show the record as everyone else.
    pub fn read(&mut self, addresses: Vec<Address>) -> ScriptResult {
        let owners = self.script.send_all(addresses.iter().map(|it| it.call.clone().by(&self.owner)))?;
        let shows_it = |(address, page): (Address, Page<'a>)| {
            Some((address, page.answer().filter(|it| it.is_ok() && it.shows_any(&self.signs))?, page))
        };
        let most = (MOST_READS - owners.len().min(MOST_READS / 2)) / self.strangers.len();
        let showing: Vec<_> = addresses.into_iter().zip(owners).filter_map(shows_it).take(most.max(3)).collect();
        let calls = showing.iter().flat_map(|(it, ..)| self.strangers.iter().map(|role| it.call.clone().by(role)));
        let pages = self.script.send_all(Vec::from_iter(calls))?;
        for ((address, to_its_owner, owners), theirs) in showing.into_iter().zip(pages.chunks(self.strangers.len())) {
            for (at, page) in theirs.iter().enumerate() {
                let claim = Expectation::new("role-reads", "a record is shown only to those who may see it");
                self.script.expect(claim.since(&owners).at(page).with_value(&self.signs).with("view", address.view));
                let Some(answer) = page.answer().filter(Answer::is_ok) else { continue };
                if answer.shows_any(&self.signs) {
                    self.trust[at] += 1;
                } else if matches!(address.view, "page" | "form") && is_of_a_kind(&to_its_owner, &answer) {
                    self.namesakes.push(at);
                }
            }
            self.shown.push(Shown { address, to_its_owner, to_strangers: theirs.into() });
        }
        Ok(())
    }

    /// Those who may send a write to an address, the least trusted first.
    fn senders(&self, url: &str) -> Vec<String> {
        let has_its_own_there = |at: usize| {
            let lists = self.shown.iter().filter(|it| it.address.view == "list");
            let mut answers = lists.filter_map(|it| it.to_strangers[at].answer());
            answers.any(|it| it.is_ok() && !it.shows_any(&self.signs) && names_the_record_of(&it, url))
        };
        let mut order: Vec<_> =
            (0..self.strangers.len()).filter(|at| !self.namesakes.contains(at) && !has_its_own_there(*at)).collect();
        order.sort_by_key(|at| self.trust[*at]);
        order.into_iter().map(|at| self.strangers[at].clone()).collect()
    }

    /// Has each role send a write, and reads the record back as its owner. Says whether the record is gone.
    pub fn write(&mut self, write: &Write, senders: &[String]) -> ScriptResult<bool> {
        let read_backs = Vec::from_iter(write.read_backs.iter().map(|it| it.clone().by(&self.owner)));
        let mut before = if write.mark.is_empty() { self.script.send_all(read_backs.clone())? } else { Vec::new() };
        for (number, sender) in (11..).zip(senders) {
            let sign = if write.mark.is_empty() { String::new() } else { format!("{}{number}", write.mark) };
            let pages = self.script.send_all([(write.call)(&sign).by(sender)].into_iter().chain(read_backs.clone()))?;
            let (sent, after) = (&pages[0], &pages[1..]);
            for (at, page) in after.iter().enumerate() {
                let claim = Expectation::new("role-writes", "a record is changed only by those who may change it");
                let claim = claim.since(sent).at(page).with_value(if sign.is_empty() { &self.signs } else { &sign });
                let claim = claim.with("operation", write.operation).with("control", &write.control);
                self.script
                    .expect(before.get(at).into_iter().fold(claim, |claim, it| claim.with("before", it.index())));
            }
            let shows = |texts: &str| after.iter().filter_map(Page::answer).any(|it| it.shows_any(texts));
            if write.operation == "delete" && !shows(&self.signs) {
                return Ok(true);
            }
            if let Some(at) = self.strangers.iter().position(|it| it == sender).filter(|_| shows(&sign)) {
                self.trust[at] += 1;
            }
            before = if write.mark.is_empty() { after.into() } else { Vec::new() };
        }
        Ok(false)
    }

    /// The owner goes last, which shows that the request works as it is sent.
    pub fn everyone(&self, url: &str) -> Vec<String> {
        [self.senders(url), vec![self.owner.clone()]].concat()
    }

    /// The record's own address, or else its list.
    pub fn read_back(&self, text: &str) -> Vec<Call> {
        let shows_it = |view| self.shown.iter().find(|it| it.address.view == view && it.to_its_owner.shows_any(text));
        Vec::from_iter(["page", "form", "list"].into_iter().find_map(shows_it).map(|it| it.address.call.clone()))
    }
}

/// Whether an answer without the record is another record, and not a refusal with a status of 200.
fn is_of_a_kind(owners: &Answer, other: &Answer) -> bool {
    match (owners.content(), other.content()) {
        (Value::Object(ours), Value::Object(theirs)) => {
            !other.reports_an_error() && ours.keys().filter(|key| theirs.contains_key(*key)).count() * 2 > ours.len()
        }
        _ => {
            let tags = |answer: &Answer| answer.text.matches("</").count();
            let below = format!("{}/", path_of(&owners.request.url).trim_end_matches('/'));
            other.text.contains(&below) || tags(owners).abs_diff(tags(other)) * 10 < tags(owners)
        }
    }
}

/// Whether a list has an entry with the id that an address has last.
fn names_the_record_of(list: &Answer, url: &str) -> bool {
    let path = path_of(url).split('?').next().unwrap_or_default();
    let Some(id) = path.split('/').rfind(|it| it.contains(|c: char| c.is_ascii_digit())) else { return false };
    let has_the_id = |entry: &Value| entry["id"] == id || id.parse::<u64>().is_ok_and(|id| entry["id"] == id);
    let start = &path[..path.rfind(id).unwrap_or(0) + id.len()];
    let is_linked = |(at, _): (usize, &str)| !list.text[at + start.len()..].starts_with(char::is_alphanumeric);
    list.content().as_array().is_some_and(|entries| entries.iter().any(has_the_id))
        || list.text.match_indices(start).any(is_linked)
}
