//! One activity's data: a bitmap for each day and mark, its roster, and its rollups.

use std::{collections::BTreeMap, sync::Arc};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::bits::Bits;
use crate::ledger::{Day, DayRange, Name, Rollups, Settings, state::roster::Roster};

/// What a day's bitmap says of its users. Checkpoints store the variants by position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    Signed,
    Late,
    MadeUp,
    Excused,
    /// Set by a correction. Bulk writes leave such a day alone.
    Corrected,
    Reward(CompactString),
}

/// A set that outlives the days that it came from. Checkpoints store the variants by position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tally {
    /// One bit of the number of make-ups that each user made in the month that starts on `month`.
    MakeUps { month: Day, bit: u8 },
    /// Who was ever granted this reward.
    Earned(CompactString),
}

/// Names one of an activity's sets.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Slot {
    Day(Day, Mark),
    Tally(Tally),
}

#[derive(Clone, Debug, Default)]
struct DayMarks {
    signed: Bits,
    others: BTreeMap<Mark, Bits>,
}

impl DayMarks {
    fn get(&self, mark: &Mark) -> &Bits {
        if *mark == Mark::Signed { &self.signed } else { self.others.get(mark).unwrap_or(Bits::EMPTY) }
    }
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub name: Name,
    pub settings: Arc<Settings>,
    pub roster: Roster,
    /// A cache, valid for the day that it is tagged with.
    pub(in crate::ledger) rollups: Option<Rollups>,
    days: BTreeMap<Day, Arc<DayMarks>>,
    tallies: BTreeMap<Tally, Bits>,
}

impl Activity {
    pub(in crate::ledger) fn new(name: Name, settings: Arc<Settings>) -> Activity {
        let (days, tallies) = Default::default();
        Activity { name, settings, roster: Roster::default(), rollups: None, days, tallies }
    }

    pub fn marked(&self, day: Day, mark: &Mark) -> &Bits {
        self.days.get(&day).map_or(Bits::EMPTY, |marks| marks.get(mark))
    }

    pub fn signed(&self, day: Day) -> &Bits {
        self.marked(day, &Mark::Signed)
    }

    /// The days of the range on which somebody has the mark.
    pub fn marked_in(&self, range: DayRange, mark: Mark) -> impl DoubleEndedIterator<Item = (Day, &Bits)> + Clone {
        let days = self.days.range(range.first..(range.last + 1).max(range.first));
        days.map(move |(day, marks)| (*day, marks.get(&mark))).filter(|(_, bits)| !bits.is_empty())
    }

    pub fn signed_in(&self, range: DayRange) -> impl DoubleEndedIterator<Item = &Bits> + Clone {
        self.marked_in(range, Mark::Signed).map(|(_, bits)| bits)
    }

    /// The first day with any mark.
    pub fn first_day(&self) -> Option<Day> {
        self.days.keys().next().copied()
    }

    pub(in crate::ledger) fn rewards_on(&self, day: Day) -> impl Iterator<Item = (&CompactString, &Bits)> {
        self.days.get(&day).into_iter().flat_map(|marks| &marks.others).filter_map(|(mark, bits)| match mark {
            Mark::Reward(name) => Some((name, bits)),
            _ => None,
        })
    }

    pub(in crate::ledger) fn make_ups_made(&self, month: Day, user: u64) -> u32 {
        let planes = self.tallies.range(Tally::MakeUps { month, bit: 0 }..=Tally::MakeUps { month, bit: u8::MAX });
        let value = |(tally, bits): (&Tally, &Bits)| match tally {
            Tally::MakeUps { bit, .. } if bits.contains(user) => 1 << bit,
            _ => 0,
        };
        planes.map(value).sum()
    }

    pub(in crate::ledger) fn slot(&self, slot: &Slot) -> &Bits {
        match slot {
            Slot::Day(day, mark) => self.marked(*day, mark),
            Slot::Tally(tally) => self.tallies.get(tally).unwrap_or(Bits::EMPTY),
        }
    }

    pub(in crate::ledger) fn slots(&self) -> impl Iterator<Item = (Slot, &Bits)> {
        let days = self.days.iter().flat_map(|(day, marks)| {
            let marks = [(&Mark::Signed, &marks.signed)].into_iter().chain(&marks.others);
            marks.map(|(mark, bits)| (Slot::Day(*day, mark.clone()), bits))
        });
        days.chain(self.tallies.iter().map(|(tally, bits)| (Slot::Tally(tally.clone()), bits)))
    }

    /// Changes one set, and forgets it if that leaves it empty.
    pub(in crate::ledger) fn edit(&mut self, slot: &Slot, change: impl FnOnce(&mut Bits)) {
        match slot {
            Slot::Tally(tally) => edit_in(&mut self.tallies, tally, change),
            Slot::Day(day, mark) => {
                let marks = Arc::make_mut(self.days.entry(*day).or_default());
                if *mark == Mark::Signed {
                    change(&mut marks.signed)
                } else {
                    edit_in(&mut marks.others, mark, change)
                }
                if marks.signed.is_empty() && marks.others.is_empty() {
                    self.days.remove(day);
                }
            }
        }
    }
}

pub(in crate::ledger) fn edit_in<K: Ord + Clone>(
    sets: &mut BTreeMap<K, Bits>,
    key: &K,
    change: impl FnOnce(&mut Bits),
) {
    let bits = sets.entry(key.clone()).or_default();
    change(bits);
    if bits.is_empty() {
        sets.remove(key);
    }
}
