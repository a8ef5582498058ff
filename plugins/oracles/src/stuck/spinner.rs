//! A spinner or a "Loading…" is still in view after 6 s, or after the time in the setting `after`.

use explore_sdk::{Element, Page, Rule, Step, Strength, Verdict, mentions, setting};

pub const RULE: Rule = Rule::new("spinner", "loading comes to an end");

const SPINNERS: &str =
    "[role=progressbar]:not([aria-valuenow]), [aria-busy=true], .spinner, .spinner-border, .loader, .loading, .fa-spin";

pub fn check(step: &Step, page: &Page) -> Option<Verdict> {
    let lacks_an_answer = step.pages().iter().flat_map(Page::requests).any(|it| it.blocked || it.failure.is_some());
    spinner(page).filter(|_| !lacks_an_answer).map(|element| verdict(page, &element))
}

/// One below the fold may wait to be scrolled to.
fn spinner(page: &Page) -> Option<Element> {
    let says_so = |text: &str| text.len() < 40 && mentions(text, "loading");
    let marked = page.visible(SPINNERS).into_iter().filter(|it| it.text.is_empty() || says_so(&it.text));
    let marked = marked.filter(|it| !is_a_meter(page, it));
    let worded = page
        .lines()
        .into_iter()
        .filter(|line| (line.text.ends_with('…') || line.text.ends_with("...")) && says_so(&line.text));
    let is_in_view =
        |it: &Element| it.rect.width > 4 && it.rect.height > 4 && (0..page.viewport().1 as i32).contains(&it.rect.y);
    marked.chain(worded.filter_map(|line| page.element(line.element))).find(is_in_view)
}

/// A bar beside a number, such as "2 of 5 done", shows that number, even if it does not declare it.
fn is_a_meter(page: &Page, bar: &Element) -> bool {
    let label = page.ancestors(bar).take(3).map(|it| it.text).find(|it| !it.is_empty());
    bar.role == "progressbar"
        && bar.rect.width > bar.rect.height * 4
        && label.is_some_and(|it| it.contains(|c: char| c.is_ascii_digit()) && !mentions(&it, "loading"))
}

fn verdict(page: &Page, spinner: &Element) -> Verdict {
    let patience = setting("after").unwrap_or_else(|| "6s".into());
    let shown = if spinner.text.is_empty() { "a spinner".into() } else { format!("\"{}\"", spinner.text) };
    RULE.verdict(
        format!("{} never finishes loading", page.route()),
        "the content, or an error",
        format!("{shown} after {patience}"),
    )
    .evidence(format!("<{}> at {} still shows {shown}", spinner.tag, page.url()))
    // A request that is still open may only be slow, and a bare spinner may be an ornament.
    .strength(if page.is_settled() && !spinner.text.is_empty() { Strength::STRONG } else { Strength::MODERATE })
    .if_it_lasts(&patience)
    .at(spinner)
}
