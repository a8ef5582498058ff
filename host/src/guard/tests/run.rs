//! A guard with one page, on which a test acts and sends requests.

use crate::config::charter::{Draft, Source};
use crate::config::{lexicon, yaml};
use crate::guard::{Bounds, Channel, Guard, Outgoing, Refusal};
use crate::model::action::Verb;
use crate::model::mark::{PLACEHOLDER, Substitution};
use crate::model::page::{Observation, Snapshot};
use crate::model::probe::Move;
use crate::model::role::Role;
use url::Url;

pub const FORM: &str =
    "<form method=post action=/notes><label>Titel <input name=title></label><button>Los</button></form>";

pub struct Run {
    pub guard: Guard,
    pub page: Observation,
    /// Of the latest text that was typed. It stands for `MARK` in pages and requests.
    pub mark: String,
}

pub fn url(path: &str) -> Url {
    Url::parse("http://localhost/").unwrap().join(path).unwrap()
}

impl Run {
    pub fn with(charter: &str) -> Self {
        let text =
            format!("target: http://localhost/\nauth_context: {{as: {{username: ann, password: x}}}}\n{charter}");
        let flags = Draft::from_value(yaml::parse_input(&text).unwrap()).unwrap();
        let charter = Source { flags, ..Source::default() }.resolve().unwrap();
        let guard = Guard::new(Bounds::new(&charter, &lexicon::builtin()).unwrap(), lexicon::builtin());
        Self { guard, page: Observation::new(Snapshot::default(), Role::Main, lexicon::builtin()), mark: String::new() }
    }

    /// One that has made a note, with the default `writes`.
    pub fn with_a_note() -> Self {
        let mut run = Self::with("");
        run.open("/", FORM).fill("input").click("button").allows("POST /notes title=MARK");
        run
    }

    pub fn show(&mut self, path: &str, html: &str) -> &mut Self {
        let snapshot = Snapshot::from_html(&url(&path.replace("MARK", &self.mark)), &html.replace("MARK", &self.mark));
        self.page = Observation::new(snapshot, Role::Main, lexicon::builtin());
        self.guard.note_page(&self.page);
        self
    }

    pub fn open(&mut self, path: &str, html: &str) -> &mut Self {
        self.act(Verb::Navigate, None, url(path).as_str()).unwrap();
        self.show(path, html)
    }

    pub fn act(&mut self, verb: Verb, css: Option<&str>, value: &str) -> Result<(), Refusal> {
        let target = css.map(|css| self.page.select(css, None).unwrap()[0]);
        let step = Move::new(verb, target, value).marked(&mut Substitution::default(), || self.guard.mint_mark());
        self.guard.note_action(&self.page, &step.on(&self.page), target)?;
        if let Some(mark) = step.marks.first() {
            self.mark.clone_from(mark);
            let mut snapshot = self.page.snapshot.clone();
            snapshot.nodes[target.unwrap()].value = Some(step.value);
            self.page = Observation::new(snapshot, Role::Main, lexicon::builtin());
        }
        Ok(())
    }

    #[track_caller]
    pub fn fill(&mut self, css: &str) -> &mut Self {
        self.act(Verb::Fill, Some(css), PLACEHOLDER).unwrap();
        self
    }

    #[track_caller]
    pub fn click(&mut self, css: &str) -> &mut Self {
        self.act(Verb::Click, Some(css), "").unwrap();
        self
    }

    /// A request is written as `METHOD PATH BODY`.
    pub fn send(&self, request: &str, headers: &[(&str, &str)]) -> Result<(), Refusal> {
        let request = request.replace("MARK", &self.mark);
        let mut parts = request.splitn(3, ' ');
        let [method, path, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let headers = &Vec::from_iter(headers.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        let request =
            Outgoing { method, url: &url(path), headers, body, channel: Channel::Call, carries_a_secret: false };
        self.guard.permit_outgoing(request).map(drop)
    }

    #[track_caller]
    pub fn allows(&mut self, request: &str) -> &mut Self {
        assert_eq!(self.send(request, &[]), Ok(()), "{request}");
        self
    }

    #[track_caller]
    pub fn stops(&mut self, request: &str) -> &mut Self {
        assert!(self.send(request, &[]).is_err(), "it let {request} through");
        self
    }
}
