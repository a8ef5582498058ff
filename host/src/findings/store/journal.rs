//! The records of a session, a line for each change, so that `explore clean` knows them after a kill.

use super::append;
use crate::knowledge::records::Records;
use crate::model::plain;
use crate::model::record::Record;
use anyhow::{Context, Result};
use std::path::Path;

const FILE: &str = "records.jsonl";

/// Takes in what a session has written down, and goes on writing there.
pub fn attach(records: &mut Records, session: &Path) -> Result<()> {
    read(session)?.into_iter().for_each(|record| records.restore(record));
    let path = session.join(FILE);
    // The step that is under way fails on the same disk, and reports it.
    records.journal = Some(Box::new(move |record| drop(write(&path, record))));
    Ok(())
}

/// Adds the records of another session, under numbers from `first` on. Returns the next number.
pub fn copy(from: &Path, to: &Path, first: usize) -> Result<usize> {
    let mut next = first;
    for record in read(from)? {
        next = next.max(first + record.number + 1);
        let moved = Record { number: first + record.number, parent: record.parent.map(|it| first + it), ..record };
        write(&to.join(FILE), &moved)?;
    }
    Ok(next)
}

fn write(path: &Path, record: &Record) -> Result<()> {
    append(path, &(plain::json(&serde_json::to_string(record)?) + "\n"))
}

/// Each change in turn.
pub fn read(session: &Path) -> Result<Vec<Record>> {
    let path = session.join(FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let read = || {
        let text = std::fs::read_to_string(&path)?;
        // A kill may have cut the last line.
        let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        anyhow::Ok(whole.map(serde_json::from_str).collect::<Result<_, _>>()?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
