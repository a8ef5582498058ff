//! What a guest can ask about the meaning of texts, so that no SDK needs to know the locales.

use super::bindings::{reading, types};
use super::convert;
use super::imports::{Page, existing};
use super::sandbox::Guest;
use crate::model::amount::{self, Amount};
use crate::model::mark::{first_mark_in, placeholder_for};
use crate::model::record::agreement::agrees;
use wasmtime::Result;

impl reading::Host for Guest {
    fn amounts(&mut self, text: String) -> Result<Vec<reading::Amount>> {
        let amount = |Amount { value, currency, is_suffixed, span }| {
            let (start, end) = (span.start as u32, span.end as u32);
            reading::Amount { value: value.to_string(), currency, is_suffixed, start, end }
        };
        Ok(amount::amounts(&text).into_iter().map(amount).collect())
    }

    fn numbers(&mut self, text: String) -> Result<Vec<String>> {
        Ok(amount::numbers(&text).iter().map(ToString::to_string).collect())
    }

    fn parse_number(&mut self, text: String) -> Result<Option<String>> {
        Ok(amount::parse_number(&text).map(|it| it.to_string()))
    }

    fn facts(&mut self, page: Page) -> Result<Vec<reading::Fact>> {
        let facts = self.page_of(&page)?.facts().into_iter();
        Ok(facts
            .map(|it| reading::Fact { label: it.label, keys: it.keys, value: it.value, element: it.node as u32 })
            .collect())
    }

    fn notices(&mut self, before: Page, after: Page) -> Result<Vec<reading::Notice>> {
        let notices = self.page_of(&after)?.notices_since(self.page_of(&before)?).into_iter();
        Ok(notices
            .map(|it| reading::Notice {
                text: it.text,
                tone: it.tone.to_string(),
                element: it.node.map(|id| id as u32),
            })
            .collect())
    }

    fn tone(&mut self, page: Page, id: u32) -> Result<String> {
        let page = self.page_of(&page)?;
        Ok(page.tone_in(existing(page, id)?).to_string())
    }

    fn main_list(&mut self, page: Page) -> Result<Option<types::Group>> {
        Ok(self.page_of(&page)?.main_list().map(convert::group))
    }

    fn agrees(&mut self, kind: String, written: String, read: String) -> Result<Option<bool>> {
        Ok(agrees(&kind, &written, &read))
    }

    fn mark(&mut self, name: String) -> Result<String> {
        Ok(placeholder_for(&name))
    }

    fn mark_in(&mut self, text: String) -> Result<Option<String>> {
        Ok(first_mark_in(&text).map(Into::into))
    }
}
