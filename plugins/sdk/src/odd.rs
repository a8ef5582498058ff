//! Values at and past the edge of what a field takes.

use crate::{
    Decimal, Element, Expectation, Extent, Form, Probe, Script, ScriptResult, States, mark, parse_number,
    plausible_value,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Validity {
    /// The field itself says that it does not take it.
    Forbidden,
    /// Hardly any app would want it.
    Doubtful,
    Valid,
    Unknown,
}

pub struct OddValue {
    /// Such as `negative`.
    pub class: &'static str,
    pub text: String,
    pub validity: Validity,
}

impl OddValue {
    /// The handler does nothing. It is there because no sanitiser would leave it in.
    pub const MARKUP: &'static str = "<u onclick=0>sample</u>";

    pub fn all_for(field: &Element) -> Vec<Self> {
        let odd = |class, text: &str, validity| Self { class, text: text.into(), validity };
        let forbidden_if = |is: bool, otherwise| if is { Validity::Forbidden } else { otherwise };
        let mut all = vec![odd("empty", "", forbidden_if(field.is(States::REQUIRED), Validity::Unknown))];
        if field.input_type() == "number" || field.is_about_any(&["quantity", "price", "amount"]) {
            let limit = |name| field.attribute(name).and_then(parse_number);
            let is_below = |number: i64| limit("min").is_some_and(|min| Decimal::from(number) < min);
            let counts = if field.is_about("quantity") { Validity::Doubtful } else { Validity::Unknown };
            let measures = if field.is_about_any(&["price", "amount"]) { Validity::Doubtful } else { counts };
            all.extend([
                odd("zero", "0", forbidden_if(is_below(0), Validity::Unknown)),
                odd(
                    "negative",
                    "-3",
                    forbidden_if(is_below(-3) || (counts == Validity::Doubtful && limit("min").is_none()), measures),
                ),
                odd("huge", "99999999999", forbidden_if(limit("max").is_some(), Validity::Unknown)),
                odd("fractional", "1.5", if field.attribute("step").is_some() { Validity::Unknown } else { counts }),
                odd("non-numeric", "abc", Validity::Doubtful),
            ]);
        } else if field.input_type() == "email" || field.is_about("email") {
            all.push(odd(
                "malformed",
                "sample.example.test",
                forbidden_if(field.input_type() == "email", Validity::Doubtful),
            ));
            all.push(odd("Unicode", &format!("o'{}@example.test", mark(&field.label)), Validity::Unknown));
        } else if matches!(field.input_type(), "" | "text") && field.attribute("widget") != Some("date") {
            let is_a_name = field.is_about_any(&["person-name", "first-name", "last-name", "city"]);
            let has_room =
                field.attribute("maxlength").and_then(|it| it.parse::<usize>().ok()).is_none_or(|most| most >= 30);
            let marked = |text: &str| if has_room { format!("{text} {}", mark(&field.label)) } else { text.into() };
            all.extend([
                odd("blank", "   ", if field.is(States::REQUIRED) { Validity::Doubtful } else { Validity::Unknown }),
                odd("long", &format!("{} ", plausible_value(field)).repeat(200), Validity::Unknown),
                odd(
                    "Unicode",
                    &marked(if is_a_name { "Jörg O'Neil" } else { "Größe 設定 🙂 o'clock" }),
                    if is_a_name { Validity::Valid } else { Validity::Unknown },
                ),
                odd("markup", Self::MARKUP, Validity::Unknown),
            ]);
        }
        all
    }

    /// A probe that submits a form with this value in one field. Carry it out with [`Script::submit_odd_value`].
    pub fn probe(&self, form: &Form, field: &Element) -> Probe {
        let summary = format!("submit \"{}\" with a value that is {}", field.label, self.class);
        let probe = Probe::new(field, summary, format!("\"{}\" has only had usual values", field.label));
        form.submit.iter().fold(probe, Probe::citing).scripted(self.class).provoking()
    }
}

impl Script<'_> {
    /// Fills the target's form with plausible values, puts the plan's odd value in the target, and submits.
    pub fn submit_odd_value(&mut self) -> ScriptResult {
        self.fill_form(Extent::All)?;
        let field = self.target()?;
        let odd =
            OddValue::all_for(&field).into_iter().find(|it| it.class == self.plan()).ok_or("the field changed")?;
        let page = self.fill(&field, &odd.text)?;
        let field = self.target()?;
        // A field that corrects the value, or a button that stays off, has turned it down.
        let is_kept = field.content().trim() == self.typed().trim();
        let Some(submission) = Form::holding(&page, &field).and_then(|form| form.submission()).filter(|_| is_kept)
        else {
            return Ok(());
        };
        let buys = submission.target.and_then(|id| page.element(id)).is_some_and(|it| it.is_about("add-to-cart"));
        self.act(submission)?;
        let refusal = Expectation::refused(format!("\"{}\" takes no value that is {}", field.label, odd.class));
        let expectation = match odd.validity {
            _ if odd.class == "markup" => {
                Expectation::new("literal", format!("markup in \"{}\" stays text", field.label))
            }
            Validity::Forbidden => refusal,
            Validity::Doubtful => refusal.by_convention(),
            Validity::Valid => {
                Expectation::new("accepted", format!("\"{}\" takes accents and apostrophes", field.label))
            }
            Validity::Unknown if odd.class == "zero" && buys => refusal.by_convention(),
            Validity::Unknown => return Ok(()),
        };
        self.expect(expectation.of(&field).since(&page).with_value(odd.text));
        Ok(())
    }
}
