//! Finds Chromium, starts it, and makes sure that it does not outlive us.

use super::BrowserOptions;
use anyhow::{Context, Result, anyhow, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::oneshot;

const NAMES: &[&str] = &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"];
const USUAL_PLACES: &[&str] = &[
    "/usr/bin/chromium",
    "/snap/bin/chromium",
    "/opt/google/chrome/chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];
const FLAGS: &[&str] = &[
    "--remote-debugging-port=0",
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--no-pings",
    "--mute-audio",
    "--blink-settings=lazyLoadEnabled=false",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-back-forward-cache",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-quic",
    "--disable-site-isolation-trials",
    "--disable-sync",
    // Those from PaintHolding on each cost time or a process in every new context.
    "--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate,\
     PaintHolding,RenderDocument,InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,\
     WebUIOmniboxPopup,WebUIReloadButton",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
];
const NONE_FOUND: &str = "no Chromium was found; install it (`apt-get install chromium`, `brew install --cask chromium`) or pass --browser PATH";
const START_LIMIT: Duration = Duration::from_secs(60);
/// The path of a socket has at most 103 bytes, and Chromium adds up to 46 to that of the temporary folder.
const LONGEST_TEMPORARY_PATH: usize = 57;

pub struct Process {
    child: Child,
    cleaner: Option<Child>,
    _profile: TempDir,
}

impl Process {
    /// Returns the process and its DevTools address. Of the browsers that are installed, it is the first that starts:
    /// on some systems only one of them may use its sandbox.
    pub async fn start(options: &BrowserOptions, denied_hosts: &[String]) -> Result<(Self, String)> {
        let mut first_error = None;
        for executable in candidates(options.executable.as_deref())? {
            match Self::start_one(&executable, options, denied_hosts).await {
                Ok(started) => return Ok(started),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        Err(first_error.unwrap_or_else(|| anyhow!(NONE_FOUND)))
    }

    async fn start_one(executable: &Path, options: &BrowserOptions, denied_hosts: &[String]) -> Result<(Self, String)> {
        let profile = tempfile::Builder::new().prefix("explore-profile-").tempdir()?;
        trust(&options.network.authorities, profile.path())?;
        let mut command = Command::new(std::path::absolute(executable)?);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium keeps a socket and shared memory in the temporary folder, and a killed one leaves them there.
        if profile.path().as_os_str().len() <= LONGEST_TEMPORARY_PATH {
            command.env("TMPDIR", profile.path());
        } else {
            command.current_dir(profile.path()).env("TMPDIR", ".");
        }
        if !options.headed {
            command.args(["--headless", "--disable-gpu", "--hide-scrollbars"]);
        }
        if !denied_hosts.is_empty() {
            // Request interception does not see WebSockets or prefetches; name resolution does.
            let rules: Vec<_> = denied_hosts.iter().map(|host| format!("MAP {host} ~NOTFOUND")).collect();
            command.arg(format!("--host-resolver-rules={}", rules.join(",")));
        }
        if options.network.accepts_invalid_certificates {
            command.arg("--ignore-certificate-errors");
        }
        if let Some(proxy) = &options.network.proxy {
            let (server, bypassed) = (proxy.server(), proxy.bypass_list(denied_hosts));
            command.args([format!("--proxy-server={server}"), format!("--proxy-bypass-list={bypassed}")]);
        }
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        confine(&mut command);

        let (started, child) = oneshot::channel();
        let (listening, address) = oneshot::channel();
        // The parent-death signal follows the spawning thread, so that thread lives as long as Chromium does.
        std::thread::spawn(move || {
            let mut spawned = command.spawn();
            let stderr = spawned.as_mut().ok().and_then(|child| child.stderr.take());
            let _ = started.send(spawned);
            let mut lines = stderr.into_iter().flat_map(|it| BufReader::new(it).split(b'\n').map_while(Result::ok));
            let _ = listening.send(devtools_address(&mut lines));
            lines.for_each(drop);
        });
        let cannot_start =
            || format!("could not start {}; pass a working Chromium with --browser PATH", executable.display());
        let child = child.await?.with_context(cannot_start)?;
        let process = Self { cleaner: cleaner(&child, profile.path()), child, _profile: profile };
        let address = tokio::time::timeout(START_LIMIT, address).await.with_context(cannot_start)??;
        Ok((process, address.with_context(cannot_start)?))
    }
}

/// Has the profile trust some authorities. Chromium then checks their certificates as it does any other.
fn trust(authorities: &[Vec<u8>], profile: &Path) -> Result<()> {
    if !authorities.is_empty() {
        let certificates: Vec<_> = authorities.iter().map(|der| BASE64_STANDARD.encode(der)).collect();
        let preferences = json!({ "certificates": { "ca_certificates": certificates } });
        std::fs::create_dir(profile.join("Default"))?;
        std::fs::write(profile.join("Default/Preferences"), preferences.to_string())?;
    }
    Ok(())
}

fn devtools_address(lines: &mut impl Iterator<Item = Vec<u8>>) -> Result<String> {
    let mut said = Vec::new();
    for line in lines {
        let line = String::from_utf8_lossy(&line).trim().to_string();
        if let Some(address) = line.strip_prefix("DevTools listening on ") {
            return Ok(address.into());
        }
        said.extend((!line.is_empty()).then_some(line));
    }
    // A stack trace, and the complaints of its crash reporter, follow the line that says why.
    let is_a_complaint = |line: &&String| line.contains("ERROR") && !line.contains("crashpad");
    let why = said.iter().find(|line| line.contains("FATAL")).or_else(|| said.iter().rfind(is_a_complaint));
    bail!("it exited after saying {}", why.or(said.last()).map_or("nothing", String::as_str))
}

fn candidates(given: Option<&Path>) -> Result<Vec<PathBuf>> {
    if let Some(path) = given {
        let missing = |_| anyhow!("no browser at {}; pass the path of Chromium or Chrome to --browser", path.display());
        return Ok(vec![which::which(path).map_err(missing)?]);
    }
    let installed: IndexSet<_> = NAMES.iter().chain(USUAL_PLACES).filter_map(|name| which::which(name).ok()).collect();
    Ok(installed.into_iter().collect())
}

pub fn find(given: Option<&Path>) -> Result<PathBuf> {
    candidates(given)?.into_iter().next().context(NONE_FOUND)
}

#[cfg(unix)]
fn confine(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: geteuid has no preconditions.
    if unsafe { libc::geteuid() } == 0 {
        command.arg("--no-sandbox");
    }
    // In a group of its own, Ctrl-C reaches only us, and one signal ends all of its processes.
    command.process_group(0);
    #[cfg(target_os = "linux")]
    // SAFETY: prctl is async-signal-safe and touches no memory.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg(not(unix))]
fn confine(_: &mut Command) {}

/// A shell that waits for our end of a pipe to close, which it does however we die, and then clears up.
fn cleaner(browser: &Child, profile: &Path) -> Option<Child> {
    let script = r#"read _; kill -s KILL -- "-$1"; for _ in 1 2 3; do rm -rf -- "$2"; sleep 1; done"#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "explore-cleanup", &browser.id().to_string()]).arg(profile);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: the child is not yet reaped, so its id still names the group that we made.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        for child in self.cleaner.iter_mut().chain([&mut self.child]) {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_start_shows_the_line_that_says_why() {
        let said =
            ["[1:ERROR:bus.cc] no bus", "[1:FATAL:zygote.cc] No usable sandbox!", "#0 0x55d", "[end of stack trace]"];
        let error = devtools_address(&mut said.into_iter().map(Vec::from)).unwrap_err();
        assert!(error.to_string().ends_with("No usable sandbox!"));
    }
}
