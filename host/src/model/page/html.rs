//! HTML as the server sent it, with no script run.

use scraper::{ElementRef, Html, Selector};
use url::Url;

pub struct Document(Html);

pub struct HtmlField {
    pub name: String,
    /// The type of an input, or else its tag.
    pub kind: String,
    /// What its form would send.
    pub value: Option<String>,
    pub choices: Vec<String>,
}

impl Document {
    pub fn parse(source: &str) -> Self {
        Self(Html::parse_document(source))
    }

    fn select(&self, css: &str) -> Vec<ElementRef<'_>> {
        self.0.select(&Selector::parse(css).expect("the selector is fixed")).collect()
    }

    pub fn title(&self) -> String {
        let words = self.select("title").into_iter().take(1).flat_map(|it| it.text()).flat_map(str::split_whitespace);
        Vec::from_iter(words).join(" ")
    }

    pub fn text(&self) -> String {
        let texts = self.0.tree.root().descendants().filter_map(|node| {
            let tag = node.parent()?.value().as_element()?.name();
            node.value().as_text().filter(|_| !matches!(tag, "script" | "style" | "title" | "noscript"))
        });
        Vec::from_iter(texts.flat_map(|it| it.split_whitespace())).join(" ")
    }

    pub fn addresses(&self, base: &Url) -> Vec<String> {
        let is_one = |(name, value): &(&str, &str)| {
            matches!(*name, "href" | "action" | "formaction") || (name.contains('-') && value.starts_with('/'))
        };
        let attributes = self.select("body *").into_iter().flat_map(|it| it.value().attrs());
        attributes.filter(is_one).filter_map(|(_, value)| base.join(value).ok().map(String::from)).collect()
    }

    /// Those that are not disabled.
    pub fn fields(&self) -> Vec<HtmlField> {
        let fields = self.select("input[name], select[name], textarea[name]").into_iter();
        fields.filter(|it| it.attr("disabled").is_none()).map(field).collect()
    }

    /// The name and the content of each.
    pub fn metas(&self) -> impl Iterator<Item = (&str, &str)> {
        self.select("meta").into_iter().filter_map(|it| it.attr("name").zip(it.attr("content")))
    }
}

fn field(element: ElementRef) -> HtmlField {
    let tag = element.value().name();
    let kind = if tag == "input" { element.attr("type").unwrap_or("text").to_lowercase() } else { tag.into() };
    let content = |it: &ElementRef| it.attr("value").map_or_else(|| it.text().collect(), String::from);
    let (value, choices) = match kind.as_str() {
        "select" => {
            let options: Vec<_> = element.descendent_elements().filter(|it| it.value().name() == "option").collect();
            let first = options.first().filter(|_| element.attr("multiple").is_none());
            let chosen = options.iter().find(|it| it.attr("selected").is_some()).or(first);
            (chosen.map(content), options.iter().map(content).collect())
        }
        "checkbox" | "radio" => {
            let sent = element.attr("value").unwrap_or("on");
            (element.attr("checked").map(|_| sent.into()), vec![sent.into()])
        }
        _ => (Some(content(&element)), Vec::new()),
    };
    HtmlField { name: element.attr("name").unwrap_or_default().into(), kind, value, choices }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_gives_its_text_addresses_and_what_its_forms_would_send() {
        let document = Document::parse(
            "<title> A\n loan</title><script>x</script><p>Tom &amp; <a href=edit>Jo</a><b data-url=/close></b>
            <input name=a type=checkbox><input name=b disabled><select name=c><option>1<option selected value=2>two",
        );
        assert_eq!((document.title().as_str(), document.text().as_str()), ("A loan", "Tom & Jo 1 two"));
        let base = Url::parse("http://app.test/loans/7/").unwrap();
        assert_eq!(document.addresses(&base), ["http://app.test/loans/7/edit", "http://app.test/close"]);
        let fields: Vec<_> = document.fields().into_iter().map(|it| (it.name, it.value, it.choices.len())).collect();
        assert_eq!(fields, [("a".into(), None, 1), ("c".into(), Some("2".into()), 2)]);
    }
}
