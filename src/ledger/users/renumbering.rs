//! Moves a backup's records to the other way of keeping numeric ids, which gives every user another number.

use std::{collections::BTreeMap, sync::Arc};

use hashbrown::HashMap;

use super::{dictionary::Dictionary, numeric_ids::NumericIds};
use crate::{
    bits::Bits,
    ledger::{
        Ledger, LedgerSnapshot, Record, RecordKey,
        access::rejected_lines::RejectedLine,
        punches::pages::{FactsPages, user_at},
    },
};

pub struct Renumbered {
    pub ledger: LedgerSnapshot,
    /// The new number of each old one.
    pub numbers: HashMap<u64, u64>,
}

/// Users keep their order. `other_users` are those that are named outside the records. `None` if a record is not of its key's kind.
pub fn renumber(records: Vec<(RecordKey, Record)>, other_users: Bits, numeric_ids: NumericIds) -> Option<Renumbered> {
    let (mut old_ids, mut users) = (Dictionary::default(), other_users);
    for (key, record) in &records {
        if let (RecordKey::TextIds(number), Record::TextIds(chunk)) = (key, record) {
            old_ids.load_chunk(*number, chunk.clone());
        }
        users.add_all(&users_in(key, record));
    }
    let mut ledger = Ledger { dictionary: Dictionary::new(numeric_ids), ..Ledger::default() };
    let new_number = |old| (old, ledger.dictionary.intern(&old_ids.text_ids().id(old)));
    let numbers: HashMap<u64, u64> = users.iter().map(new_number).collect();

    // The tiles of a set, and the pages of a day's facts, are cut anew. Each is gathered under the key of its first.
    let (mut sets, mut facts) = (BTreeMap::<RecordKey, Bits>::new(), BTreeMap::<_, FactsPages>::new());
    for (key, record) in records {
        let record = match (&key, record) {
            (_, Record::TextIds(_) | Record::ScatteredIds) => continue,
            (_, tile @ Record::Tile(_)) => {
                let moved: Bits = users_in(&key, &tile).iter().map(|old| numbers[&old]).collect();
                sets.entry(key.with_tile(0)).or_default().add_all(&moved);
                continue;
            }
            (RecordKey::Facts(.., number), Record::Facts(page)) => {
                let day = facts.entry(key.with_tile(0)).or_default();
                page.iter().for_each(|(place, facts)| day.set(numbers[&user_at(*number, place)], &facts));
                continue;
            }
            (_, Record::Members(members)) => Record::Members(with_new_numbers(members, &numbers)),
            (_, Record::Orders(orders)) => Record::Orders(with_new_numbers(orders, &numbers)),
            (_, Record::FormerIds(pairs)) => {
                Record::FormerIds(pairs.iter().map(|(account, former)| (numbers[account], numbers[former])).collect())
            }
            (_, Record::RejectedLines(lines)) => {
                let moved = |line: &Arc<RejectedLine<u64>>| {
                    Arc::new(RejectedLine { user: line.user.map(|old| numbers[&old]), ..RejectedLine::clone(line) })
                };
                Record::RejectedLines(Arc::new(lines.iter().map(moved).collect()))
            }
            (_, Record::SeenLines(mut page)) => {
                Arc::make_mut(&mut page).renumber(|old| Some(numbers[&old]));
                Record::SeenLines(page)
            }
            (_, Record::SmallBitmaps(page)) => Record::SmallBitmaps(Arc::new(page.renumbered(|old| numbers[&old]))),
            (_, unchanged) => unchanged,
        };
        ledger.load(&key, record)?;
    }
    for (key, mut set) in sets {
        set.compact();
        for number in set.tile_numbers() {
            ledger.load(&key.with_tile(number), Record::Tile(set.tile(number)?.clone()))?;
        }
    }
    for (key, day) in facts {
        for (number, page) in day.pages() {
            ledger.load(&key.with_tile(number), Record::Facts(page))?;
        }
    }
    Some(Renumbered { ledger: ledger.snapshot(), numbers })
}

fn with_new_numbers<T>(entries: Vec<(u64, T)>, numbers: &HashMap<u64, u64>) -> Vec<(u64, T)> {
    entries.into_iter().map(|(old, entry)| (numbers[&old], entry)).collect()
}

/// The users that a record names by number.
pub(super) fn users_in(key: &RecordKey, record: &Record) -> Bits {
    let part = key.clone().tile_mut().map_or(0, |tile| *tile);
    match record {
        Record::Tile(tile) => {
            let mut users = Bits::default();
            users.set_tile(part, Some(tile.clone()));
            users
        }
        Record::Facts(page) => page.places().map(|place| user_at(part, place)).collect(),
        Record::Members(members) => members.iter().map(|(user, _)| *user).collect(),
        Record::Orders(orders) => orders.iter().map(|(user, _)| *user).collect(),
        Record::RejectedLines(lines) => lines.iter().filter_map(|line| line.user).collect(),
        Record::SeenLines(page) => page.users().collect(),
        Record::FormerIds(pairs) => pairs.iter().flat_map(|(account, former)| [*account, *former]).collect(),
        Record::SmallBitmaps(page) => page.users().collect(),
        Record::Mask(users) => users.clone(),
        Record::TextIds(_)
        | Record::ScatteredIds
        | Record::Activity(_)
        | Record::Zones(_)
        | Record::ChangeNumbers(_)
        | Record::StoredKey(_)
        | Record::Issuer(_)
        | Record::Terminal(_)
        | Record::Carried { .. }
        | Record::Bitmap { .. } => Bits::default(),
    }
}
