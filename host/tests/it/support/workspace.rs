//! Runs the real binary in a folder of its own.

use explore::demo::{CUSTOMER, OTHER_CUSTOMER};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub struct Workspace {
    folder: TempDir,
    variables: Vec<(String, String)>,
}

impl Workspace {
    #[track_caller]
    pub fn new() -> Self {
        let browser = super::browser::lighter_browser_for(std::panic::Location::caller().file());
        let variables = Vec::from_iter(browser.map(|path| ("EXPLORE_BROWSER".into(), path.display().to_string())));
        Self { folder: TempDir::new().unwrap(), variables }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn with_file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn with_account(self, username: &str, password: &str) -> Self {
        self.with_variable("EXPLORE_USERNAME", username).with_variable("EXPLORE_PASSWORD", password)
    }

    pub fn with_demo_accounts(self) -> Self {
        self.with_account(CUSTOMER.username, CUSTOMER.password)
            .with_variable("EXPLORE_OTHER_USERNAME", OTHER_CUSTOMER.username)
            .with_variable("EXPLORE_OTHER_PASSWORD", OTHER_CUSTOMER.password)
    }

    /// Variables that keep an agent's logs in here, with the compiled plugins still shared.
    pub fn own_home(&self) -> [(&str, PathBuf); 2] {
        [("HOME", self.path("home")), ("XDG_CACHE_HOME", dirs::cache_dir().unwrap())]
    }

    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_explore"));
        command.args(arguments);
        command
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_remove("EXPLORE_USERNAME").env_remove("EXPLORE_PASSWORD");
        command.env("CARGO_TARGET_DIR", super::guest_target_dir()).envs(self.variables.iter().cloned());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("thread 'main'"), "it panicked: {stderr}");
        let json: Value = serde_json::from_str(&stdout).unwrap_or_default();
        let log = json["session"].as_str().map(|session| self.yaml(Path::new(session).join("exploration-log.yaml")));
        Run { code: output.status.code().unwrap(), stdout, stderr, json, log: log.unwrap_or_default() }
    }

    /// A run whose result and log are read back.
    pub fn explore(&self, arguments: &[&str]) -> Run {
        let run = self.run(&[arguments, &["--json"]].concat());
        assert!(run.json.is_object(), "exit {}: {}", run.code, run.stderr);
        run
    }

    /// A plain walk through a fixture, which has no labels or alt text to speak of.
    pub fn walk(&self, arguments: &[&str]) -> Run {
        std::fs::write(self.path("fixture.yaml"), "oracles: {accessibility: off}").unwrap();
        self.explore(&[arguments, &["--tour", "feature", "--policy", "fixture.yaml"]].concat())
    }

    pub fn yaml(&self, name: impl AsRef<Path>) -> Value {
        serde_yaml::from_str(&std::fs::read_to_string(self.path(name)).unwrap()).unwrap()
    }

    /// Every file under a folder, with recordings unpacked.
    pub fn files(&self, name: impl AsRef<Path>) -> Vec<(PathBuf, Vec<u8>)> {
        let path = self.path(name);
        if path.is_dir() {
            return path.read_dir().unwrap().flat_map(|entry| self.files(entry.unwrap().path())).collect();
        }
        let bytes = std::fs::read(&path).unwrap();
        vec![(path, zstd::decode_all(bytes.as_slice()).unwrap_or(bytes))]
    }
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub json: Value,
    pub log: Value,
}

impl Run {
    /// Each finding as `status oracle`, sorted.
    pub fn findings(&self) -> Vec<String> {
        let (statuses, oracles) =
            (super::column(&self.json["findings"], "status"), super::column(&self.json["findings"], "oracle"));
        let mut findings: Vec<_> =
            statuses.iter().zip(oracles).map(|(status, oracle)| format!("{status} {oracle}")).collect();
        findings.sort();
        findings
    }

    /// A run that was blocked, took no step or lost an oracle finds nothing either, so none of those will do.
    #[track_caller]
    pub fn assert_no_finding(&self) -> &Self {
        assert_eq!(self.json["findings"], serde_json::json!([]), "{}", self.stderr);
        assert_eq!(self.code, 0, "{:?}\n{}", self.stop(), self.stderr);
        let sound = ["goal-met", "exhausted", "max-steps", "time-limit", "no-progress"];
        assert!(sound.contains(&self.stop().0), "{:?}", self.stop());
        assert!(!self.steps("key").is_empty(), "it took no step: {}", self.stderr);
        self.assert_no_fault()
    }

    #[track_caller]
    pub fn assert_no_fault(&self) -> &Self {
        let faulty = self.stderr.lines().find(|line| line.contains("plugin `") && line.contains("` failed"));
        assert_eq!(faulty, None);
        self
    }

    #[track_caller]
    pub fn assert_lens_ran(&self, lens: &str) -> &Self {
        assert!(self.steps_by(lens) > 0, "no step of {lens} among {:?}", self.steps("lens"));
        self
    }

    /// Only an oracle that the charter or `--oracle` names has a row that tells.
    #[track_caller]
    pub fn assert_oracle_checked(&self, oracle: &str) -> &Self {
        let rows = self.log["coverage"].as_array().unwrap().iter().filter(|row| row["kind"] == "oracle");
        let details: Vec<_> = rows.map(|row| row["detail"].as_str().unwrap()).collect();
        let checked = format!("{oracle} checked ");
        assert!(details.iter().any(|it| it.starts_with(&checked)), "{oracle} checked nothing: {details:?}");
        self
    }

    pub fn steps(&self, key: &str) -> Vec<String> {
        super::column(&self.log["steps"], key)
    }

    pub fn steps_by(&self, lens: &str) -> usize {
        self.steps("lens").iter().filter(|it| *it == lens).count()
    }

    pub fn stop(&self) -> (&str, &str) {
        (self.log["stop_reason"]["kind"].as_str().unwrap(), self.log["stop_reason"]["detail"].as_str().unwrap())
    }

    /// The first coverage row whose item holds a text, as `status: detail`.
    #[track_caller]
    pub fn covered(&self, item: &str) -> String {
        let rows = self.log["coverage"].as_array().unwrap();
        let exact = rows.iter().find(|row| row["item"] == item);
        let row = exact.or_else(|| rows.iter().find(|row| row["item"].as_str().unwrap().contains(item)));
        let row = row.unwrap_or_else(|| panic!("no row for {item} in {rows:#?}"));
        format!("{}: {}", row["status"].as_str().unwrap(), row["detail"].as_str().unwrap())
    }
}
