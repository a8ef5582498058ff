//! A finding as the report and a ticket tell of it.

use crate::config::charter::prefix_of_its_variables;
use crate::findings::steps::{Steps, roles_in};
use crate::findings::store::StoredRun;
use crate::findings::{Factor, Finding};
use crate::model::page::address_of;
use serde::Serialize;

#[derive(Serialize)]
pub struct FindingView<'a> {
    finding: &'a Finding,
    /// Its place without the origin. A finding about the run as a whole has none.
    address: Option<String>,
    steps: Steps,
    factors: Vec<Factor>,
    replay: Option<Replay>,
}

/// What `explore replay` needs.
#[derive(Serialize)]
struct Replay {
    file: String,
    /// The charter's file, which has the accounts.
    charter: Option<String>,
    started_by: Option<String>,
    accounts: Vec<Account>,
}

#[derive(Serialize)]
struct Account {
    /// Its id in backticks.
    role: String,
    variables: Vec<String>,
}

impl<'a> FindingView<'a> {
    pub fn of(finding: &'a Finding, file: Option<String>, run: &StoredRun) -> Self {
        let account = |role| {
            // An earlier release did not note them.
            let usual = || ["USERNAME", "PASSWORD"].map(|it| format!("{}_{it}", prefix_of_its_variables(role))).into();
            Account {
                role: format!("`{role}`"),
                variables: run.basis.variables.get(&role).cloned().unwrap_or_else(usual),
            }
        };
        let replay = file.filter(|_| !finding.repro.repro.is_empty()).map(|file| Replay {
            file,
            charter: Some(finding.charter.clone()).filter(|it| it != "inline" && !it.is_empty()),
            started_by: run.basis.started_by.clone(),
            accounts: roles_in(&finding.repro).into_iter().map(account).collect(),
        });
        Self {
            finding,
            address: (!finding.repro.repro.is_empty()).then(|| address_of(&finding.place)),
            steps: Steps::of(&finding.repro, &run.header.target),
            factors: finding.factors.iter().cloned().chain(finding.remainder()).collect(),
            replay,
        }
    }
}
