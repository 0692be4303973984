//! Gathers the user-days of a file into bitmaps, whatever its layout.

use chrono::{NaiveDate, TimeDelta};

use super::{bad_rows::BadRows, date_order::day_in_range, findings::PreviewDay, status::Meaning};
use crate::{
    files::{Doubt, ImportOptions, Warning, error::quoted, stamp::Time},
    ledger::{Day, Dictionary, Punch, PunchCollector, Punches, Settings, UserId},
    limits,
};

/// A user's own zone can be 26 hours ahead of the activity's, so an export may hold days that are not yet today.
const EXPORT_DAYS_AHEAD: i32 = 2;
/// Days that lie at least this far before all later ones are in doubt, if they are few.
const DOUBTFUL_GAP_DAYS: usize = 550;

/// What a row, or a cell of a grid, records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry {
    /// Without `late`, the time decides.
    Signed {
        late: bool,
        made_up: bool,
    },
    Excused,
}

impl Entry {
    /// `None` if there is nothing to record. `has_punch` is true if a time proves that the user came.
    #[inline]
    pub fn of(meaning: Meaning, has_punch: bool) -> Option<Entry> {
        match meaning {
            Meaning::Absent => None,
            Meaning::Away if !has_punch => None,
            Meaning::Excused if !has_punch => Some(Entry::Excused),
            _ => Some(Entry::Signed { late: meaning == Meaning::Late, made_up: false }),
        }
    }
}

/// An entry with the day that it counts for.
#[derive(Clone, Copy)]
pub(super) struct Dated {
    day: Day,
    punch: Punch,
    made_up: bool,
}

/// Turns a date and a time into the activity's day.
#[derive(Clone, Copy)]
pub(super) struct Calendar<'a> {
    pub settings: &'a Settings,
    pub today: Day,
    pub since: Option<Day>,
    pub is_export: bool,
}

impl<'a> Calendar<'a> {
    pub fn new(settings: &'a Settings, today: Day, options: &ImportOptions) -> Calendar<'a> {
        Calendar { settings, today, since: options.since, is_export: false }
    }

    /// `None` for a day before `since`. The error is the cause of a bad row, and quotes `cell`.
    #[inline]
    pub fn place(
        &self,
        entry: Entry,
        date: NaiveDate,
        time: Option<Time>,
        cell: &str,
    ) -> Result<Option<Dated>, String> {
        let (date, timed) = time.map_or((date, Punch::Untimed), |time| {
            let written = date.and_time(time.clock);
            self.settings.punch_on_wall_clock(time.offset_seconds.map_or(written, |offset| {
                self.settings.time_zone.wall_clock((written - TimeDelta::seconds(offset.into())).and_utc())
            }))
        });
        if self.since.is_some_and(|since| date < since.date()) {
            return Ok(None);
        }
        let day = day_in_range(date, cell)?;
        let Entry::Signed { late, made_up } = entry else {
            return Ok(Some(Dated { day, punch: Punch::Excused, made_up: false }));
        };
        if day > self.today + if self.is_export { EXPORT_DAYS_AHEAD } else { 0 } {
            return Err(format!("{} is after today, {}", quoted(cell), self.today));
        }
        Ok(Some(Dated { day, punch: if late { Punch::Late } else { timed }, made_up }))
    }
}

/// What was read so far.
#[derive(Clone, Default)]
pub(super) struct Collector {
    punches: PunchCollector,
    /// The first distinct user-days, in the order of the file.
    first_days: Vec<(u64, Day)>,
    /// Rows that record nothing, and are not bad.
    pub skipped: u64,
    pub bad: BadRows,
}

impl Collector {
    #[inline]
    pub fn add(&mut self, ids: &mut Dictionary, user: &UserId, Dated { day, punch, made_up }: Dated) {
        self.punches.add(ids, user, day, punch);
        if made_up {
            self.punches.add(ids, user, day, Punch::MadeUp);
        }
        if self.first_days.len() < limits::PREVIEW_ROWS {
            let user_day = (ids.intern(user), day);
            self.first_days.extend(Some(user_day).filter(|new| !self.first_days.contains(new)));
        }
    }

    pub fn finish(self, ids: &Dictionary, settings: &Settings) -> (Punches, Vec<PreviewDay>, BadRows) {
        let punches = self.punches.finish(ids);
        let preview = self.first_days.into_iter().map(|(user, day)| {
            let punch = punches.outcome(user, day);
            let status = if punch == Punch::Excused { "excused" } else { "signed" };
            PreviewDay {
                user: punches.text_ids.id(user),
                day,
                status,
                late: punch == Punch::Late && settings.is_workday(day),
            }
        });
        let preview = preview.collect();
        (punches, preview, self.bad)
    }
}

/// A terminal whose clock was reset leaves a few punches years before the rest.
pub(super) fn doubtful_days(punches: &Punches) -> Option<Warning> {
    let days: Vec<(Day, u64)> = punches.signed_counts().collect();
    let (all, mut before, mut doubt) = (days.iter().map(|(_, count)| count).sum::<u64>(), 0, None);
    for pair in days.windows(2) {
        let [(last_early, count), (first_late, _)] = [pair[0], pair[1]];
        before += count;
        if 3 * before <= all && last_early.through(first_late).len() > DOUBTFUL_GAP_DAYS {
            doubt = Some((before, last_early, first_late));
        }
    }
    doubt.map(|(count, last_early, first_late)| Warning {
        code: Doubt::DoubtfulDays,
        detail: format!(
            "{count} of {all} user-days lie on or before {last_early}, and the rest from {first_late} on, as after a clock \
             was reset. Set `since` to {first_late} to skip them, or to {} to keep them",
            days[0].0
        ),
    })
}
