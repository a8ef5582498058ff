//! Controls that overlap, text that is cut off, a page wider than a phone, and one sibling out of line.

use super::{MOST_EACH, breach, texts};
use explore_sdk::{Element, Judgement, Oracle, OracleInfo, Page, Rect, States, Step, Verdict};

/// Borders and shadows may overlap by this many pixels.
const SLACK: i32 = 8;
const WIDEST_PHONE: u32 = 500;

pub struct Layout;

impl Oracle for Layout {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new(
            "layout",
            "controls overlap, text is cut off, a page overflows a phone, or one sibling is out of line",
        )
        .category("layout")
        .keywords(&["#layout"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        // A page whose styles did not load is not laid out as it is meant to be.
        let is_styled = |page: &&Page| {
            page.is_settled() && page.requests().iter().all(|it| it.kind != "stylesheet" || it.failure.is_none())
        };
        for page in step.views().into_iter().filter(is_styled) {
            judgement.checked();
            judgement.report_on(
                page,
                overlap(page).into_iter().chain(overflow(page)).chain(clipped(page)).chain(out_of_line(page)),
            );
        }
    }
}

fn overlap(page: &Page) -> Option<Verdict> {
    let is_in_the_flow =
        |it: &Element| page.style(it, "position").is_none_or(|position| position == "static" || position == "relative");
    let buttons: Vec<_> = page
        .controls()
        .into_iter()
        .filter(|it| it.tag == "button" && it.is(States::VISIBLE) && !it.is(States::COVERED))
        .take(200)
        .collect();
    // Those that are far apart in the document are on different layers, such as a menu over the page.
    let are_neighbours = |one: &Element, other: &Element| {
        page.ancestors(one).take(2).any(|it| page.ancestors(other).take(2).any(|its| its.id == it.id))
    };
    buttons.iter().enumerate().find_map(|(at, one)| {
        let collides = |other: &&Element| {
            shared(&one.rect, &other.rect).is_some()
                && are_neighbours(one, other)
                && is_in_the_flow(one)
                && is_in_the_flow(other)
        };
        let other = buttons[at + 1..].iter().take(6).find(collides)?;
        let (width, height) = shared(&one.rect, &other.rect)?;
        let title = format!("\"{}\" overlaps \"{}\"", other.label, one.label);
        Some(breach("controls do not overlap", page, other, title, format!("they share {width} × {height} px")))
    })
}

fn shared(one: &Rect, other: &Rect) -> Option<(i32, i32)> {
    let width = (one.x + one.width).min(other.x + other.width) - one.x.max(other.x);
    let height = (one.y + one.height).min(other.y + other.height) - one.y.max(other.y);
    (width > SLACK && height > SLACK).then_some((width, height))
}

/// A page that declares no viewport is not meant for phones.
fn overflow(page: &Page) -> Option<Verdict> {
    let (body, screen) = (page.element(0)?, Some(page.viewport().0).filter(|it| *it <= WIDEST_PHONE)? as i32);
    let width: i32 = page.style(&body, "responsive").and(page.style(&body, "page-width"))?.parse().ok()?;
    let title = format!("{} is wider than a phone's screen", page.route());
    (width > screen + SLACK).then(|| {
        breach(
            "a page fits the screen",
            page,
            &body,
            title,
            format!("it is {width} px wide on a screen of {screen} px"),
        )
    })
}

fn clipped(page: &Page) -> Vec<Verdict> {
    let cut = texts(page, ":clipped").into_iter().take(MOST_EACH);
    cut.map(|it| {
        breach(
            "text fits its box",
            page,
            &it,
            format!("\"{:.60}\" is cut off", it.text),
            "its box hides a part, with no ellipsis".into(),
        )
    })
    .collect()
}

/// Something about an entry, and how to read it.
type Aspect<'a> = (&'a str, &'a dyn Fn(&Element) -> Option<String>);

fn out_of_line(page: &Page) -> Vec<Verdict> {
    let entries = page.entries();
    let picture = |entry: &Element| {
        Some(if page.select_in(entry, "img").first()?.is(States::VISIBLE) { "shown" } else { "hidden" }.into())
    };
    let title_style =
        |property| move |entry: &Element| page.style(page.select_in(entry, "h2, h3, h4, h5, h6").first()?, property);
    let aspects: [Aspect; 3] = [
        ("picture", &picture),
        ("title's alignment", &title_style("text-align")),
        ("title's font", &title_style("font-family")),
    ];
    let odd_one = |(aspect, read): Aspect| {
        let values: Vec<_> =
            entries.iter().take(40).map(read).collect::<Option<_>>().filter(|it: &Vec<_>| it.len() >= 4)?;
        let count = |value: &String| values.iter().filter(|it| *it == value).count();
        let usual = values.iter().max_by_key(|it| count(it)).filter(|it| *it != "hidden")?;
        let at = values.iter().position(|it| it != usual)?;
        let title = format!("One entry's {aspect} is unlike its siblings' on {}", page.route());
        let actual = format!("\"{:.60}\" has it {}, and most have it {usual}", entries[at].text, values[at]);
        Some(breach("siblings look alike", page, &entries[at], title, actual))
    };
    aspects.into_iter().filter_map(odd_one).collect()
}
