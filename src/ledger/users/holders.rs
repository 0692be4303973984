//! Finds what holds some users. With very many sets that is done on a snapshot, and then only in what was written since.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    bits::{Bits, TileNo},
    ledger::{Activity, BitmapKey, Day, DayRange, Ledger, LedgerSnapshot, Name, SetKey, punches::pages::FactsPages},
};

/// The activities and the named bitmaps that hold any of the users.
#[derive(PartialEq)]
pub(super) struct Holders {
    pub activities: Vec<Name>,
    pub bitmaps: Vec<BitmapKey>,
}

/// Those of the users who have facts. For a few of them, it does not go through the pages.
pub(super) fn with_facts(facts: &FactsPages, users: &Bits) -> Bits {
    match facts.page_numbers().len() as u64 {
        0 => Bits::default(),
        pages if users.len() <= pages => users.iter().filter(|user| facts.contains(*user)).collect(),
        _ => facts.users_among(users),
    }
}

pub(super) fn with_orders(activity: &Activity, users: &Bits) -> Bits {
    let candidates = activity.orders.starting_at(0).next().into_iter().flat_map(|_| users.iter());
    candidates.filter(|user| activity.orders.of_user(*user).next().is_some()).collect()
}

/// For each part of the activity, those of the users whom it holds.
fn held_by<'a>(activity: &'a Activity, users: &'a Bits) -> impl Iterator<Item = Bits> {
    [users.and(&activity.roster.everyone), with_orders(activity, users)]
        .into_iter()
        .chain(activity.sets().map(|(_, set)| users.and(set)))
        .chain(activity.recorded_days(DayRange::ALL).map(|(_, marks)| with_facts(&marks.facts, users)))
}

pub(super) fn holds_any(activity: &Activity, users: &Bits) -> bool {
    held_by(activity, users).any(|held| !held.is_empty())
}

/// The parts of an activity that may have been written since a snapshot.
pub(super) struct Written {
    pub tiles: Vec<(SetKey, BTreeSet<TileNo>)>,
    pub days: BTreeSet<Day>,
    /// The users whose membership or orders have.
    pub users: Bits,
}

impl Written {
    pub fn since(then: &Activity, now: &Activity) -> Written {
        // Writes are mostly to the last days, so those before the first of them are passed over in one sweep.
        let pairs = then.recorded_days(DayRange::ALL).zip(now.recorded_days(DayRange::ALL));
        let same = pairs.take_while(|(then, now)| then.0 == now.0 && std::ptr::eq(then.1, now.1)).last();
        let rest = same.map_or(Day::FIRST, |((day, _), _)| day + 1).through(Day::LAST);
        let (mut days, mut keys) = (BTreeSet::new(), BTreeSet::new());
        for (one, other) in [(then, now), (now, then)] {
            for (day, marks) in one.recorded_days(rest) {
                if other.day(day).is_none_or(|others| !std::ptr::eq(marks, others)) {
                    days.insert(day);
                    keys.extend(marks.all_sets().map(|(mark, _)| SetKey::Day(day, mark.clone())));
                }
            }
            keys.extend(one.sets_of_no_day().map(|(key, _)| key));
        }
        let tiles = keys.into_iter().filter_map(|key| {
            let tiles = BTreeSet::from_iter(then.set(&key).changed_tiles(now.set(&key)));
            (!tiles.is_empty()).then_some((key, tiles))
        });
        let users = now.roster.changed_since(&then.roster).chain(now.orders.changed_since(&then.orders)).collect();
        Written { tiles: tiles.collect(), days, users }
    }

    /// The pages of a day's facts that have been written, as they are now. Those that are gone are left out.
    pub fn facts(then: &Activity, now: &Activity, day: Day) -> FactsPages {
        let [then, now] = [then, now].map(|activity| activity.facts(day).cloned().unwrap_or_default());
        now.changed_pages(&then).filter_map(|number| Some((number, now.page(number)?))).collect()
    }

    /// True if these parts may hold any of the users now.
    pub fn has_any(&self, then: &Activity, now: &Activity, users: &Bits) -> bool {
        !users.and(&self.users).is_empty()
            || self.tiles.iter().any(|(key, tiles)| !users.and(&now.set(key).only_tiles(tiles)).is_empty())
            || self.days.iter().any(|day| !with_facts(&Written::facts(then, now, *day), users).is_empty())
    }
}

/// Those of the users of whom an activity or a bitmap holds anything.
pub(super) fn with_data(ledger: &LedgerSnapshot, users: &Bits) -> Bits {
    let mut found = Bits::default();
    if !users.is_empty() {
        let in_activities = ledger.activities.iter().flat_map(|activity| held_by(activity, users));
        let in_bitmaps = ledger.bitmaps.holding(users).map(|(_, held)| held);
        in_activities.chain(in_bitmaps).for_each(|held| found.add_all(&held));
    }
    found
}

impl LedgerSnapshot {
    /// Has the system fetch them from the disk, for an event that is about to be applied in place.
    pub(in crate::ledger) fn read_cold_days_of(&self, user: u64) {
        let (users, with_cold_days) = (Bits::from_iter([user]), self.activities.iter().filter(|one| one.has_cold_days));
        with_cold_days.flat_map(|activity| held_by(activity, &users)).for_each(drop);
    }
}

impl Holders {
    /// True if a reply could show one of the users. Terminals' lines alone do not make one.
    pub fn has_data(&self) -> bool {
        !self.activities.is_empty() || !self.bitmaps.is_empty()
    }

    /// What searching everything costs, for one user.
    pub fn lookups(ledger: &Ledger) -> usize {
        let sets_of_activities: usize = ledger.activities.iter().map(|activity| activity.estimated_sets()).sum();
        // Reading a page of a terminal's lines costs about as much as this many lookups do.
        sets_of_activities + ledger.bitmaps.counts().0 + ledger.access.line_page_count() * 64
    }

    pub fn find(ledger: &LedgerSnapshot, users: &Bits) -> Holders {
        let activities = ledger.activities.iter().filter(|activity| holds_any(activity, users));
        Holders {
            activities: activities.map(|activity| activity.name.clone()).collect(),
            bitmaps: ledger.bitmaps.holding(users).map(|(key, _)| key).collect(),
        }
    }

    /// As `find` in `now`, if these were found in `then`. It searches only what has been written since.
    pub fn updated(&self, then: &LedgerSnapshot, now: &LedgerSnapshot, users: &Bits) -> Holders {
        let activities = now.activities.iter().filter(|activity| {
            let has_held = self.activities.contains(&activity.name);
            match then.activities.0.get(&activity.name) {
                Some(then) if Arc::ptr_eq(then, activity) => has_held,
                Some(then) if !has_held => {
                    Written::since(then, activity).has_any(then, activity, users) && holds_any(activity, users)
                }
                _ => holds_any(activity, users),
            }
        });
        let holds = |key: &&BitmapKey| now.bitmaps.stored(key).is_some_and(|one| !users.and(&one.bits).is_empty());
        let written = now.bitmaps.written_since(&then.bitmaps);
        let bitmaps = self.bitmaps.iter().chain(&written).filter(holds);
        Holders {
            activities: activities.map(|activity| activity.name.clone()).collect(),
            bitmaps: BTreeSet::from_iter(bitmaps).into_iter().cloned().collect(),
        }
    }
}
