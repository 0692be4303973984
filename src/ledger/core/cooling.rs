//! Which records may leave memory for a file, and putting the file's item in their place. No fact changes by that.

use std::sync::Arc;

use crate::{
    bits::Tile,
    cold::{Contents, Fingerprint, Item, Page, SharedPage},
    ledger::{Activity, Day, Ledger, LedgerSnapshot, Record, RecordKey, SetKey},
};

/// A handle to a file would save little of a smaller record.
pub const LEAST_COLD_BYTES: u64 = 512;

#[derive(Clone, Copy)]
pub struct Cooling {
    /// The first day that stays in memory.
    pub before: Day,
    pub least_bytes: u64,
    /// Also cold tiles that have been changed a little, so that their files lose the bits that were cleared.
    pub rewrites: bool,
}

impl RecordKey {
    /// The day of a tile or a page, if it is one that may be cold. Swaps are all read at each start.
    pub fn day_to_cool(&self) -> Option<Day> {
        match self {
            RecordKey::ActivityTile(_, SetKey::Day(day, mark), _) if !mark.is_swap() => Some(*day),
            RecordKey::Facts(_, day, _) => Some(*day),
            RecordKey::SeenLines(page) => page.day,
            _ => None,
        }
    }
}

impl Record {
    /// `None` for what is never cold.
    pub fn contents(&self) -> Option<Contents> {
        match self {
            Record::Tile(tile) => Some(tile.contents()),
            Record::Facts(page) => Some(page.contents()),
            Record::SeenLines(page) => Some(page.contents()),
            _ => None,
        }
    }

    /// What cooling it would free.
    pub fn bytes_in_memory(&self) -> u64 {
        match self {
            Record::Tile(tile) => tile.bytes_in_memory(),
            Record::Facts(page) => page.bytes(),
            Record::SeenLines(page) => Page::bytes(&**page),
            _ => 0,
        }
    }

    /// That of its `contents`.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        if let Record::Tile(tile) = self { Some(tile.fingerprint()) } else { Some(self.contents()?.fingerprint()) }
    }
}

impl Activity {
    fn records_to_cool(&self, cooling: Cooling) -> impl Iterator<Item = (RecordKey, u64)> {
        self.recorded_days(Day::FIRST.through(cooling.before - 1)).flat_map(move |(day, marks)| {
            let is_due = move |tile: &Tile| {
                let least = if cooling.rewrites && tile.is_cold() { 1 } else { cooling.least_bytes };
                tile.bytes_in_memory() >= least
            };
            let tiles = marks.all_sets().filter(|(mark, _)| !mark.is_swap()).flat_map(move |(mark, users)| {
                users.tiles().filter(move |(_, tile)| is_due(tile)).map(move |(number, tile)| {
                    let key = RecordKey::ActivityTile(self.name.clone(), SetKey::Day(day, mark.clone()), *number);
                    (key, tile.bytes_in_memory())
                })
            });
            let pages = marks.facts.0.iter().map(|(number, page)| (*number, page.bytes_in_memory()));
            let pages = pages.filter(move |(_, bytes)| *bytes >= cooling.least_bytes);
            tiles.chain(pages.map(move |(page, bytes)| (RecordKey::Facts(self.name.clone(), day, page), bytes)))
        })
    }
}

impl LedgerSnapshot {
    /// Each with the bytes that it has in memory.
    pub fn records_to_cool(&self, cooling: Cooling) -> impl Iterator<Item = (RecordKey, u64)> {
        let lines = self.access.seen.0.iter().filter(move |(key, page)| {
            key.day.is_some_and(|day| day < cooling.before) && page.bytes_in_memory() >= cooling.least_bytes
        });
        let lines = lines.map(|(key, page)| (RecordKey::SeenLines(key.clone()), page.bytes_in_memory()));
        self.activities.iter().flat_map(move |activity| activity.records_to_cool(cooling)).chain(lines)
    }
}

impl Ledger {
    /// Puts the item in the place of a record whose contents it has, unless that was written since the snapshot.
    pub fn cool(&mut self, key: &RecordKey, then: &LedgerSnapshot, item: Arc<Item>) -> Option<()> {
        let activities = |name| then.activities.0.get(name).zip(self.activities.0.get(name));
        let is_unchanged = match key {
            RecordKey::ActivityTile(name, set, tile) => {
                let (then, now) = activities(name)?;
                then.set(set).tile(*tile)?.is_same_as(now.set(set).tile(*tile)?)
            }
            RecordKey::Facts(name, day, page) => {
                let (then, now) = activities(name)?;
                then.facts(*day)?.0.get(page)? == now.facts(*day)?.0.get(page)?
            }
            RecordKey::SeenLines(page) => then.access.seen.0.get(page)? == self.access.seen.0.get(page)?,
            _ => false,
        };
        is_unchanged.then(|| self.put_cold(key, item))?
    }

    /// The item is the record from now on. `None` for a key whose records are never cold.
    pub fn put_cold(&mut self, key: &RecordKey, item: Arc<Item>) -> Option<()> {
        match key {
            RecordKey::ActivityTile(name, set, number) => {
                let activity = self.activity_or_new(name);
                activity.edit_set(set, |users| users.set_tile(*number, Some(Tile::cold(item, users.tile(*number)))));
                activity.has_cold_days = true;
            }
            RecordKey::Facts(name, day, number) => {
                let activity = self.activity_or_new(name);
                activity
                    .edit_facts(*day, |facts| _ = facts.0.insert(*number, SharedPage::cold(item, facts.0.get(number))));
                activity.has_cold_days = true;
            }
            RecordKey::SeenLines(key) => {
                let pages = &mut self.access_mut().seen.0;
                pages.insert(key.clone(), SharedPage::cold(item, pages.get(key)));
            }
            _ => return None,
        }
        Some(())
    }
}
