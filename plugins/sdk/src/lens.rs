//! Heuristics and tours.

use crate::{
    Action, Element, ElementId, Expectation, LensInfo, Operation, Page, Priority, Probe, Script, ScriptResult, strings,
};

/// A heuristic or a tour: it names a hidden assumption and proposes probes that turn it around.
pub trait Lens {
    fn describe(&self) -> LensInfo;

    /// Everything worth trying on this page. The host drops what is out of bounds or already tried.
    fn propose(&self, _page: &Page) -> Vec<Probe> {
        Vec::new()
    }

    /// Everything worth trying on this operation, for a lens of the API.
    fn propose_requests(&self, _page: &Page, _operation: &Operation) -> Vec<Probe> {
        Vec::new()
    }

    /// Carries out a probe that was made with [`Probe::scripted`].
    fn script(&self, _script: &mut Script) -> ScriptResult {
        Err("this lens has no script".into())
    }

    /// Refuses the policy's settings before the run starts. The error should say how to fix them.
    fn check_settings(&self) -> Result<(), String> {
        Ok(())
    }
}

impl LensInfo {
    pub fn heuristic(id: &str, assumption: &str) -> Self {
        Self {
            id: id.into(),
            kind: "heuristic".into(),
            version: String::new(),
            assumption: assumption.into(),
            by_default: true,
            keywords: Vec::new(),
            companions: Vec::new(),
            oracles: Vec::new(),
            expects: Vec::new(),
            extra: Vec::new(),
        }
    }

    pub fn tour(id: &str, assumption: &str) -> Self {
        Self { kind: "tour".into(), ..Self::heuristic(id, assumption) }
    }

    /// Runs only when a charter or a flag names it.
    pub fn on_request(self) -> Self {
        Self { by_default: false, ..self }
    }

    /// Is asked about the operations of the API, and not about pages.
    pub fn for_the_api(self) -> Self {
        self.with_extra("surface", "api")
    }

    pub fn for_pages_and_the_api(self) -> Self {
        self.with_extra("surface", "both")
    }

    /// Has the run sign in as each role of the charter, and is asked about their pages too.
    pub fn for_every_role(self) -> Self {
        self.with_extra("every-role", "")
    }

    /// Runs unasked only where the target is the API.
    pub fn by_default_without_pages(self) -> Self {
        self.on_request().with_extra("default-without-pages", "")
    }

    /// Declares data that one page builds up and another uses up, by the lexicon concepts of the controls that fill
    /// it, the pages that show it and the controls that end it. The host then fills it again on its way back to such
    /// a page, never repeats its end, and lets one worker at a time touch it.
    pub fn flow(self, name: &str, filled_by: &[&str], shown_on: &[&str], ended_by: &[&str]) -> Self {
        let [filled_by, shown_on, ended_by] = [filled_by, shown_on, ended_by].map(|it| it.join(","));
        self.with_extra(
            &format!("flow:{name}"),
            &format!("filled-by={filled_by} shown-on={shown_on} ended-by={ended_by}"),
        )
    }

    fn with_extra(mut self, key: &str, value: &str) -> Self {
        self.extra.push((key.into(), value.into()));
        self
    }

    /// Lexicon concepts. A prohibition that names one switches the lens off.
    pub fn keywords(self, concepts: &[&str]) -> Self {
        Self { keywords: strings(concepts), ..self }
    }

    /// Lenses that run with it, to bring it to the pages that it needs.
    pub fn companions(self, lenses: &[&str]) -> Self {
        Self { companions: strings(lenses), ..self }
    }

    /// Oracles that may convict when this lens is asked for by name.
    pub fn oracles(self, oracles: &[&str]) -> Self {
        Self { oracles: strings(oracles), ..self }
    }

    /// The keys that a policy may give it. Once they are declared, a policy with any other is refused.
    pub fn settings(mut self, keys: &[&str]) -> Self {
        self.extra.push(("settings".into(), keys.join(",")));
        self
    }

    /// The kinds of expectation that it states.
    pub fn expects(self, kinds: &[&str]) -> Self {
        Self { expects: strings(kinds), ..self }
    }
}

/// How widely path memory counts a probe as the same one.
#[derive(Clone, Copy)]
pub enum OncePer {
    /// Anywhere: a link in the header.
    App,
    /// On any page of one route, such as `/products/{id}`.
    Route,
    /// At one address.
    Page,
    /// In one state of a route, such as one step of a wizard.
    State,
}

impl Probe {
    /// A probe of `target`, tried once per route. Give it [`Probe::act`] or [`Probe::scripted`].
    pub fn new(target: &Element, summary: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::citing_only(target.id, summary.into(), reason.into())
    }

    fn citing_only(target: ElementId, summary: String, reason: String) -> Self {
        Self {
            summary,
            reason,
            cites: vec![target],
            variant_name: String::new(),
            once_per: "route".into(),
            intent: "use".into(),
            priority: Priority::NORMAL.into(),
            topics: Vec::new(),
            actions: Vec::new(),
            expectations: Vec::new(),
            follow_up: None,
            extra: Vec::new(),
        }
    }

    /// A probe of a whole page. With [`OncePer::App`], its variant is tried once, on whichever page comes first.
    pub fn of_page(summary: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::citing_only(0, summary.into(), reason.into())
    }

    /// Another element that the reason rests on. Call it before [`Probe::scripted`].
    pub fn citing(mut self, element: &Element) -> Self {
        self.cites.push(element.id);
        self
    }

    pub fn act(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    pub fn expect(mut self, expectation: Expectation) -> Self {
        self.expectations.push(expectation);
        self
    }

    /// Hands the probe to [`Lens::script`], where [`Script::plan`] returns `plan`. The plan is also its variant.
    pub fn scripted(self, plan: &str) -> Self {
        let follow_up = Some(Script::follow_up(plan, &self.cites));
        Self { follow_up, actions: Vec::new(), variant_name: plan.into(), ..self }
    }

    /// The class of input, which tells apart two probes of one target.
    pub fn variant(self, name: impl Into<String>) -> Self {
        Self { variant_name: name.into(), ..self }
    }

    pub fn once_per(self, reach: OncePer) -> Self {
        let name = match reach {
            OncePer::App => "app",
            OncePer::Route => "route",
            OncePer::Page => "page",
            OncePer::State => "state",
        };
        Self { once_per: name.into(), ..self }
    }

    /// A level of [`Priority`], or a number from 0 to 1.
    pub fn priority(self, priority: impl Into<Priority>) -> Self {
        Self { priority: priority.into().into(), ..self }
    }

    /// A lexicon concept that it is about, so that a goal about that concept favours it.
    pub fn about(mut self, concept: &str) -> Self {
        self.topics.push(concept.into());
        self
    }

    /// Allows it 200 actions, and has what it expects judged even if it must stop. It must make the records that it
    /// needs, since the run neither explores the pages that it passes nor shrinks its findings.
    pub fn long(mut self) -> Self {
        self.extra.push(("long".into(), String::new()));
        self
    }

    /// Of a lens's probes with one name, one for each of up to three variants is taken, whatever their pages and targets.
    pub fn once_as(mut self, name: impl Into<String>) -> Self {
        self.extra.push(("once-as".into(), name.into()));
        self
    }

    /// Says that an error is the right answer.
    pub fn provoking(self) -> Self {
        Self { intent: "provoke".into(), ..self }
    }
}
