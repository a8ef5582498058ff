//! Key names and chords, such as `Enter` or `Shift+Tab`, as DevTools key events.

use anyhow::{Context, Result, bail};
use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType};
use chromiumoxide::keys::get_key_definition;

const SHIFT: i64 = 8;

/// The key going down and coming up.
pub fn events(chord: &str) -> Result<[DispatchKeyEventParams; 2]> {
    let (held, name) = chord.rsplit_once('+').filter(|(_, name)| !name.is_empty()).unwrap_or(("", chord));
    let modifiers = held.split('+').filter(|name| !name.is_empty()).map(modifier).sum::<Result<i64>>()?;
    let key = get_key_definition(if name == "Space" { " " } else { name })
        .with_context(|| format!("unknown key \"{name}\""))?;
    let text = key.text.or((key.key.chars().count() == 1).then_some(key.key)).filter(|_| modifiers & !SHIFT == 0);
    let event = |kind, text: Option<&str>| DispatchKeyEventParams {
        modifiers: Some(modifiers),
        key: Some(key.key.into()),
        code: Some(key.code.into()),
        windows_virtual_key_code: Some(key.key_code),
        text: text.map(Into::into),
        ..DispatchKeyEventParams::new(kind)
    };
    let down = if text.is_some() { DispatchKeyEventType::KeyDown } else { DispatchKeyEventType::RawKeyDown };
    Ok([event(down, text), event(DispatchKeyEventType::KeyUp, None)])
}

fn modifier(name: &str) -> Result<i64> {
    Ok(match name {
        "Alt" => 1,
        "Control" => 2,
        "Meta" => 4,
        "Shift" => SHIFT,
        _ => bail!("unknown modifier \"{name}\"; use Alt, Control, Meta or Shift"),
    })
}
