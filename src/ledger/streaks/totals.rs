//! Everybody's totals as of some day, so that nobody's history has to be read from its start.
//!
//! They serve twice. What `keep_days` drops is carried in them, and that is a stored fact. And a cache of them, which is
//! never stored, keeps the cost of a sign-in the same however long the history is.

use std::collections::{BTreeMap, BTreeSet};

use super::total::Total;
use crate::{
    bits::Bits,
    ledger::{Day, DayRange},
};

/// Each total as a bit-sliced counter: the set under `(total, n)` holds the users in whose total bit `n` is 1.
#[derive(Clone, Debug)]
pub struct Totals {
    /// The last day that is counted.
    pub through: Day,
    pub(in crate::ledger) planes: BTreeMap<(Total, u8), Bits>,
}

impl Totals {
    pub(in crate::ledger) fn new(through: Day) -> Totals {
        Totals { through, planes: BTreeMap::new() }
    }

    /// Splits a total through `last` into the `known` totals, if they are part of it, and the days that are left to count.
    pub(in crate::ledger) fn split<'a>(
        known: Option<&'a Totals>,
        total: &Total,
        last: Day,
    ) -> (Option<&'a Totals>, DayRange) {
        let days = total.days_through(last);
        let known = known.filter(|known| known.through >= days.first);
        (known, known.map_or(days.first, |known| known.through + 1).through(days.last))
    }

    /// The sets of one total that are not empty, each with its bit, from the lowest up.
    pub(in crate::ledger) fn planes_of(&self, total: &Total) -> impl Iterator<Item = (u8, &Bits)> {
        self.planes.range((total.clone(), 0)..=(total.clone(), u8::MAX)).map(|((_, bit), users)| (*bit, users))
    }

    pub(in crate::ledger) fn of_user(&self, total: &Total, user: u64) -> u32 {
        self.planes_of(total).filter(|(_, users)| users.contains(user)).map(|(bit, _)| 1 << bit).sum()
    }

    /// True if nothing has been written to either since one was cloned from the other.
    pub(in crate::ledger) fn is_same_as(&self, other: &Totals) -> bool {
        let same_sets =
            self.planes.values().zip(other.planes.values()).all(|(a, b)| a.changed_tiles(b).next().is_none());
        self.through == other.through && self.planes.keys().eq(other.planes.keys()) && same_sets
    }
}

/// The users whose days up to `through`, or whose roster dates, have changed since totals were counted from them.
#[derive(Clone, Debug)]
struct Outdated {
    through: Day,
    users: Bits,
}

#[derive(Clone, Debug)]
struct Cached {
    totals: std::sync::Arc<(Totals, BTreeSet<Total>)>,
    outdated: Outdated,
}

/// Totals that the daily job has counted. A user for whom they are outdated has their days read one by one instead.
#[derive(Clone, Debug, Default)]
pub struct TotalsCache {
    cached: Option<Cached>,
    /// What has changed since the snapshot from which the next totals are being counted.
    counting: Option<Outdated>,
}

impl TotalsCache {
    /// The cached totals, if they hold this one and are right for the user.
    pub fn get(&self, total: &Total, user: u64) -> Option<&Totals> {
        let Cached { totals, outdated } = self.cached.as_ref()?;
        let (totals, counted) = &**totals;
        (counted.contains(total) && !outdated.users.contains(user)).then_some(totals)
    }

    /// The cached totals if they are these, and the users for whom they are outdated.
    pub(super) fn with_all(&self, wanted: &BTreeSet<Total>) -> Option<(&Totals, &Bits)> {
        let Cached { totals, outdated } = self.cached.as_ref()?;
        (totals.1 == *wanted).then_some((&totals.0, &outdated.users))
    }

    pub(super) fn is_exact(&self, wanted: &BTreeSet<Total>, through: Day) -> bool {
        self.with_all(wanted).is_some_and(|(totals, outdated)| totals.through == through && outdated.is_empty())
    }

    /// True if a change of this day concerns totals that are cached, or that are being counted.
    pub fn covers(&self, day: Day) -> bool {
        let mut both = self.cached.iter().map(|cached| &cached.outdated).chain(&self.counting);
        both.any(|outdated| day <= outdated.through)
    }

    /// Notes that something about `day` has changed. `add` puts the users whom it concerns into a set.
    pub fn outdate(&mut self, day: Day, add: impl Fn(&mut Bits)) {
        let both = self.cached.iter_mut().map(|cached| &mut cached.outdated).chain(&mut self.counting);
        both.filter(|outdated| day <= outdated.through).for_each(|outdated| add(&mut outdated.users));
    }

    pub fn start_counting(&mut self, through: Day) {
        self.counting = Some(Outdated { through, users: Bits::default() });
    }

    /// Takes the totals that were counted since `start_counting`, unless the cache has been cleared meanwhile.
    pub fn finish_counting(&mut self, totals: Totals, counted: BTreeSet<Total>) {
        if let Some(outdated) = self.counting.take().filter(|outdated| outdated.through == totals.through) {
            self.cached = Some(Cached { totals: (totals, counted).into(), outdated });
        }
    }
}
