//! Why the shards stopped and what they covered, taken together.

use super::Shards;
use crate::findings::store::log::{Covered, Row, Stop, StopKind};
use crate::model::shard::Shard;
use crate::model::verdict::Table;
use indexmap::IndexMap;

impl Shards {
    /// The whole is only as complete as its least complete share.
    pub(super) fn stop_reason(&self) -> Stop {
        let count = self.first().0.count;
        let stop_of = |shard| match self.0.get(&shard).map(|run| run.stop_reason.clone()) {
            Some(Some(stop)) => (shard, stop),
            Some(None) => (shard, Stop::new(StopKind::Error, "it was killed before its end")),
            None => (shard, Stop::new(StopKind::Error, "its session is missing")),
        };
        let stops: Vec<_> = (1..=count).map(|index| stop_of(Shard { index, count })).collect();
        let kind = stops.iter().map(|(_, stop)| stop.kind).max().unwrap_or(StopKind::Error);
        Stop::new(kind, self.by_shard(stops.iter().map(|(shard, stop)| (shard, &stop.detail)).collect()))
    }

    pub(super) fn coverage(&self) -> Vec<Row> {
        let mut items: IndexMap<_, Vec<_>> = IndexMap::new();
        for (shard, run) in self.iter() {
            run.coverage.iter().for_each(|row| items.entry((&row.kind, &row.item)).or_default().push((shard, row)));
        }
        let join = |((kind, item), rows): ((&String, _), Vec<(_, &Row)>)| {
            let status = together(kind, rows.iter().map(|(_, row)| row.status).collect());
            Row::new(kind, item, status, self.by_shard(rows.iter().map(|(shard, row)| (*shard, &row.detail)).collect()))
        };
        let count = self.first().0.count;
        let has_no_ending = |shard: &Shard| self.0.get(shard).is_none_or(|run| run.stop_reason.is_none());
        let unknown = (1..=count).map(|index| Shard { index, count }).filter(has_no_ending);
        let unknown = unknown.map(|it| Row::new("run", format!("shard {it}"), Covered::NotReached, "it has no ending"));
        unknown.chain(items.into_iter().map(join)).collect()
    }

    pub(super) fn tables(&self) -> Vec<Table> {
        let mut tables = IndexMap::new();
        for table in self.0.values().flat_map(|run| &run.tables) {
            let known = tables.entry((&table.title, &table.header)).or_insert_with(|| table.clone());
            known.rows.extend(Vec::from_iter(table.rows.iter().filter(|row| !known.rows.contains(row)).cloned()));
        }
        tables.into_values().collect()
    }

    /// What all shards say is said once.
    fn by_shard(&self, details: Vec<(&Shard, &String)>) -> String {
        if details.len() == self.0.len() && details.iter().all(|(_, detail)| *detail == details[0].1) {
            return details[0].1.clone();
        }
        Vec::from_iter(details.iter().map(|(shard, detail)| format!("shard {shard}: {detail}"))).join("; ")
    }
}

/// One shard is enough to reach a place or to exercise an oracle, but each has its own share of a lens's probes.
fn together(kind: &str, mut statuses: Vec<Covered>) -> Covered {
    statuses.sort();
    statuses.dedup();
    match (kind, statuses.as_slice()) {
        (_, [only])
        | ("scope" | "endpoint" | Row::FORM | Row::RULE, [only, ..])
        | ("oracle", [only, Covered::NotReached]) => *only,
        _ => Covered::Partial,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Covered::*;

    #[test]
    fn what_failed_or_was_left_in_one_shard_is_not_done() {
        assert_eq!(together("scope", vec![NotReached, Done]), Done);
        assert_eq!(together("oracle", vec![NotReached, Done]), Done);
        assert_eq!(together("oracle", vec![Done, Blocked]), Partial);
        assert_eq!(together("lens", vec![Done, NotReached]), Partial);
    }
}
