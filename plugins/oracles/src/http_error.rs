//! Server errors, broken links and files that do not load.

use explore_sdk::{
    Element, Judgement, Level, Oracle, OracleInfo, Page, Request, States, Step, Verdict, mentions, path_of, run,
};

pub struct HttpError;

impl Oracle for HttpError {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("http-error", "the server fails, or a link or a file of the app leads nowhere")
            .level(Level::Fail)
            .category("server-error")
            .keywords(&["#server-error", "#broken-link"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let mut turns = step.turns();
        for page in step.results() {
            let link = turns.next().and_then(|turn| turn.target).filter(|target| target.href.is_some());
            let requests = page.requests();
            for request in requests.iter().filter(|request| request.first_party && !request.blocked) {
                judgement.checked();
                if let Some(verdict) = judge_request(request, link.as_ref(), step.provokes()) {
                    // A page may fall back on another picture, and then nothing looks broken.
                    let is_covered_up =
                        request.kind == "image" && !page.select("img").iter().any(|it| it.is(States::BROKEN));
                    judgement.report(if is_covered_up { verdict.strength(0.45) } else { verdict }.on(page));
                }
            }
            if let Some(verdict) = link.and_then(|link| soft_not_found(page, &link, &requests)) {
                judgement.report(verdict.on(page));
            }
            for verdict in undrawable_images(page, &requests) {
                judgement.report(verdict.on(page));
            }
        }
    }
}

fn judge_request(request: &Request, link: Option<&Element>, provoked: bool) -> Option<Verdict> {
    let Some(status) = request.status else {
        return request
            .failure
            .as_ref()
            .filter(|it| it.contains("CONNECTION_REFUSED"))
            .map(|failure| outage(request, failure));
    };
    let operation = run::operation_for(&request.method, &request.url);
    let is_an_unknown_method = request.kind == "direct" && operation.is_none();
    let call = operation.map_or_else(|| format!("{} {}", request.method, request.route), |it| it.name());
    let (title, strength) = match (status, request.kind.as_str(), link) {
        (502..=504, ..) => return Some(outage(request, &status.to_string())),
        (501, ..) if provoked => return None,
        (500.., ..) => (format!("Server error {status} on {call}"), 0.9),
        _ if provoked => return None,
        (404 | 410, "document", Some(link)) => (format!("Broken link \"{}\" to {}", link.label, request.route), 0.8),
        (404 | 410, "image" | "script" | "stylesheet" | "font" | "media", _) if !request.url.contains("favicon") => {
            (format!("Missing {} {}", request.kind, request.route), 0.75)
        }
        (405, "xhr" | "fetch" | "document", _) => {
            (format!("The page sends {call}, which the server does not allow"), 0.7)
        }
        // Pages ask whether a thing exists, and a made-up value may well not.
        (404, "xhr" | "fetch", _) if matches!(request.method.as_str(), "PUT" | "PATCH") => {
            (format!("The page saves to {call}, which does not exist"), 0.6)
        }
        _ => return None,
    };
    let verdict = Verdict::new(title, "a successful response", format!("{call} {status}"));
    let path = path_of(&request.url).split('?').next().unwrap_or_default();
    Some(
        verdict
            .symptom("request", &format!("{} {path} {status}", request.method))
            .rule("the app's own requests succeed")
            .fingerprint(format!(
                "{} {status}",
                if is_an_unknown_method { "a method that the route lacks" } else { &call }
            ))
            .evidence(format!("{} {} answered {status}", request.method, request.url))
            .strength(strength),
    )
}

/// However many requests it hits, it is one event, and as likely the environment's as the app's.
fn outage(request: &Request, failure: &str) -> Verdict {
    Verdict::new("The server is unavailable", "an answer", failure)
        .evidence(format!("{} {} got {failure}", request.method, request.url))
        .strength(0.45)
        .of_the_environment()
}

/// A "not found" page with status 200, behind a link that does not say that it is about such pages.
fn soft_not_found(page: &Page, link: &Element, requests: &[Request]) -> Option<Verdict> {
    let heading = page.heading().filter(|text| text.len() < 40 && mentions(text, "not-found"))?;
    let is_reported = requests.iter().any(|it| it.kind == "document" && (it.blocked || it.status >= Some(400)));
    let is_the_subject =
        link.is_about_any(&["not-found", "error"]) || link.label.contains("404") || link.label.contains(&heading);
    let verdict = Verdict::new(
        format!("Broken link \"{}\" to {}", link.label, page.route()),
        "the page that the link names",
        &heading,
    );
    let verdict = verdict.rule("a link leads to a page").fingerprint(format!("not found {}", page.route()));
    (!is_reported && !is_the_subject)
        .then(|| verdict.evidence(format!("{} is headed \"{heading}\"", page.url())).strength(0.75))
}

/// A single-page app answers a missing picture with its HTML shell and status 200.
fn undrawable_images(page: &Page, requests: &[Request]) -> Vec<Verdict> {
    let answered = requests.iter().filter(|it| it.first_party && it.kind == "image" && it.status == Some(200));
    let is_html = |request: &&Request| request.response_headers.iter().any(|(_, value)| value.starts_with("text/html"));
    let verdict = |request: &Request| {
        let shows_it = |image: &Element| {
            let file = image.attribute("src").and_then(|src| src.rsplit('/').next()).filter(|file| !file.is_empty());
            image.is(States::BROKEN) && file.is_some_and(|file| request.url.ends_with(file))
        };
        let image = page.select("img").into_iter().find(shows_it)?;
        let verdict = Verdict::new(format!("Missing image {}", request.route), "a picture", "an HTML page");
        Some(
            verdict
                .rule("the app's own pictures load")
                .evidence(format!("{} answered with HTML", request.url))
                .at(&image),
        )
    };
    answered.filter(is_html).filter_map(verdict).collect()
}
