//! Finds secrets in a text, however they are escaped and also where only their start shows.
//!
//! Escapes mix and nest in more ways than can be listed, so the text is unescaped and not the secret escaped.

use aho_corasick::AhoCorasick;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

pub const SHORTEST: usize = 6;
/// As in an address within the query of an address within JSON within HTML.
const DEEPEST_ESCAPE: usize = 4;
/// A start that is only letters and shorter than this may be an ordinary word, as in "Administrator1".
const LONGEST_WORD: usize = 14;
/// A shorter start counts only where the text breaks off, so that "billing-secret" does not hide "billing-plans".
const SURELY_NO_CHANCE: usize = 12;

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"%[[:xdigit:]]{2}",
        r"[%\\]u[dD][89abAB][[:xdigit:]]{2}[%\\]u[[:xdigit:]]{4}",
        r"[%\\]u[[:xdigit:]]{4}",
        r"\\x[[:xdigit:]]{2}",
        r"\\[[:punct:]nrt]",
        r"&(?:#[0-9]{1,7}|#[xX][[:xdigit:]]{1,6}|amp|lt|gt|quot|apos);",
    ];
    Regex::new(&forms.join("|")).expect("the pattern is fixed")
});

/// The bytes that one match of `ESCAPE` stands for.
fn unescape(escape: &str) -> Option<Vec<u8>> {
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok();
    let code = match escape.as_bytes() {
        [b'%' | b'\\', b'u', ..] => {
            let units: Vec<_> = escape.split(['%', '\\', 'u']).filter_map(hex).map(|unit| unit as u16).collect();
            return Some(String::from_utf16(&units).ok()?.into());
        }
        [b'%', ..] | [b'\\', b'x', ..] => return Some(vec![hex(&escape[escape.len() - 2..])? as u8]),
        br"\n" => '\n'.into(),
        br"\r" => '\r'.into(),
        br"\t" => '\t'.into(),
        [b'\\', itself] => (*itself).into(),
        b"&amp;" => '&'.into(),
        b"&lt;" => '<'.into(),
        b"&gt;" => '>'.into(),
        b"&quot;" => '"'.into(),
        b"&apos;" => '\''.into(),
        [_, _, b'x' | b'X', ..] => hex(&escape[3..escape.len() - 1])?,
        _ => escape[2..escape.len() - 1].parse().ok()?,
    };
    Some(char::from_u32(code)?.to_string().into())
}

/// A text with some layers of escapes undone.
struct Reading {
    /// A form writes a space as `+`, so both are a space here.
    bytes: Vec<u8>,
    /// For each escape that the latest pass undid: where it ends here, and where it ended before.
    shifts: Vec<(usize, usize)>,
}

impl Reading {
    fn new(mut bytes: Vec<u8>, shifts: Vec<(usize, usize)>) -> Self {
        if bytes.contains(&b'+') {
            bytes.iter_mut().filter(|byte| **byte == b'+').for_each(|byte| *byte = b' ');
        }
        Self { bytes, shifts }
    }

    /// The text as it is, and then with one more layer undone each time.
    fn all_of(text: &[u8]) -> Vec<Self> {
        std::iter::successors(Some(Self::new(text.into(), Vec::new())), Self::unescaped)
            .take(DEEPEST_ESCAPE + 1)
            .collect()
    }

    fn unescaped(&self) -> Option<Self> {
        let (mut bytes, mut shifts, mut done) = (Vec::new(), Vec::new(), 0);
        for escape in ESCAPE.find_iter(&self.bytes) {
            let Some(meant) = str::from_utf8(escape.as_bytes()).ok().and_then(unescape) else { continue };
            bytes.extend_from_slice(&self.bytes[done..escape.start()]);
            bytes.extend(meant);
            done = escape.end();
            shifts.push((bytes.len(), done));
        }
        (done > 0).then(|| Self::new([&bytes, &self.bytes[done..]].concat(), shifts))
    }

    /// Where a position was in the reading before this one.
    fn before(&self, position: usize) -> usize {
        let passed = &self.shifts[..self.shifts.partition_point(|(end, _)| *end <= position)];
        passed.last().map_or(position, |(end, earlier_end)| position - end + earlier_end)
    }
}

#[derive(PartialEq)]
struct Spelling {
    bytes: Vec<u8>,
    /// How much of its start gives it away.
    least: usize,
}

impl Spelling {
    /// How much of it the text starts with, if that is enough.
    fn length_at(&self, text: &[u8]) -> Option<usize> {
        let length = self.bytes.iter().zip(text).take_while(|(own, other)| own == other).count();
        // Nor does one more character make a secret of a word, as in a field named "password1".
        let word = if length + 1 < self.bytes.len() { length - 1 } else { length };
        let could_be_words =
            length < LONGEST_WORD && text[..word].iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b' ');
        let breaks_off = text.get(length).is_none_or(|next| !next.is_ascii_alphanumeric());
        let is_a_long_start = length >= self.least && !could_be_words && (breaks_off || length >= SURELY_NO_CHANCE);
        (length == self.bytes.len() || is_a_long_start).then_some(length)
    }
}

/// The spellings of some secrets.
#[derive(Default)]
pub struct Spellings {
    all: Vec<Spelling>,
    /// Finds the first bytes of each.
    starts: Option<AhoCorasick>,
}

impl Spellings {
    /// `least` is how much of its start gives the secret away.
    pub fn add(&mut self, secret: &str, least: usize) {
        let bytes = secret.as_bytes();
        // JavaScript's `escape` and `btoa`, and the forms of old pages, do not use UTF-8.
        let (latin, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(secret);
        for bytes in [bytes, if is_lossy { bytes } else { &latin }] {
            self.insert(bytes, least);
            let encoded = in_base64(bytes).chain([hex::encode(bytes), hex::encode_upper(bytes)]);
            encoded.for_each(|text| self.insert(text.as_bytes(), (2 * least).max(16)));
        }
        let starts = AhoCorasick::new(self.all.iter().map(|it| &it.bytes[..SHORTEST]));
        self.starts = Some(starts.expect("the patterns are few and short"));
    }

    /// What looks like an escape within a secret is undone along with those around it.
    fn insert(&mut self, bytes: &[u8], least: usize) {
        for Reading { bytes, .. } in Reading::all_of(bytes) {
            let spelling = Spelling { bytes, least };
            if spelling.bytes.len() >= SHORTEST && !self.all.contains(&spelling) {
                self.all.push(spelling);
            }
        }
    }

    /// The parts of the text that spell a secret, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let Some(starts) = self.starts.as_ref().filter(|_| text.len() >= SHORTEST) else { return Vec::new() };
        let (readings, mut found) = (Reading::all_of(text.as_bytes()), Vec::new());
        for (depth, Reading { bytes, .. }) in readings.iter().enumerate() {
            let in_text = |position| readings[..=depth].iter().rfold(position, |at, reading| reading.before(at));
            for hit in starts.find_overlapping_iter(bytes) {
                if let Some(length) = self.all[hit.pattern().as_usize()].length_at(&bytes[hit.start()..]) {
                    let (start, end) = (in_text(hit.start()), in_text(hit.start() + length));
                    found.push(text.floor_char_boundary(start)..text.ceil_char_boundary(end));
                }
            }
        }
        found.sort_by_key(|part| part.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        found
    }
}

/// Alone, and at each of the three offsets that it can have within a longer text such as `user:password`.
fn in_base64(secret: &[u8]) -> impl Iterator<Item = String> {
    [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD].into_iter().flat_map(move |engine| {
        let within = [0, 1, 2].map(|offset: usize| {
            let encoded = engine.encode([&[0, 0][..offset], secret].concat());
            encoded[(offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6].to_string()
        });
        within.into_iter().chain([engine.encode(secret)])
    })
}
