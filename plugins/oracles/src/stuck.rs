//! A page that never stops loading, or stops answering.

use explore_sdk::{Element, Judgement, Level, Oracle, OracleInfo, Page, Step, Verdict, mentions, setting};

const SPINNERS: &str =
    "[role=progressbar]:not([aria-valuenow]), [aria-busy=true], .spinner, .spinner-border, .loader, .loading, .fa-spin";

pub struct Stuck;

impl Oracle for Stuck {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("stuck", "a spinner never ends, or the page freezes")
            .level(Level::Fail)
            .category("availability")
            .keywords(&["#stuck"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let page = step.after();
        if !page.is_drawn_by_the_app() {
            return;
        }
        judgement.checked();
        if let Some(event) = page.events().into_iter().find(|event| event.kind == "frozen") {
            let verdict = Verdict::new(format!("{} freezes", page.route()), "the page answers", &event.text);
            judgement.report(verdict.rule("a page stays usable").evidence(event.text));
        }
        let is_starved = step.pages().iter().flat_map(Page::requests).any(|it| it.blocked || it.failure.is_some());
        judgement.report_all(spinner(page).filter(|_| !is_starved).map(|element| verdict(page, &element)));
    }
}

/// One below the fold may wait to be scrolled to.
fn spinner(page: &Page) -> Option<Element> {
    let says_so = |text: &str| text.len() < 40 && mentions(text, "loading");
    let marked = page.visible(SPINNERS).into_iter().filter(|it| it.text.is_empty() || says_so(&it.text));
    let worded = page
        .lines()
        .into_iter()
        .filter(|line| (line.text.ends_with('…') || line.text.ends_with("...")) && says_so(&line.text));
    let is_in_view =
        |it: &Element| it.rect.width > 4 && it.rect.height > 4 && (0..page.viewport().1 as i32).contains(&it.rect.y);
    marked.chain(worded.filter_map(|line| page.element(line.element))).find(is_in_view)
}

fn verdict(page: &Page, spinner: &Element) -> Verdict {
    let patience = setting("after").unwrap_or_else(|| "6s".into());
    let shown = if spinner.text.is_empty() { "a spinner".into() } else { format!("\"{}\"", spinner.text) };
    Verdict::new(
        format!("{} never finishes loading", page.route()),
        "the content, or an error",
        format!("{shown} after {patience}"),
    )
    .rule("loading comes to an end")
    .evidence(format!("<{}> at {} still shows {shown}", spinner.tag, page.url()))
    // A request that is still open may only be slow, and a bare spinner may be an ornament.
    .strength(if page.is_settled() && !spinner.text.is_empty() { 0.75 } else { 0.55 })
    .if_it_lasts(&patience)
    .at(spinner)
}
