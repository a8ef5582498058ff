//! Live progress: a bar on a terminal, plain lines elsewhere.

use super::summary::styled;
use super::terminal::{count, plain};
use crate::engine::Reporter;
use crate::findings::Finding;
use crate::findings::store::log::Step;
use crate::model::page::address_of;
use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::HashSet;
use std::time::Duration;

pub struct Progress {
    bar: ProgressBar,
    max_steps: usize,
    findings: HashSet<String>,
}

impl Progress {
    pub fn new(max_steps: usize) -> Self {
        let bar = ProgressBar::new(max_steps as u64).with_prefix("0 findings").with_message("opening the target");
        let template = "{spinner:.cyan} step {pos}/{len} · {prefix} · {elapsed} · {wide_msg:.dim}";
        bar.set_style(ProgressStyle::with_template(template).expect("the template is fixed"));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { bar, max_steps, findings: HashSet::new() }
    }
}

impl Reporter for Progress {
    fn step(&mut self, step: &Step) {
        let (page, action, why) = (plain(&address_of(&step.place)), plain(&step.action), plain(&step.why));
        // A comparison takes more steps than its base where the new build has more.
        self.max_steps = self.max_steps.max(step.n);
        self.bar.set_length(self.max_steps as u64);
        if self.bar.is_hidden() {
            note!(
                "step {}/{} {page} [{}] {action}: {why} ({})",
                step.n,
                self.max_steps,
                step.lens,
                count(self.findings.len(), "finding")
            );
        } else {
            self.bar.println(format!("{:>4}  {}  {action} {}", step.n, style(page).cyan(), style(&step.lens).dim()));
            self.bar.set_position(step.n as u64);
            self.bar.set_message(why);
        }
    }

    fn finding(&mut self, finding: &Finding) {
        self.findings.insert(finding.id.clone());
        self.bar.set_prefix(count(self.findings.len(), "finding"));
        self.bar.suspend(|| {
            note!("      {} {} {}", styled(finding.status).for_stderr(), finding.id, plain(&finding.title))
        });
    }

    fn notice(&mut self, text: &str) {
        self.bar.suspend(|| super::terminal::warn(text));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
