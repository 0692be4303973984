//! Dropped days that are signed again, as by an upload once `keep_days` is lifted. The carried totals may count them
//! already, so the two are never simply added.

use std::collections::BTreeSet;

use super::{
    lifetime::{self, DAY_BITS},
    total::Total,
    totals::Totals,
};
use crate::{
    bits::Bits,
    ledger::{Activity, Day, Mark, SetKey, signing::day_change::DayChanges},
};

impl Totals {
    /// The users whose total is greater here than in `other`.
    fn above(&self, other: &Totals, total: &Total) -> Bits {
        (0..DAY_BITS as u8).fold(Bits::default(), |above, bit| {
            let [own, others] = [self, other].map(|one| one.planes.get(&(total.clone(), bit)).unwrap_or(Bits::EMPTY));
            let mut above = above.minus(&others.minus(own));
            above.add_all(&own.minus(others));
            above
        })
    }

    fn set_of_user(&mut self, total: &Total, user: u64, value: u32) {
        for bit in 0..DAY_BITS as u8 {
            let plane = self.planes.entry((total.clone(), bit)).or_default();
            plane.set(user, value >> bit & 1 == 1);
        }
    }
}

impl Activity {
    pub(super) fn has_days_signed_again(&self) -> bool {
        self.first_day().is_some_and(|first| self.is_carried(first))
    }

    /// What the recorded days through `last` add up to by themselves.
    fn lifetimes_without_carried(mut self, last: Day) -> Totals {
        self.carried = None;
        Totals::count(&self, BTreeSet::from(Total::LIFETIME), last)
    }

    /// True if, after these changes, the recorded days tell all that is carried of everybody's lifetime.
    pub(in crate::ledger) fn gets_dropped_days_back(&self, changes: &DayChanges) -> bool {
        let Some(carried) = &self.carried else { return false };
        let signed =
            changes.range(..=carried.through).filter_map(|(day, change)| Some((day, change.marks.get(&Mark::Signed)?)));
        if signed.clone().all(|(_, change)| change.added.is_empty()) {
            return false;
        }
        let mut after = self.clone();
        for (day, change) in signed {
            after.edit_set(&SetKey::Day(*day, Mark::Signed), |users| {
                users.add_all(&change.added);
                users.remove_all(&change.removed);
            });
        }
        let recorded = after.lifetimes_without_carried(carried.through);
        let starts_later = recorded.above(carried, &Total::FirstDay).and(&carried.users_with(&Total::FirstDay));
        starts_later.is_empty()
            && [Total::AllDays, Total::LastDay].iter().all(|total| carried.above(&recorded, total).is_empty())
    }

    /// A copy whose carried lifetimes take those days in, so that they can be dropped again.
    pub(super) fn carrying_days_signed_again(&self) -> Activity {
        let mut copy = self.clone();
        let Some(carried) = self.carried.as_ref().filter(|_| self.has_days_signed_again()) else { return copy };
        let (again, mut united) = (self.clone().lifetimes_without_carried(carried.through), carried.clone());
        for user in again.users_with(&Total::AllDays).iter() {
            for total in &Total::LIFETIME {
                united.set_of_user(total, user, lifetime::united([carried, &again], user, total));
            }
        }
        united.planes.retain(|_, users| !users.is_empty());
        copy.carried = Some(united);
        copy
    }
}
