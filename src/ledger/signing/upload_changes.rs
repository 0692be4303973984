//! What an upload's rows change in the recorded days.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    day_change::{DayChange, DayChanges},
    upload::{DayPunches, MergeCounts, Row},
};
use crate::{
    bits::{Bits, StopFlag},
    ledger::{
        Activity, Day, History, Mark, UserId,
        punches::{
            change_numbers::ChangeNo,
            decisions::{Decided, Voided},
            derivation::Derivation,
            facts::{Origin, Punch, Verdict, WayIn, When},
            placing::REACH_DAYS,
            rederiving::{ANY_ID, Gathered},
            upload_sets::UploadSet,
        },
    },
};

/// A row with its day, and with 0 or the place from 1 of its badge in the upload's list of them.
pub(super) type DatedRow = (Row, Day, u32);

/// An upload's rows, by the users' numbers in the ledger.
#[derive(Default)]
pub(super) struct Rows {
    /// Those of an activity that keeps only bits.
    pub sets: BTreeMap<Day, DayPunches>,
    /// Those that become facts, by user.
    pub facts: Vec<DatedRow>,
    pub badges: Vec<UserId>,
}

/// Which upload it is.
pub(super) struct Merging {
    pub origin: Origin,
    pub made_on: Day,
}

impl Rows {
    pub fn facts_of(&self, users: &Bits) -> Vec<DatedRow> {
        let of_user = |user| {
            let rest = &self.facts[self.facts.partition_point(|(row, ..)| row.user() < user)..];
            rest.iter().copied().take_while(move |(row, ..)| row.user() == user)
        };
        users.iter().flat_map(of_user).collect()
    }

    pub fn merge(&self, activity: &Activity, merging: &Merging, stop: &StopFlag) -> (DayChanges, MergeCounts) {
        let (mut gathered, mut counts, mut decided) = (Gathered::default(), MergeCounts::default(), Vec::new());
        for (&day, rows) in &self.sets {
            let mut change = DayChange::default();
            for piece in rows.pieces().take_while(|_| !stop.is_set()) {
                let with_facts = piece.needing_facts(activity, day);
                decided.extend(with_facts.iter().flat_map(|user| piece.rows_of(user, false)).map(|row| (row, day, 0)));
                piece.without(&with_facts).merge_bits(activity, day, merging, &mut counts, &mut change);
            }
            gathered.add_day(day, change);
        }
        decided.sort_unstable_by_key(|(row, day, _)| (row.user(), *day));
        let by_user =
            [&self.facts, &decided].into_iter().flat_map(|rows| rows.chunk_by(|a, b| a.0.user() == b.0.user()));
        for rows in by_user.take_while(|_| !stop.is_set()) {
            let user = rows[0].0.user();
            let history = History::new(activity, &ANY_ID, Some(user));
            let (mut derivation, mut given) = (Derivation::new(&history), BTreeSet::new());
            for &(row, day, badge) in rows {
                if row.is_absence() {
                    clear(&mut derivation, day, merging.origin.change, &mut counts);
                    continue;
                }
                let badge = badge.checked_sub(1).map(|index| self.badges[index as usize].clone());
                let punch = row.punch(day, &activity.settings, &merging.origin);
                given.insert(identity(day, &punch));
                derivation.add(day, Punch { when: history.what_counts_of(punch.when, day), badge, ..punch });
            }
            // A file can have a few days in each of many years.
            for near in rows.chunk_by(|a, b| b.1 <= a.1 + 4 * REACH_DAYS) {
                derivation.derive(near[0].1.through(near[near.len() - 1].1));
            }
            let landed = landed_days(&mut derivation, rows, &given, merging.origin.way_in);
            let results = derivation.results();
            for (day, is_held) in landed {
                let marks =
                    results.binary_search_by_key(&day, |result| result.day).map_or(&[][..], |at| &results[at].marks);
                *match () {
                    () if activity.settings.is_locked(day) => &mut counts.locked,
                    () if is_held => &mut counts.held,
                    () if [Mark::Signed, Mark::Excused].into_iter().any(|mark| marks.contains(&(mark, true))) => {
                        &mut counts.added
                    }
                    () if history.has(day, Mark::Corrected) => &mut counts.kept,
                    () if history.signed(day) || history.has(day, Mark::Excused) => &mut counts.already,
                    () => &mut counts.kept,
                } += 1;
            }
            gathered.add(user, results);
        }
        (gathered.finish(), counts)
    }
}

impl History<'_> {
    /// Where no times are kept, a row for a signed day can at most lift its late mark, and not even that against a
    /// correction. Only under shifts can it make the day late.
    fn what_counts_of(&self, row: When, day: Day) -> When {
        let settings = &self.activity.settings;
        let When::Day(verdict) = row else { return row };
        if settings.keep_times || !self.signed(day) {
            return row;
        }
        let counts = match verdict {
            Verdict::Excused => true,
            Verdict::OnTime => !self.has(day, Mark::Corrected),
            Verdict::Late => !self.has(day, Mark::Corrected) && !settings.shifts.is_empty(),
            Verdict::Untimed | Verdict::MadeUp => false,
        };
        if counts { row } else { When::Day(Verdict::Untimed) }
    }
}

/// An upload says that the user was absent.
fn clear(derivation: &mut Derivation, day: Day, change: ChangeNo, counts: &mut MergeCounts) {
    let history = derivation.history;
    if history.activity.settings.is_locked(day) {
        counts.locked += 1;
    } else if history.signed(day) && !history.has(day, Mark::Corrected) {
        let punches = derivation.facts(day).all_punches(false).times;
        derivation.decide(day, change, Decided::Absent(Voided { times: punches, untimed: false }));
        counts.cleared += 1;
    }
}

/// What tells a punch on whichever day it comes to lie: its second, or the day of a row that has no time.
type Identity = (i64, Day);

fn identity(day: Day, punch: &Punch) -> Identity {
    punch.at().map_or((i64::MIN, day), |at| (at.unix_seconds(day), Day::FIRST))
}

/// The days that one user's rows have come to lie on, each with whether they are held there.
fn landed_days(
    derivation: &mut Derivation,
    rows: &[DatedRow],
    given: &BTreeSet<Identity>,
    way_in: WayIn,
) -> Vec<(Day, bool)> {
    let days = derivation.days_in(rows[0].1.through(rows[rows.len() - 1].1).widened(REACH_DAYS));
    let landed = days.filter_map(|(day, facts)| {
        let mut punches = facts.punches.iter().filter(|punch| punch.origin.way_in == way_in);
        punches.find(|punch| given.contains(&identity(day, punch))).map(|punch| (day, punch.is_held))
    });
    landed.collect()
}

impl DayPunches {
    /// The users whose day more than one bit has to tell, if the upload is to be undone: something was decided about
    /// it, or the rows say something else than is recorded.
    fn needing_facts(&self, activity: &Activity, day: Day) -> Bits {
        let Some(recorded) = activity.day(day) else { return self.absent.clone() };
        let (users, only_excused) = (self.users(), self.excused.minus(&self.signed));
        let mut found = recorded.facts.users_among(&users);
        found.add_all(&self.absent);
        for (rows, mark) in [
            (&users, Mark::Corrected),
            (&self.signed, Mark::Excused),
            (&self.on_time, Mark::Late),
            (&only_excused, Mark::Signed),
            (&only_excused, Mark::Withdrawn),
        ] {
            found.add_all(&rows.and(recorded.get(&mark)));
        }
        found
    }

    /// A signed day outweighs an excused one and a punch on time a late one, so the order of rows does not matter.
    fn merge_bits(
        &self,
        activity: &Activity,
        day: Day,
        merging: &Merging,
        counts: &mut MergeCounts,
        change: &mut DayChange,
    ) {
        let signed = self.signed.minus(activity.signed(day));
        let excused = self.excused.minus(&self.signed).minus(activity.marked(day, &Mark::Excused));
        let mut added = signed.clone();
        added.add_all(&excused);
        let repeated = self.users().minus(&added);
        counts.added += added.len();
        counts.already += repeated.len();
        change.change(Mark::Late, &self.late.minus(&self.on_time).and(&signed), Bits::EMPTY);
        change.change(Mark::MadeUp, &self.made_up.and(&signed), Bits::EMPTY);
        change.change(Mark::Excused, &excused, Bits::EMPTY);
        change.change(Mark::Signed, &signed, Bits::EMPTY);
        let upload = UploadSet { is_repeat: false, change: merging.origin.change, made_on: merging.made_on };
        change.note_upload(upload, activity.day(day), &added, &repeated);
    }
}
