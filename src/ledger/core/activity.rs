//! One activity's data: a bitmap for each day and mark, its roster, and its rollups.

use std::{collections::BTreeMap, sync::Arc};

use compact_str::CompactString;

use super::{day_marks::DayMarks, set_key::edit_set_in};
use crate::{
    bits::{Bits, Tile, TileNo},
    ledger::{
        Day, DayRange, LastingSet, Mark, Name, Refusal, SetKey, Settings, UserId,
        freezes::zones::Zones,
        punches::{change_numbers::ChangeNumbers, facts::When, pages::FactsPages},
        rewards::{orders::Orders, used::PaidCount},
        sets::{periods::PeriodRollups, rollups::Rollups},
        streaks::totals::{Totals, TotalsCache},
        workplace::roster::Roster,
    },
};

#[derive(Clone, Debug)]
pub struct Activity {
    pub name: Name,
    pub settings: Arc<Settings>,
    pub roster: Roster,
    pub(in crate::ledger) zones: Zones,
    pub orders: Orders,
    pub change_numbers: ChangeNumbers,
    /// A cache for `stats`, which is valid only on the day that it was built for.
    pub(in crate::ledger) rollups: Option<Rollups>,
    pub(in crate::ledger) period_rollups: PeriodRollups,
    /// What the days that `keep_days` has dropped add up to.
    pub(in crate::ledger) carried: Option<Totals>,
    pub(in crate::ledger) totals_cache: TotalsCache,
    /// Holds at least everybody who has a swap on any day, so that nobody else's days have to be searched for one.
    pub(in crate::ledger) ever_swapped: Bits,
    /// Some days may be in files, and so be slow to read.
    pub has_cold_days: bool,
    /// Only the days on which somebody has a mark.
    days: BTreeMap<Day, Arc<DayMarks>>,
    pub(super) lasting_sets: BTreeMap<LastingSet, Bits>,
}

impl Activity {
    pub fn new(name: Name, settings: Arc<Settings>) -> Activity {
        let (totals_cache, days, lasting_sets) = Default::default();
        Activity {
            name,
            settings,
            roster: Roster::default(),
            zones: Zones::default(),
            orders: Orders::default(),
            change_numbers: ChangeNumbers::default(),
            rollups: None,
            period_rollups: PeriodRollups::default(),
            carried: None,
            totals_cache,
            ever_swapped: Bits::default(),
            has_cold_days: false,
            days,
            lasting_sets,
        }
    }

    pub fn marked(&self, day: Day, mark: &Mark) -> &Bits {
        self.days.get(&day).map_or(Bits::EMPTY, |marks| marks.get(mark))
    }

    pub fn signed(&self, day: Day) -> &Bits {
        self.marked(day, &Mark::Signed)
    }

    pub fn day(&self, day: Day) -> Option<&DayMarks> {
        self.days.get(&day).map(|marks| &**marks)
    }

    pub fn facts(&self, day: Day) -> Option<&FactsPages> {
        self.day(day).map(|marks| &marks.facts)
    }

    /// True if every sign-in is kept as a fact. Otherwise a day has facts only once something was decided about it.
    pub fn keeps_facts(&self) -> bool {
        self.settings.keep_times || !self.settings.shifts.is_empty() || self.roster.has_badges()
    }

    /// The member whose badge the id was when a punch of `day` was made.
    pub fn owner_of(&self, id: &UserId, day: Day, when: When) -> Option<u64> {
        let made_on = if let When::At(at) = when { self.settings.today(at.instant(day), None) } else { day };
        self.roster.badge_owner(id, made_on)
    }

    /// True if anybody works other days than the calendar's, by a schedule, a swap or a holiday list.
    pub fn has_own_days(&self) -> bool {
        !self.roster.rotas.is_empty() || !self.ever_swapped.is_empty() || !self.roster.holiday_lists.is_empty()
    }

    /// True if the wall clock alone does not tell what a punch comes to, because of times, shifts or own days.
    pub fn places_each_punch(&self) -> bool {
        self.keeps_facts() || self.has_own_days()
    }

    /// The days of the range on which anybody has any mark.
    pub fn recorded_days(&self, range: DayRange) -> impl DoubleEndedIterator<Item = (Day, &DayMarks)> + Clone {
        self.days.range(range.first..(range.last + 1).max(range.first)).map(|(day, marks)| (*day, &**marks))
    }

    /// The days of the range on which somebody has the mark.
    pub fn marked_in(&self, range: DayRange, mark: Mark) -> impl DoubleEndedIterator<Item = (Day, &Bits)> + Clone {
        self.recorded_days(range).map(move |(day, marks)| (day, marks.get(&mark))).filter(|(_, bits)| !bits.is_empty())
    }

    pub fn signed_in(&self, range: DayRange) -> impl DoubleEndedIterator<Item = &Bits> + Clone {
        self.marked_in(range, Mark::Signed).map(|(_, bits)| bits)
    }

    /// The first day with any mark.
    pub fn first_day(&self) -> Option<Day> {
        self.days.keys().next().copied()
    }

    /// True if the day is counted in what is carried, so that counting it again would count it twice.
    pub fn is_carried(&self, day: Day) -> bool {
        self.carried.as_ref().is_some_and(|carried| day <= carried.through)
    }

    /// True if `keep_days` has dropped the day and is still set, so that nothing can be recorded for it.
    pub fn is_dropped(&self, day: Day) -> bool {
        self.settings.keep_days.is_some() && self.is_carried(day)
    }

    /// True if the day's sign-ins are gone, or would be if it had had any.
    pub fn is_past_keeping(&self, day: Day, today: Day) -> bool {
        day < self.first_known_day(today)
    }

    pub fn first_known_day(&self, today: Day) -> Day {
        let after_carried = self.carried.as_ref().map_or(Day::FIRST, |carried| carried.through + 1);
        if self.settings.keep_days.is_none() {
            after_carried
        } else {
            after_carried.max(self.settings.first_kept_day(today))
        }
    }

    /// True if nobody has written to these days, or to what is carried, since `earlier` was cloned from this activity.
    pub(in crate::ledger) fn has_same_days(&self, earlier: &Activity, range: DayRange) -> bool {
        let identity = |(day, marks): (Day, &DayMarks)| (day, std::ptr::from_ref(marks));
        let same_carried = match (&self.carried, &earlier.carried) {
            (Some(now), Some(then)) => now.is_same_as(then),
            (now, then) => now.is_none() && then.is_none(),
        };
        same_carried && self.recorded_days(range).map(identity).eq(earlier.recorded_days(range).map(identity))
    }

    pub(in crate::ledger) fn rewards_on(&self, day: Day) -> impl Iterator<Item = (&CompactString, &Bits)> {
        self.day(day).into_iter().flat_map(DayMarks::sets).filter_map(|(mark, bits)| match mark {
            Mark::Reward(name) => Some((name, bits)),
            _ => None,
        })
    }

    pub(in crate::ledger) fn set(&self, key: &SetKey) -> &Bits {
        match key {
            SetKey::Day(day, mark) => self.marked(*day, mark),
            SetKey::Lasting(set) => self.lasting_sets.get(set).unwrap_or(Bits::EMPTY),
            SetKey::Carried { total, bit } => {
                let plane = self.carried.as_ref().and_then(|carried| carried.planes.get(&(total.clone(), *bit)));
                plane.unwrap_or(Bits::EMPTY)
            }
        }
    }

    /// About how many sets `sets` gives, without going through them. Cold ones count for as much more as they cost.
    pub(in crate::ledger) fn estimated_sets(&self) -> usize {
        let Settings { rewards, shifts, leave_kinds, keep_times, .. } = &*self.settings;
        // Finding and removing one user's facts costs about as much as this many sets do.
        let for_times = if *keep_times { 16 } else { 0 };
        let uploads: usize = self.days.values().map(|marks| marks.upload_count()).sum();
        let for_the_disk = if self.has_cold_days { 128 } else { 1 };
        self.days.len() * (2 + rewards.len() + shifts.len() + leave_kinds.len() + for_times) * for_the_disk
            + uploads
            + self.lasting_sets.len()
    }

    /// Every set that the activity stores.
    pub(in crate::ledger) fn sets(&self) -> impl Iterator<Item = (SetKey, &Bits)> {
        let days = self
            .days
            .iter()
            .flat_map(|(day, marks)| marks.all_sets().map(|(mark, bits)| (SetKey::Day(*day, mark.clone()), bits)));
        days.chain(self.sets_of_no_day())
    }

    pub(in crate::ledger) fn sets_of_no_day(&self) -> impl Iterator<Item = (SetKey, &Bits)> {
        let lasting = self.lasting_sets.iter().map(|(set, bits)| (SetKey::Lasting(set.clone()), bits));
        lasting.chain(self.carried_sets())
    }

    /// Exchanges all that the two store about users, which leaves the caches to the caller.
    pub(in crate::ledger) fn swap_users(&mut self, other: &mut Activity) {
        use std::mem::swap;
        swap(&mut self.days, &mut other.days);
        swap(&mut self.lasting_sets, &mut other.lasting_sets);
        swap(&mut self.roster, &mut other.roster);
        swap(&mut self.orders, &mut other.orders);
        if let Some((own, others)) = self.carried.as_mut().zip(other.carried.as_mut()) {
            swap(&mut own.planes, &mut others.planes);
        }
    }

    pub(in crate::ledger) fn carried_sets(&self) -> impl Iterator<Item = (SetKey, &Bits)> {
        let planes = self.carried.iter().flat_map(|carried| &carried.planes);
        planes.map(|((total, bit), bits)| (SetKey::Carried { total: total.clone(), bit: *bit }, bits))
    }

    /// Takes out the days before `first_kept`, and what is counted for the months that no user's today can still fall in.
    pub(in crate::ledger) fn split_off_days_before(&mut self, first_kept: Day) -> Activity {
        let kept = self.days.split_off(&first_kept);
        let is_over = |set: &LastingSet, _: &mut Bits| match set {
            LastingSet::MakeUps { month, .. }
            | LastingSet::PaidAt { count: PaidCount { is_monthly: true, first: month, .. }, .. } => {
                month.month().last + 1 < first_kept
            }
            _ => false,
        };
        Activity {
            days: std::mem::replace(&mut self.days, kept),
            lasting_sets: self.lasting_sets.extract_if(.., is_over).collect(),
            ..Activity::new(self.name.clone(), self.settings.clone())
        }
    }

    /// Changes one set, and forgets it if that leaves it empty.
    pub(in crate::ledger) fn edit_set(&mut self, key: &SetKey, change: impl FnOnce(&mut Bits)) {
        match key {
            SetKey::Lasting(set) => edit_set_in(&mut self.lasting_sets, set, change),
            SetKey::Carried { total, bit } => {
                // A checkpoint's records come in any order, so the one with the day may be yet to come.
                let carried = self.carried.get_or_insert_with(|| Totals::new(Day::FIRST));
                edit_set_in(&mut carried.planes, &(total.clone(), *bit), change);
            }
            SetKey::Day(day, mark) => self.edit_day(*day, |marks| marks.edit(mark, change)),
        }
    }

    /// This, `load_tile` and the editor keep `ever_swapped` right.
    pub(in crate::ledger) fn set_user(&mut self, key: &SetKey, user: u64, value: bool) {
        self.edit_set(key, |users| _ = users.set(user, value));
        if value && matches!(key, SetKey::Day(_, mark) if mark.is_swap()) {
            self.ever_swapped.set(user, true);
        }
    }

    pub(in crate::ledger) fn load_tile(&mut self, key: &SetKey, number: TileNo, tile: Tile) {
        if matches!(key, SetKey::Day(_, mark) if mark.is_swap()) {
            self.ever_swapped.add_all(&Bits::from(vec![(number, tile.clone())]));
        }
        self.has_cold_days |= tile.is_cold();
        // A day that one upload brought has the same tiles twice, which take memory once.
        let twin = match key {
            SetKey::Day(day, Mark::Upload(_)) => Some(self.signed(*day)),
            SetKey::Day(day, Mark::Signed) => {
                self.day(*day).and_then(|marks| marks.uploads().next()).map(|(_, users)| users)
            }
            _ => None,
        };
        let tile =
            twin.and_then(|twin| twin.tile(number)).filter(|twin| twin.is_equal_to(&tile)).cloned().unwrap_or(tile);
        self.edit_set(key, |users| users.set_tile(number, Some(tile)));
    }

    /// Once all tiles are loaded, a day and an upload that have the same ones can share their list too.
    pub(in crate::ledger) fn share_sets_of_uploads(&mut self) {
        for marks in self.days.values_mut().filter(|marks| marks.has_uploads()).map(Arc::make_mut) {
            let signed = marks.get(&Mark::Signed).clone();
            let twin = marks.uploads().find(|(_, users)| users.changed_tiles(&signed).next().is_none());
            if let Some((upload, _)) = twin {
                marks.edit(&Mark::Upload(upload), |users| *users = signed);
            }
        }
    }

    pub(in crate::ledger) fn edit_facts(&mut self, day: Day, change: impl FnOnce(&mut FactsPages)) {
        self.edit_day(day, |marks| change(&mut marks.facts));
    }

    fn edit_day(&mut self, day: Day, change: impl FnOnce(&mut DayMarks)) {
        let marks = Arc::make_mut(self.days.entry(day).or_default());
        change(marks);
        if marks.is_empty() {
            self.days.remove(&day);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Activities(pub(in crate::ledger) imbl::OrdMap<Name, Arc<Activity>>);

impl Activities {
    pub fn get(&self, name: &Name) -> Result<&Arc<Activity>, Refusal> {
        self.0.get(name).ok_or_else(|| Refusal::unknown_activity(name))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Activity>> {
        self.0.values()
    }
}
