//! Many sign-ins at once, as they were read: bitmaps, and eight bytes for each punch whose time is kept.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    bits::Bits,
    ledger::{
        Cost, Day, DayRange, NumericIds, Settings, TextIds,
        core::audit::AuditId,
        punches::{
            facts::{Origin, Punch, Verdict, WallClock, When},
            placing::PunchTime,
            times::DaySecond,
        },
        users::dictionary::FIRST_TEXT_NUMBER,
    },
};

/// One user's row. From the highest bits down: their number, the time or the verdict, and flags. A time that was
/// written with no offset stands as if it were in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row(u64);

impl Row {
    const UNTIMED: u64 = 1;
    const WRITTEN: u64 = 2;
    const STAYS: u64 = 4;
    const SAYS_LATE: u64 = 8;
    const SAYS_ON_TIME: u64 = 16;
    const ABSENT: u64 = 32;
    const TIME_SHIFT: u32 = 6;
    const USER_SHIFT: u32 = Self::TIME_SHIFT + DaySecond::BITS;

    pub fn timed(user: u64, day: Day, PunchTime { instant, written, stays, says_late }: PunchTime) -> Row {
        let flags = [
            (written.is_some(), Self::WRITTEN),
            (stays, Self::STAYS),
            (says_late == Some(true), Self::SAYS_LATE),
            (says_late == Some(false), Self::SAYS_ON_TIME),
        ];
        let flags: u64 = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum();
        let time = written.map_or(instant, |written| written.and_utc());
        Row(u64::from(DaySecond::of(day, time).to_bits()) << Self::TIME_SHIFT | flags).of(user)
    }

    fn untimed(user: u64, verdict: Verdict) -> Row {
        Row((verdict as u64) << Self::TIME_SHIFT | Self::UNTIMED).of(user)
    }

    /// It takes a signed day away.
    pub fn is_absence(self) -> bool {
        self.0 & Self::ABSENT != 0
    }

    pub fn user(self) -> u64 {
        self.0 >> Self::USER_SHIFT
    }

    /// The same row of another user.
    pub fn of(self, user: u64) -> Row {
        Row(user << Self::USER_SHIFT | (self.0 % (1 << Self::USER_SHIFT)))
    }

    pub fn when(self, day: Day, settings: &Settings) -> (When, WallClock) {
        let bits = (self.of(0).0 >> Self::TIME_SHIFT) as u32;
        if self.0 & Self::UNTIMED != 0 {
            (When::Day(Verdict::ALL[bits as usize]), WallClock::Activity)
        } else if self.0 & Self::WRITTEN != 0 {
            let (at, clock) = settings.written_time(day, DaySecond::from_bits(bits).instant(day).naive_utc());
            (When::At(at), clock)
        } else {
            (When::At(DaySecond::from_bits(bits)), WallClock::Activity)
        }
    }

    /// `upload` is the origin that all rows share.
    pub fn punch(self, day: Day, settings: &Settings, upload: &Origin) -> Punch {
        let (has, (when, clock)) = (|flag| self.0 & flag != 0, self.when(day, settings));
        let says_late = has(Self::SAYS_LATE | Self::SAYS_ON_TIME).then(|| has(Self::SAYS_LATE));
        Punch::new(when, Origin { clock, stays: has(Self::STAYS), says_late, ..upload.clone() })
    }
}

/// One day's rows, as a set of users for each `Verdict`. `signed` holds all kinds but `Excused`.
#[derive(Clone, Debug, Default)]
pub struct DayPunches {
    pub(super) signed: Bits,
    pub(super) on_time: Bits,
    pub(super) late: Bits,
    pub(super) made_up: Bits,
    pub(super) excused: Bits,
    /// Those whose signed day is to be cleared, unless it was corrected by hand.
    pub(super) absent: Bits,
    /// With `keep_times`, the rows that have a time, in ascending order. The sets have their users too.
    pub(super) timed: Vec<Row>,
}

/// Rows of any number of days. An id that is not its own offset stands as its number in `text_ids`, which is local to this value.
#[derive(Clone, Debug, Default)]
pub struct Punches {
    pub text_ids: TextIds,
    pub(super) days: BTreeMap<Day, DayPunches>,
}

/// Distinct user-days, and the upload's audit entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct MergeCounts {
    /// User-days that are new.
    pub added: u64,
    /// User-days that were there already.
    pub already: u64,
    /// User-days that stay as a correction has left them, or that `keep_days` has dropped.
    pub kept: u64,
    /// User-days that are locked. With `keep_times` their punches wait among the exceptions.
    pub locked: u64,
    /// User-days of ids that no member has, under `members_only`. Their punches wait among the exceptions.
    pub held: u64,
    /// Signed days that an import has cleared.
    #[serde(skip)]
    pub cleared: u64,
    /// Undo it by this. Null in a dry run.
    #[schema(value_type = Option<String>)]
    pub audit_id: Option<AuditId>,
}

impl MergeCounts {
    /// With the counts of some users put right.
    pub(super) fn replacing(self, wrong: MergeCounts, right: MergeCounts) -> MergeCounts {
        let field = |of: fn(&MergeCounts) -> u64| of(&self) + of(&right) - of(&wrong);
        MergeCounts {
            added: field(|counts| counts.added),
            already: field(|counts| counts.already),
            kept: field(|counts| counts.kept),
            locked: field(|counts| counts.locked),
            held: field(|counts| counts.held),
            cleared: field(|counts| counts.cleared),
            audit_id: None,
        }
    }
}

impl Punches {
    pub fn of_day(day: Day, signed: Bits) -> Punches {
        let days = (!signed.is_empty()).then(|| (day, DayPunches { signed, ..DayPunches::default() }));
        Punches { days: days.into_iter().collect(), ..Punches::default() }
    }

    pub fn first_day(&self) -> Option<Day> {
        self.days.keys().next().copied()
    }

    pub fn last_day(&self) -> Option<Day> {
        self.days.keys().next_back().copied()
    }

    pub(super) fn range(&self) -> DayRange {
        self.first_day().unwrap_or(Day::FIRST).through(self.last_day().unwrap_or(Day::FIRST))
    }

    /// The local numbers of those who sign each day on which any does.
    pub fn signed_by_day(&self) -> impl Iterator<Item = (Day, &Bits)> {
        self.days.iter().map(|(day, rows)| (*day, &rows.signed)).filter(|(_, users)| !users.is_empty())
    }

    pub fn signed_on(&self, day: Day) -> &Bits {
        self.days.get(&day).map_or(Bits::EMPTY, |rows| &rows.signed)
    }

    pub fn users_by_day(&self) -> impl Iterator<Item = (Day, Bits)> {
        self.days.iter().map(|(day, rows)| (*day, rows.users()))
    }

    /// Takes out the rows that sign the day for the users `in_rows`, and has the day cleared for those `in_ledger`.
    pub fn make_absent(&mut self, day: Day, in_rows: &Bits, in_ledger: Bits) {
        let rows = self.days.entry(day).or_default();
        for set in [&mut rows.signed, &mut rows.on_time, &mut rows.late, &mut rows.made_up] {
            set.remove_all(in_rows);
        }
        rows.timed.retain(|row| !in_rows.contains(row.user()));
        rows.absent = in_ledger;
        if rows.users().is_empty() {
            self.days.remove(&day);
        }
    }

    /// What the rows of a user, by their local number, come to on a day.
    pub fn outcome(&self, user: u64, day: Day) -> Option<Verdict> {
        match self.days.get(&day)? {
            rows if rows.late.contains(user) && !rows.on_time.contains(user) => Some(Verdict::Late),
            rows if rows.signed.contains(user) => Some(Verdict::Untimed),
            rows => rows.excused.contains(user).then_some(Verdict::Excused),
        }
    }

    /// A user's rows on some days, by their local number, as the facts that they will be.
    pub fn of_user(&self, user: u64, days: DayRange, settings: &Settings) -> impl Iterator<Item = (Day, Punch)> {
        let rows = self
            .days
            .range(days.first..=days.last)
            .flat_map(move |(day, rows)| rows.rows_of(user, settings.keep_times).into_iter().map(|row| (*day, row)));
        rows.filter(|(_, row)| !row.is_absence()).map(|(day, row)| (day, row.punch(day, settings, &Origin::default())))
    }

    pub(super) fn cost(&self, numeric_ids: NumericIds, as_facts: bool) -> Cost {
        let renumbered = |set: &Bits| if numeric_ids == NumericIds::Scattered { set.len() as usize } else { 0 };
        let sets = self.days.values().flat_map(DayPunches::sets);
        let derived = |rows: &DayPunches| {
            let signing =
                if as_facts { (rows.signed.len() + rows.excused.len()) as usize + rows.timed.len() } else { 0 };
            signing + rows.absent.len() as usize
        };
        Cost::of_ids((self.text_ids.next_number() - FIRST_TEXT_NUMBER) as usize)
            + sets.map(|set| Cost::of_set(set) + Cost::of_ids(renumbered(set))).sum()
            + self.days.values().map(|rows| Cost::of_user_days(derived(rows))).sum()
    }
}

impl DayPunches {
    fn sets(&self) -> [&Bits; 6] {
        [&self.signed, &self.on_time, &self.late, &self.made_up, &self.excused, &self.absent]
    }

    fn map_sets(&self, change: impl FnMut(&Bits) -> Bits) -> DayPunches {
        let [signed, on_time, late, made_up, excused, absent] = self.sets().map(change);
        DayPunches { signed, on_time, late, made_up, excused, absent, timed: Vec::new() }
    }

    pub(super) fn users(&self) -> Bits {
        let mut users = self.signed.clone();
        users.add_all(&self.excused);
        users.add_all(&self.absent);
        users
    }

    /// Where the times are kept, they say all that the sets do, but for a make-up.
    pub(super) fn rows_of(&self, user: u64, has_times: bool) -> Vec<Row> {
        let timed = &self.timed[self.timed.partition_point(|row| row.user() < user)..];
        let mut rows = Vec::from_iter(timed.iter().copied().take_while(|row| has_times && row.user() == user));
        if rows.is_empty() {
            let sets = [
                (&self.on_time, Verdict::OnTime),
                (&self.late, Verdict::Late),
                (&self.signed, Verdict::Untimed),
                (&self.excused, Verdict::Excused),
            ];
            rows.extend(sets.iter().find(|(set, _)| set.contains(user)).map(|(_, said)| Row::untimed(user, *said)));
        }
        rows.extend(self.made_up.contains(user).then(|| Row::untimed(user, Verdict::MadeUp)));
        rows.extend(self.absent.contains(user).then(|| Row(Row::ABSENT | Row::UNTIMED).of(user)));
        rows
    }

    /// The sets alone, of these users.
    pub(super) fn only_users(&self, wanted: &Bits) -> DayPunches {
        self.map_sets(|users| wanted.and(users))
    }

    pub(super) fn without(&self, others: &Bits) -> DayPunches {
        self.map_sets(|users| users.minus(others))
    }

    /// The sets alone, with each of the `moved` users under the number that `numbers` has for them.
    pub(super) fn renumbered(&self, moved: &Bits, numbers: &HashMap<u64, u64>) -> DayPunches {
        self.map_sets(|set| {
            let mut renumbered = set.minus(moved);
            renumbered.add_all(&set.and(moved).iter().map(|user| numbers[&user]).collect());
            renumbered
        })
    }

    /// The sets a few tiles at a time, so that what is made of them need not be as large as a whole day.
    pub(super) fn pieces(&self) -> impl Iterator<Item = DayPunches> {
        const TILES_PER_PIECE: usize = 32;
        let mut tiles = BTreeSet::from_iter(self.sets().into_iter().flat_map(Bits::tile_numbers)).into_iter();
        std::iter::from_fn(move || {
            let some = BTreeSet::from_iter(tiles.by_ref().take(TILES_PER_PIECE));
            (!some.is_empty()).then(|| self.map_sets(|users| users.only_tiles(&some)))
        })
    }
}

#[cfg(test)]
impl Punches {
    /// Each user-day as `user day[ late| excused]`, by day.
    pub fn listed(&self) -> Vec<String> {
        let mut listed = Vec::new();
        for (day, rows) in &self.days {
            let late = rows.late.minus(&rows.on_time);
            let kinds =
                [(rows.signed.minus(&late), ""), (late, " late"), (rows.excused.minus(&rows.signed), " excused")];
            for (users, mark) in kinds {
                listed.extend(users.iter().map(|user| format!("{} {day}{mark}", self.text_ids.id(user))));
            }
        }
        listed
    }
}
