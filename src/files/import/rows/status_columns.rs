//! Finds the columns that say who came: by their names, and else by what they hold.

use super::{columns::Columns, flags::Flag};
use crate::files::{
    FileError, ImportOptions,
    import::{
        contents::Sample,
        header::{Choice, columns_named_any},
        status::{Meaning, is_only_a_status, says_only_leave},
        status_tally::StatusTally,
        words::Kind,
    },
    stamp,
    table::Row,
};

impl Columns {
    pub fn with_statuses(
        mut self,
        header: &Row,
        sample: Sample,
        words: &StatusTally,
        options: &ImportOptions,
    ) -> Result<Columns, FileError> {
        let choice = Choice::new("status", &options.status_column);
        let Some(chosen) = choice.optional(header, sample.width(header), || None)? else {
            if options.status_column.is_none() {
                self.find_statuses(header, sample, words, options);
            }
            return Ok(self);
        };
        refuse_if!([self.user, Some(self.date), self.clock].contains(&Some(chosen)), status_column_is_taken at "status_column" =>
            "`status_column` names a column that is read as the users, the dates or the times");
        match Flag::certain(chosen, header, sample).or_else(|| Flag::likely(chosen, header, sample)) {
            None => self.statuses.push(chosen),
            Some(flag) if flag.meaning == Meaning::Skip => {
                self.left_out = Some(flag);
                self.find_statuses(header, sample, words, options);
            }
            Some(flag) => {
                self.flags.push(flag);
                // Who was late does not tell who was absent.
                if flag.meaning == Meaning::Late {
                    self.find_statuses(header, sample, words, options);
                }
            }
        }
        Ok(self)
    }

    fn find_statuses(&mut self, header: &Row, sample: Sample, words: &StatusTally, options: &ImportOptions) {
        let free = self.unused(header, sample);
        let named = columns_named_any(header, [Kind::Status, Kind::Attendance]).filter(|column| free.contains(column));
        self.statuses = named.take(if self.is_export { 1 } else { usize::MAX }).collect();
        if self.is_export {
            return;
        }
        let free = self.unused(header, sample);
        self.flags.extend(free.into_iter().filter_map(|column| Flag::certain(column, header, sample)));
        let is_known = |cell: &str| Meaning::of(cell).is_known() || words.given_meaning(cell).is_some();
        if self.statuses.iter().any(|column| sample.has_any(*column, is_known)) {
            return;
        }
        // `A`, `yes` and `late` also stand in columns of grades, answers and shifts, so they alone make no status column.
        let proves_it = |cell: &str| {
            cell == "P"
                || matches!(
                    Meaning::of_words(cell),
                    Meaning::Signed | Meaning::Absent | Meaning::Excused | Meaning::Skip
                )
                || words.given_meaning(cell).is_some()
        };
        let is_note = |column: usize| Kind::Note.is_in(header.cell(column));
        let holds_statuses = |&column: &usize| match is_note(column) {
            // Some registers head their statuses with `Remarks`. Those are in every row, and say who was present.
            true => {
                let is_given = |cell: &str| words.given_meaning(cell).is_some();
                let says_present = |cell: &str| cell == "P" || Kind::CameOrNot.is(cell);
                sample.has_any(column, is_given)
                    || sample.has_any(column, says_present) && sample.0.iter().all(|row| is_known(row.cell(column)))
            }
            false => {
                let is_plain = |cell: &str| is_only_a_status(cell) || words.given_meaning(cell).is_some();
                sample.has_mostly(column, is_plain) && sample.has_any(column, |cell| is_plain(cell) && proves_it(cell))
            }
        };
        let free = self.unused(header, sample);
        let is_free = |column: &usize| !Kind::PlanOrDuration.is_in(header.cell(*column));
        let found = Vec::from_iter(free.iter().copied().filter(is_free).filter(holds_statuses));
        if let Some(user) = &options.user {
            // Several columns may be those of several people.
            let own = found.iter().find(|column| header.cell(**column) == user.to_string());
            self.statuses.extend(own.or(found.first()));
        } else if let Some((first, others)) = found.split_first() {
            // A register may have a column for the morning and one for the afternoon.
            let is_whole = |column: &&usize| sample.0.iter().all(|row| is_known(row.cell(**column)));
            self.statuses.extend([first].into_iter().chain(others.iter().filter(is_whole)));
        }
        if self.statuses.is_empty() && self.flags.is_empty() {
            let explains_gaps = |column: &usize| is_note(*column) && sample.has_any(*column, says_only_leave);
            self.leave_notes = free.iter().copied().find(explains_gaps).filter(|_| self.clock.is_some());
            self.statuses.extend(self.marks_of_a_habit(&free, sample));
        }
    }

    /// One person's file has nothing but the dates and a small number, which is 0 or less for a day that was missed.
    fn marks_of_a_habit(&self, free: &[usize], sample: Sample) -> Option<usize> {
        let (&[column], None, None, false) = (free, self.user, self.clock, self.has_timestamps) else { return None };
        let marks = sample.cells(column).map(|cell| stamp::parse_amount(cell).filter(|mark| mark.abs() <= 3.0));
        marks.collect::<Option<Vec<f64>>>()?.iter().any(|mark| *mark <= 0.0).then_some(column)
    }
}
