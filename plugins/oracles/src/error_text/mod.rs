//! Text that only a fault puts on a page.

mod error_as_value;
mod error_overlay;
mod error_page;
mod raw_value;
mod stack_trace;
mod valid_action;

use explore_sdk::{
    Element, Judgement, Level, Oracle, OracleInfo, Page, Rule, States, Step, TextLine, Verdict, find_all,
};

/// Where such text is what the page is about.
const QUOTING: &str =
    "pre, code, kbd, samp, blockquote, [contenteditable], [class*=markdown], [class*=markup], [class*=code]";

pub struct ErrorText;

impl Oracle for ErrorText {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new(
            "error-text",
            "a page shows undefined, NaN, a template or a stack trace, or an error for a valid action",
        )
        .level(Level::Fail)
        .category("content")
        .keywords(&["#raw-value"])
        .rules(&[
            raw_value::RULE,
            stack_trace::RULE,
            error_overlay::RULE,
            error_page::RULE,
            error_as_value::RULE,
            valid_action::RULE,
        ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for page in step.views().into_iter().filter(|page| page.is_settled()) {
            judgement.checked();
            // What a page lacks because our bounds stopped a request is not its fault.
            if page.requests().iter().all(|it| !it.blocked || !it.first_party) {
                let lines = page.lines();
                // What an overlay says is one fault, and what it hides cannot be seen.
                if let Some(overlay) = error_overlay::check(page, &lines) {
                    judgement.report(overlay.on(page));
                    continue;
                }
                let texts = texts(page, lines);
                judgement.report_on(page, texts.iter().filter_map(|(text, element)| check_text(page, text, element)));
                judgement.report_on(page, error_as_value::check(step, page));
            }
        }
        for turn in step.turns().filter(|_| !step.provokes()) {
            judgement.report_on(turn.after, valid_action::check(&turn).or_else(|| error_page::check(&turn)));
        }
    }
}

/// Text that gives a fault away.
struct Marker {
    name: &'static str,
    /// A cheap test before the pattern.
    substrings: &'static [&'static str],
    pattern: &'static str,
}

/// A marker that was found in the text of an element.
struct Match<'a> {
    name: &'static str,
    /// The part of the text that the marker's pattern matched.
    part: String,
    text: &'a str,
    element: &'a Element,
}

impl<'a> Match<'a> {
    fn first_of(markers: &[Marker], text: &'a str, element: &'a Element) -> Option<Self> {
        markers.iter().filter(|marker| marker.substrings.iter().any(|it| text.contains(it))).find_map(|marker| {
            let part = find_all(marker.pattern, text).ok()?.into_iter().next()?.into_iter().next()?;
            Some(Self { name: marker.name, part, text, element })
        })
    }

    fn words_around(&self) -> usize {
        self.text.replace(&self.part, " ").split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count()
    }

    /// `None` where the text is the page's content.
    fn verdict(&self, rule: Rule, page: &Page) -> Option<Verdict> {
        let Self { text, element, .. } = *self;
        let quotes =
            |it: &Element| it.contains(element.id) || (element.contains(it.id) && it.text.contains(&self.part));
        let is_quoted = page.select(QUOTING).iter().any(|it| it.tag != "body" && quotes(it));
        // Text that the API holds was written by someone, or is another bug.
        let is_data =
            self.words_around() > 0 && page.answers().iter().any(|it| !it.json.is_null() && it.text.contains(text));
        let verdict = verdict(rule, page, element, self.name, text);
        (!is_quoted && !is_data)
            .then(|| if element.is(States::FIELD) { verdict } else { verdict.symptom("text", text) })
    }
}

fn check_text(page: &Page, text: &str, element: &Element) -> Option<Verdict> {
    match Match::first_of(raw_value::MARKERS, text, element) {
        Some(found) => raw_value::check(page, &found),
        None => stack_trace::check(page, &Match::first_of(stack_trace::MARKERS, text, element)?),
    }
}

/// The lines, values and options that may hold a marker.
fn texts(page: &Page, lines: Vec<TextLine>) -> Vec<(String, Element)> {
    let markers = || raw_value::MARKERS.iter().chain(stack_trace::MARKERS);
    let may_match = |text: &str| markers().flat_map(|marker| marker.substrings).any(|it| text.contains(it));
    let lines = lines.into_iter().filter(|line| may_match(&line.text));
    let mut texts: Vec<_> = lines.filter_map(|line| Some((line.text, page.element(line.element)?))).collect();
    let fields = page.fields().into_iter().filter(|it| it.tag == "input" && it.takes_text());
    texts.extend(fields.map(|it| (it.content().into(), it)).chain(options(page)).filter(|(text, _)| may_match(text)));
    texts
}

/// Each with the list that it is in.
fn options(page: &Page) -> Vec<(String, Element)> {
    let of = |select: Element| {
        page.select_in(&select, "option").into_iter().map(move |option| (option.name, select.clone()))
    };
    page.fields().into_iter().filter(|it| it.tag == "select").flat_map(of).collect()
}

fn verdict(rule: Rule, page: &Page, element: &Element, what: &str, text: &str) -> Verdict {
    let is_everywhere = matches!(element.region.as_str(), "banner" | "navigation" | "contentinfo");
    let place = if is_everywhere { format!("The {}", element.region) } else { page.route() };
    let holder = if element.is(States::FIELD) { format!(" in \"{}\"", element.label) } else { String::new() };
    rule.verdict(
        format!("{place} shows \"{text:.80}\"{holder}"),
        "a value that a user can read",
        format!("{text:.300}"),
    )
    .rule(format!("a page does not show {what} in place of a value"))
    .fingerprint(format!("{place} {what}"))
    .evidence(format!("<{}> at {} reads \"{text:.300}\"", element.tag, page.url()))
    .needs_no_actions()
    .at(element)
}
