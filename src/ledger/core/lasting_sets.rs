//! What the sets that belong to no day say of an activity's users.

use std::ops::RangeInclusive;

use compact_str::CompactString;

use crate::{
    bits::Bits,
    ledger::{Activity, Day, LastingSet, UserNumber, freezes::zone_limits::ZoneLimit, rewards::used::PaidCount},
};

impl Activity {
    pub(in crate::ledger) fn make_ups_made(&self, month: Day, user: u64) -> u32 {
        let planes = self
            .lasting_sets
            .range(LastingSet::MakeUps { month, bit: 0 }..=LastingSet::MakeUps { month, bit: u8::MAX });
        let value = |(set, bits): (&LastingSet, &Bits)| match set {
            LastingSet::MakeUps { bit, .. } if bits.contains(user) => 1 << bit,
            _ => 0,
        };
        planes.map(value).sum()
    }

    /// The user's value of the count at their last grant, or 0.
    pub(in crate::ledger) fn paid_at(&self, count: &PaidCount, user: u64) -> u32 {
        let [first, last] = [0, u8::MAX].map(|bit| LastingSet::PaidAt { count: count.clone(), bit });
        let planes = self.lasting_sets.range(first..=last).filter(|(_, users)| users.contains(user));
        planes.map(|(set, _)| if let LastingSet::PaidAt { bit, .. } = set { 1 << bit } else { 0 }).sum()
    }

    /// The user's bits that are 1, in all of a reward's counts that are not monthly.
    pub(in crate::ledger) fn paid_counts_of(
        &self,
        reward: &CompactString,
        user: u64,
    ) -> impl Iterator<Item = (&PaidCount, u8)> + use<'_> {
        let set = |is_monthly| LastingSet::PaidAt {
            count: PaidCount { reward: reward.clone(), is_monthly, first: Day::FIRST, streak: None },
            bit: 0,
        };
        self.lasting_sets.range(set(false)..set(true)).filter_map(move |(set, users)| match set {
            LastingSet::PaidAt { count, bit } if users.contains(user) => Some((count, *bit)),
            _ => None,
        })
    }

    /// For each reward, who has ever had it.
    pub(in crate::ledger) fn earners(&self) -> impl Iterator<Item = &Bits> {
        let sets = self.lasting_sets.range(LastingSet::Earned(CompactString::default())..);
        sets.map_while(|(set, users)| matches!(set, LastingSet::Earned(_)).then_some(users))
    }

    /// The last day of which nothing tells any more whether the user had a grant on it.
    pub(in crate::ledger) fn grants_forgotten_through(&self, user: u64) -> Option<Day> {
        let sets =
            self.lasting_sets.range(LastingSet::GrantsForgotten(Day::FIRST)..=LastingSet::GrantsForgotten(Day::LAST));
        sets.rev().find_map(|(set, users)| match set {
            LastingSet::GrantsForgotten(day) if users.contains(user) => Some(*day),
            _ => None,
        })
    }

    /// The sets of a limit that end in these minutes.
    pub(in crate::ledger) fn limited(
        &self,
        limit: ZoneLimit,
        ends: RangeInclusive<u32>,
    ) -> impl Iterator<Item = (&LastingSet, &Bits)> {
        let set = |until_minute| LastingSet::Limited { limit, until_minute };
        self.lasting_sets.range(set(*ends.start())..=set(*ends.end()))
    }

    /// From the earliest day on.
    pub(in crate::ledger) fn joins(&self) -> impl Iterator<Item = (Day, &Bits)> {
        let sets = self.lasting_sets.range(LastingSet::Joined(Day::FIRST)..=LastingSet::Joined(Day::LAST));
        sets.filter_map(|(set, users)| if let LastingSet::Joined(day) = set { Some((*day, users)) } else { None })
    }

    /// The sets of a number that are not empty, each with its bit, from the lowest up.
    pub(in crate::ledger) fn planes_of(&self, number: UserNumber) -> impl Iterator<Item = (u8, &Bits)> {
        let planes = self
            .lasting_sets
            .range(LastingSet::Number { number, bit: 0 }..=LastingSet::Number { number, bit: u8::MAX });
        planes.filter_map(
            |(set, users)| if let LastingSet::Number { bit, .. } = set { Some((*bit, users)) } else { None },
        )
    }

    pub(in crate::ledger) fn number_of(&self, number: UserNumber, user: u64) -> u16 {
        self.planes_of(number).filter(|(_, users)| users.contains(user)).map(|(bit, _)| 1 << bit).sum()
    }

    /// Those for whom a day is yet to be closed, by the end of their shift from the earliest on, and with that day.
    pub(in crate::ledger) fn still_at_work(&self) -> impl Iterator<Item = (i64, Day, &Bits)> {
        let sets = self.lasting_sets.range(LastingSet::StillAtWork { until_seconds: i64::MIN, day: Day::FIRST }..);
        sets.filter_map(|(set, users)| match *set {
            LastingSet::StillAtWork { until_seconds, day } => Some((until_seconds, day, users)),
            _ => None,
        })
    }

    /// The same for those of whom it is yet to be told whether that day ended their streak.
    pub(in crate::ledger) fn losses_put_off(&self) -> impl Iterator<Item = (i64, Day, &Bits)> {
        let sets = self.lasting_sets.range(LastingSet::LossPutOff { until_seconds: i64::MIN, day: Day::FIRST }..);
        sets.map_while(|(set, users)| match *set {
            LastingSet::LossPutOff { until_seconds, day } => Some((until_seconds, day, users)),
            _ => None,
        })
    }

    /// From the earliest day on, each with whether the freezes were returned.
    pub(in crate::ledger) fn untold_freezes(&self) -> impl Iterator<Item = (Day, bool, &Bits)> {
        let sets = self.lasting_sets.range(LastingSet::Untold { day: Day::FIRST, is_returned: false }..);
        sets.map_while(|(set, users)| match *set {
            LastingSet::Untold { day, is_returned } => Some((day, is_returned, users)),
            _ => None,
        })
    }
}
