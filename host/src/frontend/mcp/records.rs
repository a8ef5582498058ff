//! The tools by which an agent uses the run's records and roles.

use super::reply::Reply;
use super::session::McpSession;
use crate::engine::Guided;
use crate::findings::store::log::RecordRow;
use crate::model::call::Call;
use crate::model::envelope::text_of;
use crate::model::locator::Locator;
use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

const TOUR: &str = "records";
const MOST_RECORDS: usize = 100;
const LONGEST_BODY: usize = 18_000;

#[derive(Deserialize)]
pub struct FormToTest {
    selector: Locator,
}

#[derive(Deserialize)]
pub struct RequestAs {
    role: String,
    method: String,
    url: String,
    #[serde(default)]
    headers: IndexMap<String, String>,
    body: Option<Value>,
    #[serde(default)]
    why: String,
    #[serde(default)]
    recheck: bool,
}

pub fn list(guided: &Guided) -> Reply {
    let line = |it: RecordRow| {
        let did = Vec::from_iter(it.did.iter().map(ToString::to_string)).join(", ");
        let whose = if it.ours { "made" } else { "stored, and changed" };
        format!("{} \"{}\" at {}: {whose} by {}; {did}; {}", it.kind, it.label, it.place, it.by, it.left)
    };
    let lines: Vec<_> = guided.records().into_iter().map(line).collect();
    let mut reply = Reply::saying(format!("The session has made or changed {} record(s).", lines.len()));
    reply.section("Records", &lines, MOST_RECORDS);
    reply
}

impl McpSession<'_> {
    pub async fn test_form(&mut self, FormToTest { selector }: FormToTest) -> Result<Reply> {
        let guided = self.guided.as_mut().context("there is no charter")?;
        self.runner.look_again(guided.session()).await?;
        self.runner.seen.clear();
        let (handle, page) =
            (self.runner.locate(guided.session(), &selector).await?.handle, guided.session().page.clone());
        let node = handle.and_then(|it| page.with_handle(it)).with_context(|| format!("nothing matches {selector}"))?;
        let form =
            page.form_of(node).or_else(|| page.forms().iter().find(|it| page.subtree(node).contains(&it.container)));
        let form = form.with_context(|| format!("{selector} is in no form; name one of its fields"))?;
        self.steps.try_iter().for_each(drop);
        guided.hand_over(TOUR, page.subtree(form.container)).await?;
        Ok(self.tell_of_steps(Reply::default()))
    }

    pub async fn request_as(&mut self, request: RequestAs) -> Result<Reply> {
        let guided = self.guided.as_mut().context("there is no charter")?;
        let variables = &self.runner.variables;
        let url = guided.address(&variables.expand(&request.url))?;
        let call = Call {
            headers: request
                .headers
                .iter()
                .map(|(name, value)| (name.to_lowercase(), variables.expand(value)))
                .collect(),
            body: request.body.as_ref().map(|it| text_of(&variables.expand_all(it))),
            ..Call::new(&request.method.to_uppercase(), url, guided.role_named(&request.role)?)
        };
        let mut texts = call.headers.iter().map(|(name, value)| format!("{name}={value}")).chain(call.body.clone());
        // The call is stored as it is, for a replay.
        anyhow::ensure!(
            call.headers.keys().all(|it| !crate::config::secrets::is_secret_header(it))
                && texts.all(|it| self.runner.mask(&it) == it)
                && self.runner.mask(&call.url) == call.url,
            "the role's own session is sent; leave out credentials and secrets, or use http_request"
        );
        let answer = guided.send(call, &self.runner.mask(&request.why), request.recheck).await?;
        let mut reply = Reply::default();
        reply.label("Status", answer.outcome());
        reply.body(&answer, LONGEST_BODY);
        self.tell_of_findings(&mut reply);
        Ok(reply)
    }
}
