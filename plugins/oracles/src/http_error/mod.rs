//! Server errors, broken links and files that do not load.

mod broken_image;
mod broken_link;
mod failed_call;
mod missing_endpoint;
mod missing_file;
mod not_found_page;
mod outage;
mod redirect_loop;
mod server_error;
mod wrong_method;

use explore_sdk::{
    Element, Judgement, Level, Oracle, OracleInfo, Request, Rule, States, Step, Strength, Verdict, path_of, run,
};

pub struct HttpError;

impl Oracle for HttpError {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("http-error", "the server fails, or a link or a file of the app leads nowhere")
            .level(Level::Fail)
            .category("server-error")
            .keywords(&["#server-error", "#broken-link"])
            .rules(&[
                server_error::RULE,
                broken_link::RULE,
                missing_file::RULE,
                wrong_method::RULE,
                missing_endpoint::RULE,
                outage::RULE,
                redirect_loop::RULE,
                not_found_page::RULE,
                broken_image::RULE,
            ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let mut turns = step.turns();
        for page in step.results() {
            let link = turns.next().and_then(|turn| turn.target).filter(|target| target.href.is_some());
            let requests = page.requests();
            let crashes = failed_call::crashes_on(page);
            crashes.iter().for_each(|it| judgement.report(failed_call::verdict(it).on(page)));
            let is_told_apart = |request: &Request| crashes.iter().any(|it| it.as_sent().request == *request);
            for (at, request) in
                requests.iter().enumerate().filter(|(_, it)| it.first_party && !it.blocked && !is_told_apart(it))
            {
                judgement.checked();
                if let Some(verdict) = judge_request(request, link.as_ref(), step.provokes()) {
                    let sent = page
                        .request_body(at)
                        .filter(|it| !it.is_empty())
                        .map(|it| format!("it was sent with {it:.900}"));
                    let verdict = sent.into_iter().fold(verdict, Verdict::evidence);
                    // A page may fall back on another picture, and then nothing looks broken.
                    let has_a_fallback =
                        request.kind == "image" && !page.select("img").iter().any(|it| it.is(States::BROKEN));
                    judgement.report(if has_a_fallback { verdict.strength(Strength::WEAK) } else { verdict }.on(page));
                }
            }
            judgement.report_on(page, link.and_then(|link| not_found_page::check(page, &link, &requests)));
            judgement.report_on(page, redirect_loop::check(&requests));
            judgement.report_on(page, broken_image::check(page, &requests));
        }
    }
}

fn judge_request(request: &Request, link: Option<&Element>, provoked: bool) -> Option<Verdict> {
    if let Some(verdict) = outage::check(request) {
        return Some(verdict);
    }
    let failure = Failure::of(request)?;
    let verdict = server_error::check(&failure, provoked);
    // A 4xx is the right answer to a step that provokes an error.
    if provoked {
        return verdict;
    }
    verdict
        .or_else(|| broken_link::check(&failure, link))
        .or_else(|| missing_file::check(&failure))
        .or_else(|| wrong_method::check(&failure))
        .or_else(|| missing_endpoint::check(&failure))
}

/// A request that was answered with a 4xx or a 5xx.
struct Failure<'a> {
    request: &'a Request,
    status: u16,
    /// The name of its operation, or else its method and route.
    call: String,
    is_an_unknown_method: bool,
}

impl<'a> Failure<'a> {
    fn of(request: &'a Request) -> Option<Self> {
        let status = request.status.filter(|status| *status >= 400)?;
        let operation = run::operation_for(&request.method, &request.url);
        let is_an_unknown_method = request.kind == "direct" && operation.is_none();
        let call = operation.map_or_else(|| format!("{} {}", request.method, request.route), |it| it.name());
        Some(Self { request, status, call, is_an_unknown_method })
    }

    fn verdict(&self, rule: Rule, title: String) -> Verdict {
        let Self { request, status, call, .. } = self;
        let path = path_of(&request.url).split('?').next().unwrap_or_default();
        let subject = if self.is_an_unknown_method { "a method that the route lacks" } else { call };
        rule.verdict(title, "a successful response", format!("{call} {status}"))
            .symptom("request", &format!("{} {path} {status}", request.method))
            .fingerprint(format!("{subject} {status}"))
            .evidence(format!("{} {} answered {status}", request.method, request.url))
    }
}
