//! Server errors, broken links and files that do not load.

use explore_sdk::{Element, Judgement, Level, Oracle, OracleInfo, Page, Request, States, Step, Verdict};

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
            for verdict in undrawable_images(page, &requests) {
                judgement.report(verdict.on(page));
            }
        }
    }
}

fn judge_request(request: &Request, link: Option<&Element>, provoked: bool) -> Option<Verdict> {
    let status = request.status?;
    let call = format!("{} {}", request.method, request.route);
    let (title, strength) = match (status, request.kind.as_str(), link) {
        // A gateway's trouble is as likely the environment's.
        (502..=504, ..) => (format!("{call} is unavailable ({status})"), 0.45),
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
    Some(
        verdict
            .rule("the app's own requests succeed")
            .fingerprint(format!("{call} {status}"))
            .evidence(format!("{} {} answered {status}", request.method, request.url))
            .strength(strength),
    )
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
