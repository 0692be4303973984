//! An activity's days as a CSV that import reads back exactly.

use std::io::{self, Write};

use compact_str::ToCompactString;

use crate::{
    files::formula,
    ledger::{Activity, DayRange, Mark, Status, TextIds},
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
        let late = activity.late(day);
        if signed.is_empty() && excused.is_empty() {
            continue;
        }
        let day = day.to_string();
        for (status, users) in [(Status::Signed, signed), (Status::Excused, excused)] {
            for user in users.iter() {
                let [late, made_up] =
                    [late, made_up].map(|marked| if marked.contains(user) { "true" } else { "false" });
                let id = text_ids.id(user).to_compact_string();
                csv.write_record([&formula::escape(&id), day.as_str(), status.into(), late, made_up])?;
            }
        }
    }
    csv.flush()
}
