//! What the cells of one row of a grid record.

use super::header::DayColumn;
use crate::files::{
    Warning,
    error::quoted,
    import::{
        collector::{Calendar, Dated, Entry},
        findings::unused_columns,
        status::Meaning,
        status_tally::StatusTally,
    },
    stamp::{self, Time},
    table::Row,
};

pub(super) struct CellReader<'a> {
    pub days: &'a [DayColumn],
    pub calendar: Calendar<'a>,
    pub statuses: StatusTally,
    pub warning: Option<Warning>,
}

impl CellReader<'_> {
    /// The error is the cause of a bad row.
    pub fn read_row(&mut self, row: &Row, entries: &mut Vec<Dated>) -> Result<(), String> {
        for day in self.days {
            let cell = row.cell(day.column);
            // Each day of a long month is looked at, so the empty cell is the one to be quick with.
            let recorded =
                if cell.is_empty() && self.statuses.given_meaning("").is_none() { None } else { self.read_cell(cell) };
            if let Some((entry, time)) = recorded {
                let date = day.date.ok_or_else(|| {
                    format!("the month has no day {}, but that column has {}", quoted(&day.name), quoted(cell))
                })?;
                entries.extend(self.calendar.place(entry, date, time, &day.name)?);
            }
            self.check_others(row, day, recorded);
        }
        Ok(())
    }

    /// A cell holds a status, or times, or both.
    #[inline]
    fn read_cell(&mut self, cell: &str) -> Option<(Entry, Option<Time>)> {
        let is_given = || self.statuses.given_meaning(cell).is_some();
        let dotted = || stamp::parse_punch_time(cell).filter(|_| cell.len() >= 5 && cell.starts_with('0'));
        let time = (cell.len() > 3 && !is_given())
            .then(|| stamp::find_time(cell).map(|(_, time)| time).or_else(dotted))
            .flatten();
        let Some(time) = time else {
            let counted = self.statuses.count(cell);
            if counted.meaning == Meaning::Unknown {
                self.statuses.doubt(counted, false);
            }
            return Entry::of(counted.meaning, false)
                .filter(|_| counted.meaning != Meaning::Blank)
                .map(|entry| (entry, None));
        };
        if !cell.contains(|c: char| matches!(c, '1'..='9')) {
            return None;
        }
        let has_words = cell.contains(char::is_alphabetic);
        let meaning = if has_words { Meaning::of_words(cell) } else { Meaning::Signed };
        Entry::of(meaning, true).map(|entry| (entry, Some(time)))
    }

    /// A day's further columns are passed over, so they must not tell another story than its first.
    fn check_others(&mut self, row: &Row, day: &DayColumn, recorded: Option<(Entry, Option<Time>)>) {
        let has_time = recorded.is_some_and(|(_, time)| time.is_some());
        let differs = |cell: &&str| match (stamp::find_time(cell), Meaning::of(cell)) {
            (Some(_), _) => !has_time && cell.contains(|c: char| matches!(c, '1'..='9')),
            (None, Meaning::Signed) => recorded.is_none(),
            (None, meaning) => meaning.is_known() && Entry::of(meaning, has_time) != recorded.map(|(entry, _)| entry),
        };
        if self.warning.is_none()
            && let Some(cell) = day.others.clone().map(|column| row.cell(column)).find(differs)
        {
            self.warning = Some(unused_columns(format!(
                "only the first column of each day was read, but line {} has {} in another column of {}. Leave one column for each day",
                row.line,
                quoted(cell),
                day.name
            )));
        }
    }
}
