//! Moves that several lenses need in a shop.

use crate::{Amount, Element, Form, Page, Script, ScriptResult, States, TextLine, amounts, integers, mentions};

/// A count with a button for each direction.
pub struct Stepper {
    /// A field, or the element that shows the count.
    pub count: Element,
    pub up: Element,
    pub down: Element,
}

impl Page<'_> {
    pub fn steppers(&self) -> Vec<Stepper> {
        let stepper = |up: Element| {
            let down = self.beside(&up, |it| it.is_about("decrease"))?;
            let around = self.ancestors(&up).find(|it| it.contains(down.id))?;
            let is_count = |it: &Element| {
                it.is(States::VISIBLE) && it.number().is_some() && (it.is(States::FIELD) || !it.is(States::CONTROL))
            };
            Some(Stepper {
                count: self
                    .select_in(&around, "*")
                    .into_iter()
                    .filter(is_count)
                    .max_by_key(|it| it.is(States::FIELD))?,
                up,
                down,
            })
        };
        self.controls_about(&["increase"]).into_iter().filter_map(stepper).collect()
    }

    /// The button that must be pressed before a new value in this field counts.
    pub fn update_button_for(&self, field: &Element) -> Option<Element> {
        let own = Form::holding(self, field).and_then(|form| form.submit);
        let does_more = |button: &Element| button.is_about_any(&["checkout", "proceed", "place-order", "apply"]);
        own.filter(|button| !does_more(button)).or_else(|| {
            self.controls()
                .into_iter()
                .find(|it| it.href.is_none() && it.is_about("save") && !it.is_about("favourites"))
        })
    }

    /// The button that ends a purchase.
    pub fn order_button(&self) -> Option<Element> {
        self.controls_about(&["place-order"])
            .into_iter()
            .find(|it| it.is_usable() && it.href.is_none() && self.item_of(it).is_none())
    }

    /// The amounts within an element that are not struck out.
    pub fn amounts_in(&self, element: &Element) -> Vec<Amount> {
        self.lines_in(element).iter().filter(|line| !line.struck_out).flat_map(|line| amounts(&line.text)).collect()
    }

    /// The control that opens the cart.
    pub fn cart_link(&self) -> Option<Element> {
        let opens_cart = |it: &Element| it.is_usable() && !it.is_about_any(&["delete", "clear", "save"]);
        self.controls_about(&["cart"]).into_iter().filter(opens_cart).min_by_key(|it| it.href.is_none())
    }

    /// The name of the thing that a control acts on: its card's title, or else the page's heading.
    pub fn subject_of(&self, control: &Element) -> Option<String> {
        let Some(item) = self.item_of(control) else { return self.heading() };
        let titles = self.select_in(&item, "h1, h2, h3, h4, h5, h6").into_iter().chain(self.select_in(&item, "a"));
        let lines = self.lines_in(&item).into_iter().map(|line| line.text);
        titles
            .map(|title| title.text)
            .chain(lines)
            .find(|text| text.contains(char::is_alphabetic) && *text != control.text)
    }

    /// The title of a card or a row.
    pub fn title_of(&self, item: &Element) -> Option<String> {
        let titles = self.select_in(item, "h1, h2, h3, h4, h5, h6").into_iter().map(|title| title.text);
        titles
            .chain(self.lines_in(item).into_iter().map(|line| line.text))
            .find(|text| text.contains(char::is_alphabetic))
    }

    /// For each entry of a list, a line that no other entry has: its heading if that will do.
    pub fn titles_of(&self, entries: &[Element]) -> Vec<Option<String>> {
        let texts = |entry: &Element| {
            let headings = self.select_in(entry, ":is(h1, h2, h3, h4, h5, h6):visible").into_iter().map(|it| it.text);
            let lines = Vec::from_iter(self.lines_in(entry).into_iter().map(|line| line.text));
            Vec::from_iter(headings.filter(|it| lines.contains(it)).chain(lines.clone()))
        };
        let all: Vec<_> = entries.iter().map(texts).collect();
        let is_a_title = |text: &&String| {
            text.matches(char::is_alphabetic).count() * 2 > text.chars().count()
                && all.iter().filter(|others| others.iter().any(|it| it.contains(*text))).count() == 1
        };
        all.iter().map(|own| own.iter().find(is_a_title).cloned()).collect()
    }

    /// Whether it offers more entries than it lists.
    pub fn has_a_pager(&self) -> bool {
        self.cached_controls()
            .iter()
            .any(|it| it.is_usable() && (it.is_about_any(&["more", "pagination"]) || it.name == "2"))
    }

    /// The element that shows the last amount labelled with a lexicon concept, such as `total`.
    pub fn amount_labelled(&self, concept: &str) -> Option<Element> {
        let lines = self.lines();
        let is_labelled = |pair: &&[TextLine]| {
            let has_own_label = mentions(&pair[1].text, concept);
            !amounts(&pair[1].text).is_empty()
                && (has_own_label || (mentions(&pair[0].text, concept) && amounts(&pair[0].text).is_empty()))
        };
        self.element(lines.windows(2).rfind(is_labelled)?[1].element)
    }

    /// The nearest wanted control that shares a small container with an element.
    pub fn beside(&self, element: &Element, is_wanted: impl Fn(&Element) -> bool) -> Option<Element> {
        self.ancestors(element).take(3).find_map(|around| self.controls_in(&around).into_iter().find(&is_wanted))
    }

    /// A word from the page's data that a search for it should find.
    pub fn searchable_word(&self) -> Option<String> {
        let is_data = |it: &Element| {
            it.tag != "th" && (it.role != "row" || !self.select_in(it, "td, [role=cell], [role=gridcell]").is_empty())
        };
        let first = self.main_list()?.members.iter().filter_map(|id| self.element(*id)).find(is_data)?;
        let titles = self.select_in(&first, "h1, h2, h3, h4, h5, h6, a").into_iter().map(|title| title.text);
        titles.chain([first.text.clone()]).find_map(|text| {
            text.split(|c: char| !c.is_alphabetic()).find(|word| word.len() >= 4).map(ToString::to_string)
        })
    }
}

impl Element {
    /// For a link such as the cart's: whether its badge is missing or zero.
    pub fn counts_nothing(&self) -> bool {
        integers(&self.text).iter().all(|count| *count == 0)
    }
}

impl<'a> Script<'a> {
    /// Chooses any required options, clicks the probe's target and opens the cart.
    pub fn add_and_open_cart(&mut self) -> ScriptResult<Page<'a>> {
        if Form::holding(&self.page(), &self.target()?).is_some() {
            self.complete_form()?;
        }
        let page = self.click(&self.target()?)?;
        match page.cart_link() {
            Some(link) if !page.is_about("cart") && self.actions_left() > 0 => self.click(&link),
            _ => Ok(page),
        }
    }
}
