//! Carries out actions as real mouse and key events.

use super::frames::{self, FrameId, TOP};
use super::keys;
use super::page::Page;
use crate::model::action::{Action, Verb};
use crate::model::page::{Node, States};
use crate::transport::driver::{Miss, NetworkFault, Timers};
use anyhow::{Context, Result, bail};
use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType, InsertTextParams, MouseButton,
};
use chromiumoxide::cdp::browser_protocol::page;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// The page gives up before this, unless its script has been tampered with or starts over in a new document.
const COVER_LIMIT: Duration = Duration::from_secs(6);
/// Long enough for a tooltip to close once the pointer has left.
const HOVER_LIMIT: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Point {
    x: f64,
    y: f64,
    /// The point is on the container, which shows the target while it is hovered.
    #[serde(default)]
    reveals: bool,
}

/// What the in-page script found.
#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Aim {
    At(Point),
    Gone,
    OutOfReach,
    Covered {
        by: String,
        /// A timer or an animation is under way, which may take the cover away.
        may_pass: bool,
    },
}

impl Page {
    pub async fn dispatch(&self, action: &Action, target: Option<&Node>) -> Result<()> {
        let target = || target.context("the action needs a target");
        let value = action.value.as_str();
        // Leaving a field goes on from the action before, whose timers must still be waited for.
        if action.target.is_none() && action.verb != Verb::Blur {
            self.script_everywhere("mark", json!([null])).await?;
        }
        match action.verb {
            Verb::Click | Verb::SignOut => self.click(target()?, 1).await,
            Verb::DoubleClick => self.click(target()?, 2).await,
            Verb::Check | Verb::Uncheck if target()?.is(States::CHECKED) == (action.verb == Verb::Check) => Ok(()),
            Verb::Check | Verb::Uncheck => self.click(target()?, 1).await,
            Verb::Hover => self.point_at(target()?).await.map(drop),
            // What is covered has been scrolled to all the same.
            Verb::Scroll => match self.aim_once(target()?.handle, true).await? {
                Aim::Gone => bail!(Miss::Gone),
                Aim::OutOfReach => bail!(Miss::OutOfReach),
                Aim::At(_) | Aim::Covered { .. } => Ok(()),
            },
            Verb::Fill => self.type_password(target()?, value).await,
            Verb::Press => {
                if let Ok(node) = target() {
                    self.focus(node, false).await?;
                }
                self.press(value).await
            }
            Verb::Focus => self.script_on::<Value>(target()?.handle, "focusField", json!(false)).await.map(drop),
            Verb::Blur => self.script_everywhere("dropFocus", json!([])).await,
            Verb::Navigate => self.navigate(value).await,
            Verb::Back => self.go_through_history(-1).await,
            Verb::Forward => self.go_through_history(1).await,
            Verb::Reload => self.cdp.call(page::ReloadParams::default()).await.map(drop),
            verb => bail!("{verb} is not an action on a page"),
        }
    }

    async fn navigate(&self, url: &str) -> Result<()> {
        match self.cdp.call(page::NavigateParams::new(url)).await?.error_text {
            // An error status with no body is still an answer.
            Some(code) if code != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => {
                bail!(Miss::Unreachable { cause: fault_of(&code), code })
            }
            _ => Ok(()),
        }
    }

    async fn go_through_history(&self, offset: i64) -> Result<()> {
        let history = self.cdp.call(page::GetNavigationHistoryParams::default()).await?;
        let entry = usize::try_from(history.current_index + offset).ok().and_then(|index| history.entries.get(index));
        let entry = entry.filter(|entry| entry.url != "about:blank").context("the history has no such page")?;
        self.cdp.call(page::NavigateToHistoryEntryParams::new(entry.id)).await.map(drop)
    }

    async fn aim_once(&self, handle: u32, is_first_try: bool) -> Result<Aim> {
        let attempt = json!({ "isFirstTry": is_first_try, "skipsTimers": self.timers == Timers::Early });
        self.carry_out_of(frames::split(handle).0, self.script_on(handle, "aim", attempt).await?).await
    }

    /// Where a point of a frame is on the page.
    pub(super) async fn in_page(&self, frame: FrameId, point: Point) -> Result<Point> {
        match self.carry_out_of(frame, Aim::At(point)).await? {
            Aim::At(point) => Ok(point),
            _ => bail!(Miss::OutOfReach),
        }
    }

    /// Within a frame, the point is carried out through each frame's element, which must not be covered either.
    async fn carry_out_of(&self, mut frame: FrameId, mut aim: Aim) -> Result<Aim> {
        while let (Aim::At(point), true) = (&aim, frame != TOP) {
            let owner = *self.frame_owners.get(&frame).context("its frame left the page")?;
            aim = self.script_on(owner, "aimThrough", json!(point)).await?;
            frame = frames::split(owner).0;
        }
        Ok(aim)
    }

    /// A point that hits the target, once it is scrolled into view and nothing covers it.
    pub(super) async fn aim(&self, target: &Node) -> Result<Point> {
        let (started, mut is_first_try) = (Instant::now(), true);
        // What a timer has just sent away takes a moment to go.
        let mut hoped_at = started;
        loop {
            match self.aim_once(target.handle, std::mem::take(&mut is_first_try)).await? {
                Aim::At(point) => return Ok(point),
                Aim::Gone => bail!(Miss::Gone),
                Aim::OutOfReach => bail!(Miss::OutOfReach),
                Aim::Covered { by, may_pass } => {
                    if may_pass {
                        hoped_at = Instant::now();
                    }
                    if hoped_at.elapsed() > HOVER_LIMIT || started.elapsed() > COVER_LIMIT {
                        bail!(Miss::Covered(by))
                    }
                    // A menu or tooltip may be open only because the pointer rests on it.
                    self.mouse(DispatchMouseEventType::MouseMoved, Point { x: 0.0, y: 0.0, reveals: false }, 0).await?;
                    sleep(Duration::from_millis(50)).await;
                }
            }
        }
    }

    /// Moves the pointer onto the target. Hovering can move or reveal it, so the aim is checked again afterwards.
    async fn point_at(&self, target: &Node) -> Result<Point> {
        let mut point = self.aim(target).await?;
        for _ in 0..5 {
            self.mouse(DispatchMouseEventType::MouseMoved, point, 0).await?;
            let hovered = std::mem::replace(&mut point, self.aim(target).await?);
            if !point.reveals && !hovered.reveals {
                return Ok(point);
            }
        }
        bail!("it stays hidden")
    }

    async fn click(&self, target: &Node, clicks: i64) -> Result<()> {
        self.click_at(self.point_at(target).await?, clicks).await
    }

    pub(super) async fn click_at(&self, point: Point, clicks: i64) -> Result<()> {
        for count in 1..=clicks {
            self.mouse(DispatchMouseEventType::MousePressed, point, count).await?;
            self.mouse(DispatchMouseEventType::MouseReleased, point, count).await?;
        }
        Ok(())
    }

    /// Moves the pointer with its button held.
    pub(super) async fn drag_to(&self, point: Point) -> Result<()> {
        let event = DispatchMouseEventParams {
            button: Some(MouseButton::Left),
            buttons: Some(1),
            ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseMoved, point.x, point.y)
        };
        self.unless_frozen(self.cdp.call(event)).await.map(drop)
    }

    pub(super) async fn mouse(&self, kind: DispatchMouseEventType, point: Point, clicks: i64) -> Result<()> {
        let event = DispatchMouseEventParams {
            button: (clicks > 0).then_some(MouseButton::Left),
            click_count: Some(clicks),
            ..DispatchMouseEventParams::new(kind, point.x, point.y)
        };
        self.unless_frozen(self.cdp.call(event)).await.map(drop)
    }

    async fn focus(&self, target: &Node, select_all: bool) -> Result<()> {
        self.aim(target).await?;
        self.script_on::<Value>(target.handle, "focusField", json!(select_all)).await.map(drop)
    }

    /// At once, since a page that echoes what is typed would show all of it but its end.
    async fn type_password(&self, target: &Node, text: &str) -> Result<()> {
        self.focus(target, true).await?;
        if text.is_empty() {
            return self.press("Delete").await;
        }
        self.unless_frozen(self.cdp.call(InsertTextParams::new(text))).await?;
        self.press("End").await
    }

    /// Inserts the text at once but for its last character, whose key events some fields wait for.
    pub(super) async fn type_text(&self, text: &str) -> Result<()> {
        let ends_in_a_key = text.ends_with(|last: char| last.is_ascii_alphanumeric());
        let (inserted, typed) = text.split_at(text.len() - usize::from(ends_in_a_key));
        if !inserted.is_empty() {
            self.unless_frozen(self.cdp.call(InsertTextParams::new(inserted))).await?;
        }
        if typed.is_empty() { Ok(()) } else { self.press(typed).await }
    }

    pub(super) async fn press(&self, chord: &str) -> Result<()> {
        for event in keys::events(chord)? {
            self.unless_frozen(self.cdp.call(event)).await?;
        }
        Ok(())
    }
}

/// Chromium names a network error by its family first, as in `net::ERR_CERT_DATE_INVALID`.
fn fault_of(code: &str) -> NetworkFault {
    match code.split('_').nth(1) {
        Some("CERT") => NetworkFault::Certificate,
        Some("PROXY" | "TUNNEL") => NetworkFault::Proxy,
        _ => NetworkFault::NoAnswer,
    }
}
