//! A server-rendered app that keeps rooms, with faults that can be switched on.

use super::{Call, Reply, Site};
use parking_lot::Mutex;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    name: String,
    rate: String,
    floor: String,
    is_quiet: bool,
    notes: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    FloorNotSaved,
    RateLosesItsFraction,
    NotesNotCleared,
    SearchFindsNothing,
    DeleteDoesNothing,
    DeletesTheFirst,
    SavesSlowly,
}

#[derive(Clone)]
struct App {
    rooms: BTreeMap<usize, Room>,
    last_id: usize,
    faults: Vec<Fault>,
}

pub struct Rooms {
    pub site: Site,
    app: Arc<Mutex<App>>,
}

impl Rooms {
    pub fn with(faults: &[Fault]) -> Self {
        let app = Arc::new(Mutex::new(App { rooms: Self::seeded(), last_id: 2, faults: faults.into() }));
        let served = app.clone();
        Self { site: Site::serve(move |call| served.lock().answer(call)), app }
    }

    pub fn seeded() -> BTreeMap<usize, Room> {
        let room =
            |name: &str| Room { name: name.into(), rate: "40".into(), floor: "Ground".into(), ..Room::default() };
        [(1, room("Garden room")), (2, room("Library"))].into()
    }

    pub fn stored(&self) -> BTreeMap<usize, Room> {
        self.app.lock().rooms.clone()
    }
}

impl App {
    fn answer(&mut self, call: &Call) -> Reply {
        let (path, query) = call.path.split_once('?').unwrap_or((&call.path, ""));
        let parts: Vec<_> = path.split('/').skip(1).collect();
        let id = parts.get(1).and_then(|it| it.parse().ok()).filter(|id| self.rooms.contains_key(id));
        match (call.method.as_str(), &parts[..], id) {
            ("GET", [""], _) => Reply::redirect("/rooms"),
            ("GET", ["rooms"], _) => self.list(fields(query).remove("q").unwrap_or_default()),
            ("GET", ["rooms", "new"], _) => form("New room", &Room::default(), ""),
            ("POST", ["rooms", "new"], _) => self.save(None, &call.body),
            ("GET", ["rooms", _], Some(id)) => details(id, &self.rooms[&id]),
            ("GET", ["rooms", _, "edit"], Some(id)) => form("Edit room", &self.rooms[&id], ""),
            ("POST", ["rooms", _, "edit"], Some(id)) => self.save(Some(id), &call.body),
            ("POST", ["rooms", _, "delete"], Some(id)) => {
                if self.faults.contains(&Fault::DeletesTheFirst) {
                    self.rooms.pop_first();
                } else if !self.faults.contains(&Fault::DeleteDoesNothing) {
                    self.rooms.remove(&id);
                }
                Reply::redirect("/rooms")
            }
            _ => page("Not found", "").status(404),
        }
    }

    fn list(&self, search: String) -> Reply {
        let finds = search.is_empty() || !self.faults.contains(&Fault::SearchFindsNothing);
        let rooms =
            self.rooms.iter().filter(|(_, it)| finds && it.name.to_lowercase().contains(&search.to_lowercase()));
        let rows = String::from_iter(rooms.map(|(id, Room { name, rate, floor, .. })| {
            format!("<tr><td>East wing<td><a href=/rooms/{id}>{}</a><td>{}<td>{floor}", escaped(name), escaped(rate))
        }));
        let search = format!(
            "<form role=search><input type=search name=q aria-label=Search value=\"{}\"></form>",
            escaped(&search)
        );
        page(
            "Rooms",
            &format!(
                "<a href=/rooms/new>New room</a>{search}<table><tr><th>Wing<th>Name<th>Rate<th>Floor{rows}</table>"
            ),
        )
    }

    fn save(&mut self, id: Option<usize>, body: &str) -> Reply {
        let sent = fields(body);
        let text = |key: &str| sent.get(key).map_or("", |it| it.trim()).to_string();
        let [name, rate, floor, notes] = ["name", "rate", "floor", "notes"].map(text);
        let mut room = Room { name, rate, floor, notes, is_quiet: sent.contains_key("quiet") };
        if room.name.is_empty() {
            return form("Room", &room, "<p role=alert>Name is required.</p>").status(422);
        }
        for fault in &self.faults {
            match (fault, id) {
                (Fault::SavesSlowly, _) => std::thread::sleep(std::time::Duration::from_millis(300)),
                (Fault::FloorNotSaved, None) => room.floor = "Ground".into(),
                (Fault::RateLosesItsFraction, _) => room.rate.truncate(room.rate.find('.').unwrap_or(room.rate.len())),
                (Fault::NotesNotCleared, Some(id)) if room.notes.is_empty() => {
                    room.notes.clone_from(&self.rooms[&id].notes)
                }
                _ => {}
            }
        }
        self.last_id += usize::from(id.is_none());
        let id = id.unwrap_or(self.last_id);
        self.rooms.insert(id, room);
        Reply::redirect(&format!("/rooms/{id}"))
    }
}

fn fields(encoded: &str) -> HashMap<String, String> {
    url::form_urlencoded::parse(encoded.as_bytes()).into_owned().collect()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn page(title: &str, content: &str) -> Reply {
    Reply::html(format!(
        "<html lang=en><title>{title}</title><nav><a href=/rooms>Rooms</a></nav><main><h1>{title}</h1>{content}</main>"
    ))
}

fn details(id: usize, room: &Room) -> Reply {
    let [name, rate, notes] = [&room.name, &room.rate, &room.notes].map(|it| escaped(it));
    let facts = format!("<dl><dt>Rate<dd>{rate}<dt>Floor<dd>{}<dt>Notes<dd>{notes}</dl>", room.floor);
    let controls = format!(
        "<a href=/rooms/{id}/edit>Edit</a><form method=post action=/rooms/{id}/delete><button>Delete</button></form>"
    );
    page(&name, &(facts + &controls))
}

fn form(title: &str, room: &Room, error: &str) -> Reply {
    let [name, rate, notes] = [&room.name, &room.rate, &room.notes].map(|it| escaped(it));
    let option = |floor| format!("<option {}>{floor}", if room.floor == floor { "selected" } else { "" });
    let (floors, quiet) =
        (["Ground", "First", "Second"].map(option).concat(), if room.is_quiet { "checked" } else { "" });
    page(
        title,
        &format!(
            r#"{error}<form method=post><p><label>Name <input name=name required value="{name}"></label>
            <p><label>Rate <input name=rate type=number min=0 step=0.01 value="{rate}"></label>
            <p><label>Floor <select name=floor>{floors}</select></label>
            <p><label><input type=checkbox name=quiet {quiet}> Quiet</label>
            <p><label>Notes <textarea name=notes>{notes}</textarea></label><p><button>Save</button></form>"#
        ),
    )
}
