//! Small apps on loopback that record what reaches them.

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use explore::demo::{Bug, Shop};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Runtime;

#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    /// With its query.
    pub path: String,
    pub headers: axum::http::HeaderMap,
    pub body: String,
}

impl Call {
    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
    delay: Duration,
}

impl Reply {
    pub fn html(body: impl AsRef<str>) -> Self {
        let headers = vec![("content-type", "text/html; charset=utf-8".into())];
        Self { status: 200, headers, body: format!("<!doctype html>{}", body.as_ref()), delay: Duration::ZERO }
    }

    pub fn json(body: impl ToString) -> Self {
        Self { headers: vec![("content-type", "application/json".into())], body: body.to_string(), ..Self::html("") }
    }

    pub fn script(code: &str) -> Self {
        Self { headers: vec![("content-type", "text/javascript".into())], ..Self::json(code) }
    }

    pub fn style(sheet: &str) -> Self {
        Self { headers: vec![("content-type", "text/css".into())], ..Self::json(sheet) }
    }

    pub fn redirect(to: &str) -> Self {
        Self::html("").status(303).header("location", to)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn after_ms(self, delay: u64) -> Self {
        Self { delay: Duration::from_millis(delay), ..self }
    }
}

pub struct Site {
    /// With a closing slash.
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
    _runtime: Runtime,
}

impl Site {
    pub fn serve(answer: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let (answer, calls) = (Arc::new(answer), Arc::new(Mutex::new(Vec::new())));
        let record = calls.clone();
        let handler = move |request: Request| async move {
            let (head, body) = request.into_parts();
            let body =
                String::from_utf8_lossy(&axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default()).into();
            let call =
                Call { method: head.method.to_string(), path: head.uri.to_string(), headers: head.headers, body };
            let reply = answer(&call);
            record.lock().push(call);
            tokio::time::sleep(reply.delay).await;
            let response = reply.headers.iter().fold(Response::builder(), |it, (name, value)| it.header(*name, value));
            response.status(reply.status).body(Body::from(reply.body)).unwrap()
        };
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        Self { url, calls, _runtime: runtime }
    }

    /// A start page, and a plain page at every other address.
    pub fn page(html: impl Into<String>) -> Self {
        let html = html.into();
        Self::serve(move |call| Reply::html(if call.path == "/" { &html } else { "<h1>Another page</h1>" }))
    }

    /// `HOST:PORT`.
    pub fn host(&self) -> &str {
        self.url.trim_start_matches("http://").trim_end_matches('/')
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().iter().filter(|call| call.path != "/favicon.ico").cloned().collect()
    }

    pub fn lines(&self) -> Vec<String> {
        self.calls().iter().map(Call::line).collect()
    }

    pub fn writes(&self) -> Vec<String> {
        self.calls().iter().filter(|call| call.method != "GET").map(Call::line).collect()
    }

    #[track_caller]
    pub fn assert_got(&self, line: &str) {
        assert!(self.lines().iter().any(|it| it.starts_with(line)), "no {line} in {:#?}", self.lines());
    }
}

pub struct Demo {
    pub url: String,
    _shop: Shop,
    _runtime: Runtime,
}

impl Demo {
    /// By their ids, separated by commas.
    pub fn with(bugs: &str) -> Self {
        Self::start(&Vec::from_iter(bugs.split_terminator(',').map(|id| id.parse().unwrap())))
    }

    pub fn start(bugs: &[Bug]) -> Self {
        let runtime = Runtime::new().unwrap();
        let shop = runtime.block_on(Shop::start(0, bugs)).unwrap();
        Self { url: shop.url(), _shop: shop, _runtime: runtime }
    }
}
