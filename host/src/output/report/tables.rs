//! The tables of oracles, with links to the findings that they name.

use crate::findings::store::StoredRun;
use crate::model::verdict::Table;
use crate::output::people::People;
use serde::Serialize;

#[derive(Serialize)]
pub struct TableView<'a> {
    title: &'a str,
    header: Vec<&'a str>,
    rows: Vec<Vec<Cell<'a>>>,
    /// It then stands with the findings.
    names_a_finding: bool,
}

#[derive(Serialize)]
struct Cell<'a> {
    text: &'a str,
    finding: Option<&'a str>,
}

impl<'a> TableView<'a> {
    pub fn of(Table { title, header, rows }: &'a Table, run: &StoredRun, people: &'a People) -> Self {
        let cell = |text: &'a String| Cell {
            text,
            finding: text.rsplit(' ').next().filter(|id| run.finding_files.contains_key(*id)),
        };
        let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(cell).collect()).collect();
        Self {
            title,
            header: header.iter().map(|it| people.called(it).unwrap_or(it)).collect(),
            names_a_finding: rows.iter().flatten().any(|it| it.finding.is_some()),
            rows,
        }
    }
}
