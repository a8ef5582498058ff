//! The guard's decisions on writes, with no browser: a page, what is done on it, and whether a request may leave.

mod new_records;
mod other_writes;
mod ownership;
mod run;

use super::{Phase, Refusal};
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::mark::PLACEHOLDER;
use crate::model::probe::Move;
use run::{FORM, Run, url};

fn rows(texts: &[&str]) -> String {
    let row = |(index, text): (usize, &&str)| {
        format!(
            "<li><input type=checkbox name=pick value=1{index}><a href=/notes/1{index}>{text}</a> <button id=b{index} type=button>Weg</button></li>"
        )
    };
    format!(
        "<h1>Notizen</h1><ul>{}</ul><button id=all>Alles</button>",
        String::from_iter(texts.iter().enumerate().map(row))
    )
}
