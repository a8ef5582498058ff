//! An address taken apart, with a fragment that is a route read like the rest.

use crate::model::page::{address_of, decoded, is_id};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use url::{Url, form_urlencoded};

/// Stands between the segments of the path and those of the fragment.
const FRAGMENT: &str = "#";

pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

pub struct Address {
    /// Decoded, and none is empty.
    pub segments: Vec<String>,
    pub query: Vec<(String, String)>,
}

impl Address {
    /// `view_fragment` is one that names a view although it does not look like a path.
    pub fn parse(url: &str, view_fragment: &str) -> Option<Self> {
        Url::parse(url).ok().filter(Url::has_host)?;
        let whole = address_of(url) + view_fragment;
        let mut address = Self { segments: Vec::new(), query: Vec::new() };
        for (index, part) in whole.splitn(2, '#').enumerate() {
            let (path, query) = part.split_once('?').unwrap_or((part, ""));
            let segments =
                Vec::from_iter(path.split('/').filter(|it| !it.is_empty()).map(|it| decoded(it).into_owned()));
            address.segments.extend((index > 0 && !segments.is_empty()).then(|| FRAGMENT.into()));
            address.segments.extend(segments);
            address.query.extend(form_urlencoded::parse(query.as_bytes()).into_owned());
        }
        Some(address)
    }

    /// Names the segments up to and with one.
    pub fn up_to(&self, at: usize) -> u64 {
        hash(&self.segments[..self.segments.len().min(at + 1)])
    }

    /// The positions at which another path differs. All of them, if it has another length.
    pub fn differences(&self, other: &Self) -> Vec<usize> {
        if self.segments.len() != other.segments.len() {
            return (0..3).collect();
        }
        (0..self.segments.len()).filter(|at| self.segments[*at] != other.segments[*at]).collect()
    }

    /// With `{id}` for each id, and for each segment that is said to be data.
    pub fn path_with(&self, is_data: impl Fn(usize) -> bool) -> String {
        let segments =
            self.segments.iter().enumerate().map(|(at, it)| if is_id(it) || is_data(at) { "{id}" } else { it });
        format!("/{}", Vec::from_iter(segments).join("/"))
    }
}
