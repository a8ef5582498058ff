//! Looks at each view as another identity, on a phone, and in other locales.

use explore_sdk::{Action, Lens, LensInfo, Page, Priority, Probe, run};

pub struct Configuration;

impl Lens for Configuration {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("configuration", "every user has the developer's screen, language and account").oracles(&[
            "layout",
            "error-text",
            "console-error",
            "arithmetic",
        ])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let probe = |how: &str, priority| {
            Probe::of_page(format!("look at {} {how}", page.route()), format!("it has not been seen {how}"))
                .variant(how)
                .priority(priority)
        };
        let afresh =
            |how, kind, value, priority| probe(how, priority).act(Action::condition(kind, value)).act(Action::reload());
        let mut probes = vec![
            afresh("on a phone", "set-viewport", "mobile", Priority::NORMAL),
            afresh("with decimal commas", "set-locale", "de-DE", Priority::NORMAL.lowered()),
            afresh("in Japanese", "set-locale", "ja-JP", Priority::LOWEST),
        ];
        if page.identity() != "anonymous" {
            probes.push(probe("signed out", Priority::VERY_LOW).act(Action::become_identity("anonymous")).provoking());
            probes.extend(run::account("other").map(|_| {
                probe("as the other user", Priority::LOWEST.raised()).act(Action::become_identity("other")).provoking()
            }));
        }
        probes
    }
}
