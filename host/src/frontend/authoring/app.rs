//! The small app that a live case runs against, on loopback.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tower_http::services::{ServeDir, ServeFile};
use url::Url;

const TIME_TO_START: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[serde(untagged, expecting = "`live` takes a page, a folder or a URL, or {run: COMMAND}")]
pub(super) enum Live {
    /// A shell command that serves the app at `$PORT`.
    Command {
        run: String,
    },
    Place(String),
}

/// It stops when this is dropped.
pub(super) enum App {
    Elsewhere,
    Served(tokio::task::JoinHandle<std::io::Result<()>>),
    Started(std::process::Child),
}

impl Live {
    /// `folder` has the file of the case.
    pub async fn start(&self, folder: &Path) -> Result<(Url, App)> {
        if let Self::Place(url) = self
            && url.contains("://")
        {
            return Ok((url.parse()?, App::Elsewhere));
        }
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        let app = match self {
            Self::Place(path) => serve(folder.join(path), listener)?,
            Self::Command { run } => {
                drop(listener);
                launch(run, folder, address).await?
            }
        };
        Ok((format!("http://{address}/").parse()?, app))
    }
}

fn serve(path: PathBuf, listener: TcpListener) -> Result<App> {
    ensure!(path.exists(), "`live` names {}, which is not there", path.display());
    let router = match path.is_dir() {
        true => axum::Router::new().fallback_service(ServeDir::new(path)),
        false => axum::Router::new()
            .route_service("/", ServeFile::new(&path))
            .fallback_service(ServeDir::new(path.with_file_name("."))),
    };
    Ok(App::Served(tokio::spawn(axum::serve(listener, router).into_future())))
}

async fn launch(line: &str, folder: &Path, address: std::net::SocketAddr) -> Result<App> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let (mut command, printed) = (std::process::Command::new(shell), tempfile::NamedTempFile::new()?);
    command.args([flag, line]).current_dir(folder).env("PORT", address.port().to_string()).stdin(Stdio::null());
    command.stdout(printed.as_file().try_clone()?).stderr(printed.as_file().try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut app = App::Started(command.spawn().with_context(|| format!("cannot run `{line}`"))?);
    let deadline = tokio::time::Instant::now() + TIME_TO_START;
    while TcpStream::connect(address).await.is_err() {
        let has_ended = if let App::Started(child) = &mut app { child.try_wait()?.is_some() } else { false };
        if has_ended || deadline < tokio::time::Instant::now() {
            let mut text = Vec::new();
            printed.reopen()?.take(2000).read_to_end(&mut text)?;
            bail!("`{line}` did not come to serve at $PORT; it printed:\n{}", String::from_utf8_lossy(&text).trim());
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok(app)
}

impl Drop for App {
    fn drop(&mut self) {
        match self {
            Self::Elsewhere => {}
            Self::Served(task) => task.abort(),
            Self::Started(child) => {
                #[cfg(unix)]
                // SAFETY: it only sends a signal, to the group that `launch` has made.
                unsafe {
                    libc::killpg(child.id() as libc::pid_t, libc::SIGKILL);
                }
                let _ = child.kill().and_then(|()| child.wait());
            }
        }
    }
}
