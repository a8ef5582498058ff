//! Joins the snapshots of a page's frames into one tree.

use crate::model::page::{FOREIGN_FRAME, Snapshot, States};
use std::collections::HashMap;

/// The id of a frame's script context.
pub type FrameId = u32;
pub const TOP: FrameId = 0;
/// A handle is its frame's id in the high bits, and the frame's own number for the element in these.
const LOCAL_BITS: u32 = 20;
/// The in-page script gives a frame's element this attribute, with the frame's position in the frame tree.
const POSITION: &str = "frame-position";

pub struct Frame {
    pub id: FrameId,
    pub is_own: bool,
    pub content: Snapshot,
}

pub fn split(handle: u32) -> (FrameId, u32) {
    (handle >> LOCAL_BITS, handle % (1 << LOCAL_BITS))
}

pub fn join(frame: FrameId, local: u32) -> u32 {
    frame << LOCAL_BITS | local
}

/// Puts each visible frame's nodes under its element, and returns that element's handle for each.
pub fn stitch(page: &mut Snapshot, mut frames: Vec<Frame>) -> HashMap<FrameId, u32> {
    frames.sort_by_key(|frame| frame.content.frame_position.len());
    let mut owners = HashMap::new();
    for Frame { id, is_own, mut content } in frames {
        let is_owner = |node: &crate::model::page::Node| {
            node.is(States::VISIBLE) && node.attribute(POSITION) == Some(&content.frame_position)
        };
        let Some(owner) = page.nodes.iter().position(is_owner) else { continue };
        // Another site's frame matters for its form; without one it is an advert or a video.
        let matters = is_own || content.nodes.iter().any(|node| node.is(States::FIELD | States::VISIBLE));
        if !matters || id >= 1 << (u32::BITS - LOCAL_BITS) {
            continue;
        }
        let (start, count) = (owner + 1, content.nodes.len());
        for parent in page.nodes.iter_mut().filter_map(|node| node.parent.as_mut()).filter(|parent| **parent >= start) {
            *parent += count;
        }
        let [x, y, ..] = page.nodes[owner].rect;
        for node in &mut content.nodes {
            node.handle |= id << LOCAL_BITS;
            node.parent = Some(node.parent.map_or(owner, |parent| parent + start));
            node.style = node.style.map(|index| index + page.styles.len());
            node.rect = [node.rect[0].saturating_add(x), node.rect[1].saturating_add(y), node.rect[2], node.rect[3]];
        }
        if !is_own {
            page.nodes[owner].attributes.push((FOREIGN_FRAME.into(), String::new()));
        }
        owners.insert(id, page.nodes[owner].handle);
        page.nodes.splice(start..start, content.nodes);
        page.styles.extend(content.styles);
        page.changes.extend(content.changes);
        page.events.extend(content.events);
        page.polled.extend(content.polled);
    }
    owners
}
