//! An activity's days as a CSV that import reads back exactly.

use std::io::{self, Write};

use compact_str::ToCompactString;

use crate::{
    files::formula,
    ledger::{Activity, DayRange, History, Mark, Status, TextIds},
};

/// Import knows an export by this header.
pub const HEADER: [&str; 5] = ["user", "day", "status", "late", "made_up"];

/// Writes a row for each signed or excused day, in the order of the days.
pub fn write(activity: &Activity, text_ids: &TextIds, range: DayRange, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(HEADER)?;
    for day in range.days() {
        let [signed, excused, made_up] =
            [Mark::Signed, Mark::Excused, Mark::MadeUp].map(|mark| activity.marked(day, &mark));
        if signed.is_empty() && excused.is_empty() {
            continue;
        }
        let date = day.to_string();
        for (status, users) in [(Status::Signed, signed), (Status::Excused, excused)] {
            for user in users.iter() {
                let id = text_ids.id(user);
                let late = activity.marked(day, &Mark::Late).contains(user)
                    && History::new(activity, &id, Some(user)).is_late(day);
                let [late, made_up] = [late, made_up.contains(user)].map(|flag| if flag { "true" } else { "false" });
                csv.write_record([
                    &formula::escape(&id.to_compact_string()),
                    date.as_str(),
                    status.into(),
                    late,
                    made_up,
                ])?;
            }
        }
    }
    csv.flush()
}
