//! An activity's days as a CSV that import reads back exactly, or as a JSON object for each row.

use std::io::{self, Write};

use chrono::SecondsFormat;
use compact_str::ToCompactString;
use serde::{Deserialize, Serialize};

use crate::{
    files::formula,
    ledger::{
        Activity, DayRange, History, Label, Mark, TextIds, UserId, signing::user_day::Status,
        workplace::groups::GroupDays,
    },
};

/// Import knows an export by this header.
pub const HEADER: [&str; 5] = ["user", "day", "status", "late", "made_up"];

/// The further columns of an activity that keeps times, or has any.
pub const TIME_HEADER: [&str; 2] = ["first_at", "last_at"];

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    #[default]
    Csv,
    Ndjson,
}

#[derive(Serialize)]
struct Row<'a> {
    user: UserId,
    day: &'a str,
    status: Status,
    late: bool,
    made_up: bool,
    first_at: Option<String>,
    last_at: Option<String>,
}

/// The signed and excused days of an activity, or of one of its groups.
pub struct Export<'a> {
    pub activity: &'a Activity,
    pub text_ids: &'a TextIds,
    pub range: DayRange,
    pub group: Option<&'a Label>,
}

impl Export<'_> {
    /// In the order of the days.
    fn each_row(&self, mut visit: impl FnMut(Row) -> io::Result<()>) -> io::Result<()> {
        let Export { activity, text_ids, range, group } = *self;
        let group = group.map(|group| GroupDays::new(&activity.roster, group, range));
        for (day, _) in activity.recorded_days(range) {
            let (date, facts) = (day.to_string(), activity.facts(day).filter(|facts| !facts.is_empty()));
            let [signed, excused, late, made_up] =
                [Mark::Signed, Mark::Excused, Mark::Late, Mark::MadeUp].map(|mark| activity.marked(day, &mark));
            for (status, users) in [(Status::Signed, signed), (Status::Excused, excused)] {
                for number in group.as_ref().map_or_else(|| users.clone(), |group| group.among(users, day)).iter() {
                    let (user, times) = (text_ids.id(number), facts.and_then(|facts| facts.times(number)));
                    let late = late.contains(number) && History::new(activity, &user, Some(number)).is_late(day);
                    // A spreadsheet keeps a timestamp with a zone as text, and so to the second.
                    let [first_at, last_at] = [times.map(|times| times.first), times.and_then(|times| times.last())]
                        .map(|time| time.map(|time| time.instant(day).to_rfc3339_opts(SecondsFormat::Secs, true)));
                    visit(Row {
                        user,
                        day: &date,
                        status,
                        late,
                        made_up: made_up.contains(number),
                        first_at,
                        last_at,
                    })?;
                }
            }
        }
        Ok(())
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (activity, mut csv) = (self.activity, csv::Writer::from_writer(out));
        let has_times_on = |(day, _)| activity.facts(day).is_some_and(|facts| facts.all_times().next().is_some());
        let has_times = activity.settings.keep_times || activity.recorded_days(DayRange::ALL).any(has_times_on);
        csv.write_record(HEADER.into_iter().chain(TIME_HEADER.into_iter().filter(|_| has_times)))?;
        self.each_row(|row| {
            let [late, made_up] = [row.late, row.made_up].map(|flag| if flag { "true" } else { "false" });
            let (id, times) = (
                row.user.to_compact_string(),
                [&row.first_at, &row.last_at].map(|time| time.as_deref().unwrap_or_default()),
            );
            let cells = [&formula::escape(&id), row.day, row.status.into(), late, made_up];
            Ok(csv.write_record(cells.into_iter().chain(times.into_iter().filter(|_| has_times)))?)
        })?;
        csv.flush()
    }

    pub fn write(&self, format: ExportFormat, out: &mut dyn Write) -> io::Result<()> {
        match format {
            ExportFormat::Csv => self.write_csv(out),
            ExportFormat::Ndjson => self.each_row(|row| {
                serde_json::to_writer(&mut *out, &row).map_err(io::Error::from).and_then(|()| out.write_all(b"\n"))
            }),
        }
    }
}
