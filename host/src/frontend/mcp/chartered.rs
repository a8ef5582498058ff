//! Hands each of a session's tools to its handler, and has those that need a charter.

use super::outline::Outline;
use super::reply::Reply;
use super::session::McpSession;
use crate::config::yaml::typed;
use crate::engine::Guided;
use crate::findings::store::log::Covered;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

const MOST_ROWS: usize = 60;

#[derive(Deserialize)]
struct Withdrawal {
    what: String,
    expected: String,
    why_dropped: String,
}

impl McpSession<'_> {
    pub async fn carry_out(&mut self, tool: &str, arguments: Value, is_cancelled: &dyn Fn() -> bool) -> Result<Reply> {
        match tool {
            "explore_action" => return self.act(&typed(arguments)?, is_cancelled).await,
            "view_page" => return self.view(&typed(arguments)?).await,
            _ => {}
        }
        let guided = self
            .guided
            .as_mut()
            .with_context(|| format!("{tool} needs a session that was started with a `charter`"))?;
        let count = |key: &str, usual| arguments[key].as_u64().map_or(usual, |count| count as usize);
        match tool {
            "next_probes" => Ok(next_probes(guided, count("limit", 10))),
            "get_coverage" => Ok(coverage(guided)),
            "record_finding" => Ok(Reply::saying(format!("**Finding:** {}", guided.report(typed(arguments)?).await?))),
            "drop_hypothesis" => {
                let Withdrawal { what, expected, why_dropped } = typed(arguments)?;
                guided.withdraw(&what, &expected, &why_dropped);
                Ok(Reply::saying("It is in the log's dropped_hypotheses."))
            }
            "run_steps" => {
                self.steps.try_iter().for_each(drop);
                let (stop, mut reply) = (guided.run(count("steps", 5), is_cancelled).await?, Reply::default());
                stop.iter().for_each(|stop| reply.label("Stopped", format!("{}: {}", stop.kind, stop.detail)));
                Ok(self.tell_of_steps(reply))
            }
            "get_records" => Ok(super::records::list(guided)),
            "test_form" => self.test_form(typed(arguments)?).await,
            "request_as" => self.request_as(typed(arguments)?).await,
            other => bail!("there is no tool `{other}`"),
        }
    }

    /// Of those that the run has just taken by itself.
    pub fn tell_of_steps(&mut self, mut reply: Reply) -> Reply {
        self.guided.iter_mut().for_each(|guided| reply.label("URL", guided.session().page.url()));
        let steps = self.steps.try_iter().map(|it| format!("{}. {}: {} → {}", it.n, it.lens, it.action, it.observed));
        reply.section("Steps", &Vec::from_iter(steps), MOST_ROWS);
        self.runner.frame = None;
        self.tell_of_findings(&mut reply);
        reply
    }
}

fn next_probes(guided: &mut Guided, limit: usize) -> Reply {
    let (ranked, page) = (guided.next_probes(), guided.session().page.clone());
    let outline = Outline::of(&page, None);
    let lines: Vec<_> = ranked
        .iter()
        .map(|(it, score)| {
            format!("{score:.2} {}: {} [{}], since {}", it.lens, it.summary, outline.selector(it.target()), it.reason)
        })
        .collect();
    let mut reply = Reply::saying(format!("The lenses have {} untried probe(s) on this page.", lines.len()));
    reply.section("Score, lens, probe, target and reason", &lines, limit.min(MOST_ROWS));
    reply
}

fn coverage(guided: &mut Guided) -> Reply {
    let (steps, rows) = guided.coverage();
    let (prose, rest): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.status == Covered::NotCheckable);
    let mut reply = Reply::saying(format!("**Steps:** {steps}"));
    reply.section(
        "For you to judge",
        &Vec::from_iter(prose.iter().map(|row| format!("{}: {}", row.kind, row.item))),
        MOST_ROWS,
    );
    reply.section(
        "Coverage",
        &Vec::from_iter(rest.iter().map(|row| format!("{} {} {}: {}", row.status, row.kind, row.item, row.detail))),
        MOST_ROWS,
    );
    reply
}
