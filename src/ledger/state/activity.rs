//! One activity's data: a bitmap for each day and mark, its roster, and its rollups.

use std::{collections::BTreeMap, sync::Arc};

use compact_str::CompactString;

use crate::bits::Bits;
use crate::ledger::{Day, DayRange, LastingSet, Mark, Name, Rollups, SetKey, Settings, state::roster::Roster};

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
    /// A cache for `stats`, which is valid only on the day that it was built for.
    pub(in crate::ledger) rollups: Option<Rollups>,
    days: BTreeMap<Day, Arc<DayMarks>>,
    lasting_sets: BTreeMap<LastingSet, Bits>,
}

impl Activity {
    pub(in crate::ledger) fn new(name: Name, settings: Arc<Settings>) -> Activity {
        let (days, lasting_sets) = Default::default();
        Activity { name, settings, roster: Roster::default(), rollups: None, days, lasting_sets }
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
        let planes = self
            .lasting_sets
            .range(LastingSet::MakeUps { month, bit: 0 }..=LastingSet::MakeUps { month, bit: u8::MAX });
        let value = |(set, bits): (&LastingSet, &Bits)| match set {
            LastingSet::MakeUps { bit, .. } if bits.contains(user) => 1 << bit,
            _ => 0,
        };
        planes.map(value).sum()
    }

    pub(in crate::ledger) fn set(&self, key: &SetKey) -> &Bits {
        match key {
            SetKey::Day(day, mark) => self.marked(*day, mark),
            SetKey::Lasting(set) => self.lasting_sets.get(set).unwrap_or(Bits::EMPTY),
        }
    }

    /// Every set that the activity stores.
    pub(in crate::ledger) fn sets(&self) -> impl Iterator<Item = (SetKey, &Bits)> {
        let days = self.days.iter().flat_map(|(day, marks)| {
            let marks = [(&Mark::Signed, &marks.signed)].into_iter().chain(&marks.others);
            marks.map(|(mark, bits)| (SetKey::Day(*day, mark.clone()), bits))
        });
        days.chain(self.lasting_sets.iter().map(|(set, bits)| (SetKey::Lasting(set.clone()), bits)))
    }

    /// Changes one set, and forgets it if that leaves it empty.
    pub(in crate::ledger) fn edit_set(&mut self, key: &SetKey, change: impl FnOnce(&mut Bits)) {
        match key {
            SetKey::Lasting(set) => edit_set_in(&mut self.lasting_sets, set, change),
            SetKey::Day(day, mark) => {
                let marks = Arc::make_mut(self.days.entry(*day).or_default());
                if *mark == Mark::Signed {
                    change(&mut marks.signed)
                } else {
                    edit_set_in(&mut marks.others, mark, change)
                }
                if marks.signed.is_empty() && marks.others.is_empty() {
                    self.days.remove(day);
                }
            }
        }
    }
}

/// Changes the set under `key`, and takes it out of the map if that leaves it empty.
pub(in crate::ledger) fn edit_set_in<K: Ord + Clone>(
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
