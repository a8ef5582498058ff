//! One of several runs that split a charter between them.

use crate::model::page::digest;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Every shard gives the same answer on every machine, so they need no coordinator.
    pub fn owns(self, name: &str) -> bool {
        u32::from_str_radix(&digest(name, 8), 16).is_ok_and(|hash| hash % self.count + 1 == self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard.filter(|it| (1..=it.count).contains(&it.index)).ok_or("write I/N with I from 1 to N, such as 1/4")
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_one_owner() {
        for name in ["/cart", "/orders/{id}", "", "訂單"] {
            assert_eq!((1..=3).filter(|index| Shard { index: *index, count: 3 }.owns(name)).count(), 1);
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/2".parse(), Ok(Shard { index: 2, count: 2 }));
        for text in ["0/2", "3/2", "1/0", "1", "a/b", "-1/2"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
