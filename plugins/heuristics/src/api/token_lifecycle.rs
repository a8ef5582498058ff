//! Uses a token after its session has ended, and one that never had a session.

use explore_sdk::{
    Call, Expectation, Lens, LensInfo, OncePer, Operation, Page, Priority, Probe, Script, ScriptResult, is_personal,
    mentions, run,
};

pub struct TokenLifecycle;

impl Lens for TokenLifecycle {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-token-lifecycle", "a token dies with its session")
            .keywords(&["access-control"])
            .oracles(&["access-control"])
            .expects(&["revoked"])
    }

    fn propose_requests(&self, page: &Page, operation: &Operation) -> Vec<Probe> {
        let is_guarded = operation.is_read() && !operation.guessed && (operation.secured || is_personal(page));
        let may_be_ours = operation.proven || !(operation.is_about_any(&["admin"]) || operation.route.contains('{'));
        if !is_guarded || !may_be_ours || operation.manages_sessions() || page.identity() != "as" {
            return Vec::new();
        }
        let probe = |plan, summary| {
            operation
                .probe(plan, summary, "it should need a live session", Priority::LOW)
                .variant(format!("{plan} {}", if is_personal(page) { "personal" } else { "secured" }))
                .once_per(OncePer::App)
                .provoking()
        };
        let ended = logout(operation).map(|_| probe("ended", "use a token after signing out"));
        ended.into_iter().chain([probe("forged", "use a token that was never issued")]).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let operation = script.operation()?;
        let is_open = script.send(operation.normal().by("anonymous"))?.is_ok();
        if is_open || !script.send(operation.normal().by("spare"))?.is_ok() {
            return Err("it does not tell a session from none".into());
        }
        let alive = script.page();
        let description = if script.plan() == "forged" {
            script.send(operation.normal().by("anonymous").header("authorization", "Bearer never-issued"))?;
            "a token that was never issued opens nothing"
        } else {
            if !script.send(logout(&operation).ok_or("no endpoint signs out")?.by("spare"))?.is_ok() {
                return Err("signing out failed".into());
            }
            script.send(operation.normal().by("spare"))?;
            "a token opens nothing after signing out"
        };
        script.expect(Expectation::new("revoked", description).since(&alive));
        Ok(())
    }
}

fn logout(beside: &Operation) -> Option<Call> {
    let origin = beside.url.strip_suffix(explore_sdk::path_of(&beside.url))?;
    let endpoint =
        run::endpoints().into_iter().find(|it| mentions(&it.route, "sign-out") && !it.route.contains('{'))?;
    Some(Call::new(&endpoint.method, format!("{origin}{}", endpoint.route)))
}
