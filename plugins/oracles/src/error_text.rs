//! Text that only a fault puts on a page.

use explore_sdk::{
    Element, Judgement, Level, Oracle, OracleInfo, Page, States, Step, Tone, Turn, Verdict, amounts, find_all, mentions,
};

/// Where such text is what the page is about.
const QUOTING: &str =
    "pre, code, kbd, samp, blockquote, [contenteditable], [class*=markdown], [class*=markup], [class*=code]";
/// Where "Invalid date" is what a user is told about a field.
const OBJECTING: &str = "form, [role=alert], [class*=error], [class*=invalid], [class*=danger]";
/// With more words than this around it, it is part of a sentence.
const MOST_WORDS_AROUND: usize = 4;

struct Sign {
    name: &'static str,
    /// A cheap test before the pattern.
    clues: &'static [&'static str],
    pattern: &'static str,
}

const RAW_VALUES: &[Sign] = &[
    Sign { name: "undefined", clues: &["undefined", "UNDEFINED"], pattern: r"\b(?:undefined|UNDEFINED)\b" },
    Sign { name: "NaN", clues: &["NaN"], pattern: r"\bNaN\b" },
    Sign { name: "null", clues: &["null"], pattern: r"\bnull$" },
    Sign { name: "an object", clues: &["[object "], pattern: r"\[object [A-Z]\w+\]" },
    Sign { name: "an invalid date", clues: &["Invalid Date", "Invalid date"], pattern: r"Invalid Date|^Invalid date$" },
    Sign {
        name: "a template",
        clues: &["{{", "${", "<%", "%!", "<no value>"],
        pattern: r"\{\{[^{}]{1,60}\}\}|\$\{[\w.]+\}|<%=[^%]+%>|%![a-z]\(|<no value>",
    },
    Sign {
        name: "an unrounded number",
        clues: &["000000", "999999"],
        pattern: r"\d\.\d*(?:0{8,}[1-9]|9{8,})\d{0,3}\b",
    },
];
const TRACES: Sign = Sign {
    name: "a stack trace",
    clues: &["Traceback", "SQLSTATE", " on line ", "at "],
    pattern: r"^Traceback \(most recent|SQLSTATE\[\w+\]|in /\S+\.php on line \d+|\bat [\w.$<>]+ ?\([^()\s]+\.(?:js|ts|java|cs):\d+",
};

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
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for page in step.views().into_iter().filter(|page| page.is_settled()) {
            judgement.checked();
            // What a page lacks because our bounds stopped a request is not its fault.
            if page.requests().iter().all(|it| !it.blocked || !it.first_party) {
                judgement
                    .report_on(page, texts(page).iter().filter_map(|(text, element)| raw_value(page, text, element)));
                judgement.report_on(page, errors_as_data(page));
            }
        }
        for turn in step.turns().filter(|_| !step.provokes()) {
            judgement.report_on(turn.after, error_for_a_valid_action(&turn));
        }
    }
}

/// The lines, values and options that may hold a sign.
fn texts(page: &Page) -> Vec<(String, Element)> {
    let has_a_clue =
        |text: &str| RAW_VALUES.iter().chain([&TRACES]).flat_map(|sign| sign.clues).any(|clue| text.contains(clue));
    let lines = page.lines().into_iter().filter(|line| has_a_clue(&line.text));
    let mut texts: Vec<_> = lines.filter_map(|line| Some((line.text, page.element(line.element)?))).collect();
    let fields = page.controls().into_iter().filter(|it| it.tag == "input" && it.takes_text());
    texts.extend(fields.map(|it| (it.content().into(), it)).chain(options(page)).filter(|(text, _)| has_a_clue(text)));
    texts
}

/// Each with the list that it is in.
fn options(page: &Page) -> Vec<(String, Element)> {
    let of = |select: Element| {
        page.select_in(&select, "option").into_iter().map(move |option| (option.name, select.clone()))
    };
    page.controls().into_iter().filter(|it| it.tag == "select").flat_map(of).collect()
}

fn raw_value(page: &Page, text: &str, element: &Element) -> Option<Verdict> {
    let found_by = |sign: &'static Sign| {
        let matches = sign.clues.iter().any(|clue| text.contains(clue)).then(|| find_all(sign.pattern, text))?;
        Some((sign, matches.ok()?.into_iter().next()?.into_iter().next()?))
    };
    let (sign, found) = RAW_VALUES.iter().chain([&TRACES]).find_map(found_by)?;
    let rest = text.replace(&found, " ");
    let words = rest.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    let lead = text.split(&found).next().unwrap_or_default().trim_end();
    let stands_for_a_value = words == 0
        || lead.ends_with([':', '：', ',', '#', '$', '€', '£', '¥'])
        || !amounts(&text.replace(&found, "1")).is_empty();
    let strength = match sign.name {
        "a stack trace" => 0.75,
        _ if words > MOST_WORDS_AROUND && !lead.ends_with(['$', '€', '£', '¥']) => return None,
        "an invalid date" if is_an_objection(page, element) => return None,
        "null" if !stands_for_a_value => return None,
        "null" | "a template" if element.is(States::FIELD) || words > 1 => 0.45,
        "null" => 0.55,
        "an object" | "an invalid date" => 0.85,
        _ if stands_for_a_value => 0.8,
        _ => 0.55,
    };
    let quotes = |it: &Element| it.contains(element.id) || (element.contains(it.id) && it.text.contains(&found));
    let is_quoted = page.select(QUOTING).iter().any(|it| it.tag != "body" && quotes(it));
    // Text that the API holds was written by someone, or is another bug.
    let is_data = words > 0 && page.answers().iter().any(|it| !it.json.is_null() && it.text.contains(text));
    let verdict = verdict(page, element, sign.name, text).strength(strength);
    (!is_quoted && !is_data).then(|| if element.is(States::FIELD) { verdict } else { verdict.symptom("text", text) })
}

fn is_an_objection(page: &Page, element: &Element) -> bool {
    !element.is(States::FIELD)
        && (page.controls().iter().any(|it| it.is(States::INVALID) && !it.content().is_empty())
            || page.select(OBJECTING).iter().any(|it| it.contains(element.id) || element.contains(it.id)))
}

/// A message about a failure where a value belongs: in a field, among options, or as a menu's name.
fn errors_as_data(page: &Page) -> Vec<Verdict> {
    let is_numbered_error =
        |text: &str| text.starts_with("Err") && find_all(r"^Err+or \d{3}\b", text).is_ok_and(|it| !it.is_empty());
    let stands_for_data = |it: &Element| it.takes_text() || matches!(it.region.as_str(), "banner" | "navigation");
    let controls = page
        .controls()
        .into_iter()
        .filter(|it| stands_for_data(it) && !it.content().is_empty() && it.content().len() < 30);
    let lacking = controls
        .map(|it| (it.content().to_string(), it))
        .filter(|(text, _)| mentions(text, "missing") && !text.contains("404"));
    let found = lacking.chain(options(page).into_iter().filter(|(text, _)| is_numbered_error(text)));
    found.map(|(text, element)| verdict(page, &element, "an error message", &text).strength(0.6)).collect()
}

fn verdict(page: &Page, element: &Element, what: &str, text: &str) -> Verdict {
    let is_everywhere = matches!(element.region.as_str(), "banner" | "navigation" | "contentinfo");
    let place = if is_everywhere { format!("The {}", element.region) } else { page.route() };
    let holder = if element.is(States::FIELD) { format!(" in \"{}\"", element.label) } else { String::new() };
    Verdict::new(
        format!("{place} shows \"{text:.80}\"{holder}"),
        "a value that a user can read",
        format!("{text:.300}"),
    )
    .rule(format!("a page does not show {what} in place of a value"))
    .fingerprint(format!("{place} {what}"))
    .evidence(format!("<{}> at {} reads \"{text:.300}\"", element.tag, page.url()))
    .in_plain_sight()
    .at(element)
}

/// An app may refuse our made-up input, but not by saying that something went wrong. Where it made a request,
/// `api-ui` and `http-error` compare the two.
fn error_for_a_valid_action(turn: &Turn) -> Option<Verdict> {
    let target = turn.target.as_ref().filter(|it| !it.is_about("error") && !turn.moves())?;
    let is_explained = turn
        .after
        .requests()
        .iter()
        .any(|it| it.blocked || it.method != "GET" || it.status.is_none_or(|status| status >= 400));
    let notice = turn.notice(Tone::Error).filter(|it| !is_explained && mentions(&it.text, "breakdown"))?;
    let has_worked = turn.after.changes().iter().any(|change| change == "storage");
    let verdict =
        Verdict::new(format!("\"{}\" answers with \"{}\"", target.label, notice.text), "no error", &notice.text)
            .rule("a valid action is not answered with an error")
            .fingerprint(format!("{} {} {}", turn.before.route(), target.label, notice.text))
            .evidence(format!("no request failed{}", if has_worked { ", and the page stored the result" } else { "" }));
    Some(notice.element.iter().fold(verdict, Verdict::at).strength(if has_worked { 0.75 } else { 0.6 }))
}
