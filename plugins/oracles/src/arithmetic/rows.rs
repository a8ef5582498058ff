//! Reads the lines of a cart, order or invoice: their quantities, prices and totals.

use super::figures::{Figure, Meaning};
use explore_sdk::{Decimal, Element, Page, States, TextLine, amounts, find_all, integers, parse_number, topics};

const QUANTITY_IN_TEXT: &str = r"(?i)(?:(?:^|\s)[×x]\s?|\bqty\W{0,2}|\bquantity\W{0,2}|(?:数量|數量|個数)\W{0,2})(\d{1,4})(?:\s|$)|(?:^|\s)(\d{1,4})\s?[×x](?:\s|$)";

const TIMES_AN_AMOUNT: &str = r"\d\S{0,3}\s?\S{0,3}\s[×x]\s?\S{0,3}\d";

pub struct Row<'f> {
    pub element: Element,
    pub quantity: Decimal,
    /// The figures that may be the unit price, and those that may be the line's total.
    pub prices: Vec<&'f Figure>,
    pub totals: Vec<&'f Figure>,
    /// Column headers say which figure is which.
    pub headed: bool,
    /// Its quantity is not just a number field that holds one of its amounts.
    pub is_counted: bool,
    /// It writes out the multiplication, as in "$210.00 × 2".
    pub is_a_formula: bool,
}

impl Row<'_> {
    /// What the line may add to the subtotal: its shown total, or its price × quantity.
    pub fn contributions(&self) -> [Option<Decimal>; 4] {
        let shown = |figure: Option<&&Figure>| figure.map(|it| it.amount.value);
        let times = |figure| shown(figure).map(|price| price * self.quantity);
        let total = shown(self.totals.last()).or(shown(self.prices.last()));
        [times(self.prices.first()), total, times(self.prices.last()), shown(self.totals.first())]
    }
}

pub fn read<'f>(page: &Page, lines: &[TextLine], figures: &'f [Figure]) -> Vec<Row<'f>> {
    let mut rows: Vec<_> = page.select("table").iter().flat_map(|table| table_rows(page, table, figures)).collect();
    let is_count = |field: &Element| field.is_quantity() || (field.input_type() == "number" && field.topics.is_empty());
    let counts = page.fields().into_iter().filter(is_count).chain(page.steppers().into_iter().map(|it| it.count));
    let fields = counts.filter_map(|it| Some((it.number()?, it)));
    let written = lines.iter().filter_map(|line| Some((written_quantity(&line.text)?, page.element(line.element)?)));
    for (quantity, anchor) in fields.chain(written) {
        if !rows.iter().any(|row| row.element.contains(anchor.id)) {
            rows.extend(loose_row(page, &anchor, quantity, figures));
        }
    }
    rows
}

/// Whether a quantity was typed that the page takes in only when a button is pressed.
pub fn awaits_an_update(page: &Page, rows: &[Row]) -> bool {
    let mut fields = rows.iter().flat_map(|row| page.controls_in(&row.element)).filter(|it| it.is(States::FIELD));
    fields.any(|field| {
        field.number().is_some()
            && field.attribute("value") != field.value.as_deref()
            && page.update_button_for(&field).is_some()
    })
}

fn within<'f>(element: &Element, figures: &'f [Figure]) -> Vec<&'f Figure> {
    figures.iter().filter(|figure| element.contains(figure.element)).collect()
}

fn table_rows<'f>(page: &Page, table: &Element, figures: &'f [Figure]) -> Vec<Row<'f>> {
    let cells_of = |row: &Element| {
        let mut cells = page.select_in(row, "th, td");
        cells.retain(|cell| cell.parent == Some(row.id));
        cells
    };
    let mut rows = page.select_in(table, "tr").into_iter().filter(|row| row.is(States::VISIBLE));
    let Some(header) = rows.next().filter(|_| !within(table, figures).is_empty()) else { return Vec::new() };
    let headings: Vec<_> = cells_of(&header).iter().map(|cell| topics(&cell.text)).collect();
    let column = |is_wanted: &dyn Fn(&str) -> bool, except: Option<usize>| {
        (0..headings.len()).find(|at| Some(*at) != except && headings[*at].iter().any(|topic| is_wanted(topic)))
    };
    let Some(quantity) = column(&|topic| topic == "quantity", None) else { return Vec::new() };
    let total = column(&|topic| matches!(topic, "total" | "subtotal" | "amount"), Some(quantity));
    let is_taxed = |at: Option<usize>| at.is_some_and(|at| headings[at].iter().any(|topic| topic == "including"));
    let price = column(&|topic| topic == "price", total).filter(|price| is_taxed(Some(*price)) == is_taxed(total));
    let row = |element: Element| {
        let cells = Some(cells_of(&element)).filter(|cells| cells.len() == headings.len())?;
        let field = page.controls_in(&cells[quantity]).into_iter().find(|it| it.is(States::FIELD));
        let count = match field {
            Some(field) => field.number()?,
            None => parse_number(&cells[quantity].text)
                .or_else(|| Some((*integers(&cells[quantity].text).first()?).into()))?,
        };
        let in_column = |at: Option<usize>| at.map_or_else(Vec::new, |at| within(&cells[at], figures));
        let (prices, totals) = (in_column(price), in_column(total));
        let is_line = count >= Decimal::ZERO && prices.len() + totals.len() > 0;
        // A further amount, such as a line's own discount, changes its total in ways that we cannot know.
        let headed = within(&element, figures).len() == prices.len() + totals.len();
        is_line.then(|| Row {
            element,
            quantity: count,
            prices: if headed { prices } else { Vec::new() },
            totals,
            headed,
            is_counted: true,
            is_a_formula: false,
        })
    };
    rows.filter_map(row).collect()
}

fn written_quantity(text: &str) -> Option<Decimal> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let matches = find_all(QUANTITY_IN_TEXT, text).ok()?;
    // "20 x 30" is a size.
    let is_size = find_all(r"\d\s?[×x]\s?\d+(?:\s[a-z]|[a-z]|$)", text).is_ok_and(|sizes| !sizes.is_empty())
        && amounts(text).is_empty();
    let [groups] = matches.as_slice() else { return None };
    groups[1..].iter().find_map(|digits| parse_number(digits)).filter(|_| !is_size)
}

/// The widest element around a quantity that still holds only one line's amounts.
fn loose_row<'f>(page: &Page, anchor: &Element, quantity: Decimal, figures: &'f [Figure]) -> Option<Row<'f>> {
    let item = page.item_of(anchor);
    let is_one_line = |element: &Element| {
        let inside = within(element, figures);
        inside.len() <= 2
            && item.as_ref().is_none_or(|item| item.contains(element.id))
            && (item.is_some() || inside.iter().all(|figure| matches!(figure.meaning, Meaning::Other | Meaning::Prose)))
    };
    let element =
        std::iter::once(anchor.clone()).chain(page.ancestors(anchor)).take(6).take_while(is_one_line).last()?;
    let controls = page.controls_in(&element);
    let is_bought = ["cart", "checkout", "order", "confirmation"].iter().any(|concept| page.is_about(concept))
        || controls.iter().any(|control| control.is_about("delete"));
    let inside = within(&element, figures);
    // A price, a count and a total make a line whatever the page is called.
    let is_bought = is_bought || (inside.len() == 2 && (item.is_some() || inside[0].element == anchor.id));
    let is_counted = !anchor.is(States::FIELD)
        || anchor.is_quantity()
        || page.steppers().iter().any(|it| it.count.id == anchor.id)
        || inside.iter().all(|it| it.amount.value != quantity);
    let is_a_formula = inside.iter().any(|it| it.element == anchor.id)
        && find_all(TIMES_AN_AMOUNT, &anchor.text).is_ok_and(|it| !it.is_empty());
    let is_line = is_bought && !inside.is_empty() && !controls.iter().any(|control| control.is_about("add-to-cart"));
    (is_line && quantity >= Decimal::ZERO).then(|| Row {
        element,
        quantity,
        prices: inside.clone(),
        totals: inside,
        headed: false,
        is_counted,
        is_a_formula,
    })
}
