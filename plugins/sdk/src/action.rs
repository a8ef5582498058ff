//! Constructors for actions and expectations.

use crate::{Action, Element, Expectation, Page};

impl Action {
    /// An action of any kind that the host knows.
    pub fn new(kind: &str, target: Option<&Element>, value: &str) -> Self {
        Self { kind: kind.into(), target: target.map(|element| element.id), value: value.into(), extra: Vec::new() }
    }

    pub fn click(target: &Element) -> Self {
        Self::new("click", Some(target), "")
    }

    pub fn double_click(target: &Element) -> Self {
        Self::new("double-click", Some(target), "")
    }

    pub fn hover(target: &Element) -> Self {
        Self::new("hover", Some(target), "")
    }

    /// Replaces the value of a field, and leaves the focus in it.
    pub fn fill(target: &Element, text: &str) -> Self {
        Self::new("fill", Some(target), text)
    }

    /// Chooses an option by its label or value. With an empty one, it chooses any that is not chosen yet.
    pub fn select(target: &Element, option: &str) -> Self {
        Self::new("select", Some(target), option)
    }

    pub fn check(target: &Element) -> Self {
        Self::new("check", Some(target), "")
    }

    pub fn scroll(target: &Element) -> Self {
        Self::new("scroll", Some(target), "")
    }

    /// Drags an element and drops it on another.
    pub fn drag(target: &Element, to: &Element) -> Self {
        Self::new("drag", Some(target), &to.id.to_string())
    }

    /// Presses a key, such as `Enter` or `Shift+Tab`, in an element.
    pub fn press(target: &Element, key: &str) -> Self {
        Self::new("press", Some(target), key)
    }

    pub fn navigate(url: &str) -> Self {
        Self::new("navigate", None, url)
    }

    pub fn back() -> Self {
        Self::new("back", None, "")
    }

    pub fn reload() -> Self {
        Self::new("reload", None, "")
    }

    /// Opens the current address as `as`, `anonymous` or a further role, for the rest of the probe.
    pub fn become_identity(identity: &str) -> Self {
        Self::new("become", None, identity)
    }

    /// An action with no target, such as `go-offline`, or `age-clock` with a duration.
    pub fn condition(kind: &str, value: &str) -> Self {
        Self::new(kind, None, value)
    }

    /// Attaches a small made-up file, whose kind follows from its name.
    pub fn upload(target: &Element, file_name: &str) -> Self {
        Self::new("upload", Some(target), file_name)
    }
}

impl Expectation {
    /// An expectation of any kind that a loaded oracle judges, about the end of the step.
    pub fn new(kind: &str, description: impl Into<String>) -> Self {
        Self {
            kind: kind.into(),
            description: description.into(),
            since: 0,
            at: None,
            target: None,
            value: String::new(),
            extra: Vec::new(),
        }
    }

    /// The element has its earlier value, state or text again.
    pub fn restored(target: &Element, description: impl Into<String>) -> Self {
        Self { target: Some(target.id), ..Self::new("restored", description) }
    }

    /// The element has another value, state or text than before.
    pub fn changed(target: &Element, description: impl Into<String>) -> Self {
        Self { target: Some(target.id), ..Self::new("changed", description) }
    }

    /// The page shows the text.
    pub fn shows(text: &str, description: impl Into<String>) -> Self {
        Self { value: text.into(), ..Self::new("shows", description) }
    }

    /// The page does not show the text.
    pub fn hides(text: &str, description: impl Into<String>) -> Self {
        Self { value: text.into(), ..Self::new("hides", description) }
    }

    /// Fewer rows, cards or list items hold the text than before.
    pub fn removed(text: &str, description: impl Into<String>) -> Self {
        Self { value: text.into(), ..Self::new("removed", description) }
    }

    /// The input of the latest action is turned down.
    pub fn refused(description: impl Into<String>) -> Self {
        Self::new("refused", description)
    }

    /// The actions so far make one record, not two.
    pub fn once(description: impl Into<String>) -> Self {
        Self::new("once", description)
    }

    pub fn with_value(self, value: impl Into<String>) -> Self {
        Self { value: value.into(), ..self }
    }

    pub fn of(self, target: &Element) -> Self {
        Self { target: Some(target.id), ..self }
    }

    /// Compares with this page instead of the step's first. The target must be one of its elements.
    pub fn since(self, page: &Page) -> Self {
        Self { since: page.index(), ..self }
    }

    /// Should hold on this page instead of the step's last.
    pub fn at(self, page: &Page) -> Self {
        Self { at: Some(page.index()), ..self }
    }

    /// Marks a convention that an app may have a reason to break, so that a breach is weaker evidence.
    pub fn by_convention(mut self) -> Self {
        self.extra.push(("basis".into(), "convention".into()));
        self
    }

    /// A further fact for the oracle that judges it.
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.extra.push((key.into(), value.to_string()));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.extra.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn is_convention(&self) -> bool {
        self.extra.iter().any(|(key, value)| key == "basis" && value == "convention")
    }
}
