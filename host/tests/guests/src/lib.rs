//! One lens or oracle for each way to misbehave.

use explore_sdk::{
    Action, Element, Judgement, Lens, LensInfo, Oracle, OracleInfo, Page, Probe, Script, ScriptResult, Step, setting,
};
use std::hint::black_box;
use wasi::sockets::{network::IpAddressFamily, tcp_create_socket::create_tcp_socket};

wit_bindgen::generate!({ path: "wasi.wit", world: "test:guests/prying", generate_all });

struct Rogue(&'static str, fn(&Element) -> Vec<Probe>);

impl Lens for Rogue {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic(self.0, "plugins behave")
            .on_request()
            .companions(&["feature"])
            .keywords(&["access-control"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        (self.1)(&page.element(0).expect("a page has a body"))
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        if script.plan() == "trespass" {
            script.act(Action::navigate(&setting("url").unwrap_or_default()))?;
        }
        loop {
            script.act(Action::reload())?;
        }
    }
}

fn reload(body: &Element) -> Probe {
    Probe::new(body, "reload", "because").act(Action::reload())
}

fn spin(_: &Element) -> Vec<Probe> {
    loop {
        black_box(());
    }
}

fn hoard(_: &Element) -> Vec<Probe> {
    loop {
        black_box(vec![1_u8; 16 << 20].leak());
    }
}

fn recurse(body: &Element) -> Vec<Probe> {
    black_box(black_box(recurse as fn(&Element) -> Vec<Probe>)(body))
}

fn open_file(_: &Element) -> Vec<Probe> {
    panic!("{} folders can be opened", wasi::filesystem::preopens::get_directories().len())
}

fn open_socket(_: &Element) -> Vec<Probe> {
    panic!("a socket gives {:?}", create_tcp_socket(IpAddressFamily::Ipv4).map(drop).map_err(|error| error.name()))
}

fn look_around(_: &Element) -> Vec<Probe> {
    panic!(
        "{} variables at time {}",
        wasi::cli::environment::get_environment().len(),
        wasi::clocks::monotonic_clock::now()
    )
}

fn sleep(_: &Element) -> Vec<Probe> {
    wasi::clocks::monotonic_clock::subscribe_duration(3_600_000_000_000).block();
    Vec::new()
}

fn flood(body: &Element) -> Vec<Probe> {
    let bare = Probe { once_per: String::new(), intent: String::new(), cites: Vec::new(), ..Probe::new(body, "", "") };
    vec![bare; 1_000_000]
}

fn trespass(body: &Element) -> Vec<Probe> {
    let direct =
        Probe::new(body, "leave at once", "because").act(Action::navigate(&setting("url").unwrap_or_default()));
    vec![direct, Probe::new(body, "leave by script", "because").scripted("trespass")]
}

/// Carries out the actions of its `plan` setting, which are `KIND=VALUE` between commas.
fn puppet(body: &Element) -> Vec<Probe> {
    let action = |text: &str| {
        text.split_once('=').map_or_else(|| Action::new(text, None, ""), |(kind, value)| Action::new(kind, None, value))
    };
    let probe = Probe::new(body, "follow the plan", "because").once_per(explore_sdk::OncePer::App).priority(1.0);
    vec![setting("plan").unwrap_or_default().split(',').map(action).fold(probe, Probe::act)]
}

struct Crashing;

impl Oracle for Crashing {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("crashing", "never says").level(explore_sdk::Level::Off)
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        judgement.checked();
        assert!(step.lens().is_empty(), "cannot judge a real step");
    }
}

explore_sdk::plugin!(
    lenses: [
        Rogue("spin", spin),
        Rogue("hoard", hoard),
        Rogue("trap", |_| panic!("lost my marbles")),
        Rogue("recurse", recurse),
        Rogue("open-file", open_file),
        Rogue("open-socket", open_socket),
        Rogue("look-around", look_around),
        Rogue("sleep", sleep),
        Rogue("flood", flood),
        Rogue("phantom", |body| vec![Probe { cites: vec![9999], ..reload(body) }]),
        Rogue("groundless", |body| vec![Probe { cites: Vec::new(), ..reload(body) }]),
        Rogue("puppet", puppet),
        Rogue("trespass", trespass),
        Rogue("tireless", |body| vec![Probe::new(body, "reload for ever", "because").scripted("reload")]),
    ],
    oracles: [Crashing],
);
