//! The ways in which a cell that is not read can speak against what was made of its row.

use super::{flags::Flag, one_row::Outcome, times::has_a_time};
use crate::files::{
    import::{
        collector::Entry,
        memo::Memo,
        status::{Meaning, says_only_leave, yes_or_no},
        words::Kind,
    },
    stamp,
    table::Row,
};

/// What a column is watched for.
#[derive(Clone, Copy)]
pub(super) enum Watch {
    /// A date, in a column that was empty at first.
    Dates,
    /// Leave that ends on another day than the one in this column.
    EndOfLeave {
        start: usize,
    },
    /// A time in a row that has no punch. If it `looks_punched`, it would outweigh a status.
    Times {
        looks_punched: bool,
    },
    /// Any time, where the activity keeps each punch.
    FurtherTimes,
    /// A time out, or a cell of several times, where the activity keeps none.
    TimeOut,
    SeveralTimes,
    /// `is_punched` is true if the file's times are known to be punches.
    StatusWords {
        is_punched: bool,
    },
    /// A note that speaks of absence or leave, where nothing else tells who came.
    Notes,
    /// A no, or a number that is not above 0, where nothing else tells who came.
    Noes,
    Zeros,
    Flag(Flag),
}

/// What a cell says, if it is taken for a status.
#[derive(Clone, Copy)]
pub(super) struct Said {
    meaning: Meaning,
    /// As `Rejected` or `Pending` does, beside leave.
    withholds: bool,
    says_only_leave: bool,
}

impl Said {
    pub fn by(cell: &str) -> Said {
        let withholds = (Kind::Denial.is(cell) || Kind::Undecided.is(cell)) && !Kind::No.is(cell);
        Said { meaning: Meaning::of_words(cell), withholds, says_only_leave: says_only_leave(cell) }
    }

    fn contradicts(self, Outcome { entry, has_punch, has_status, .. }: Outcome, is_punched: bool) -> bool {
        let would_differ = Entry::of(self.meaning, false) != entry;
        let is_plainly_signed = entry == Entry::of(Meaning::Signed, false);
        match self.meaning {
            _ if self.withholds && entry == Some(Entry::Excused) => true,
            Meaning::Unknown | Meaning::Blank => false,
            Meaning::Skip => entry.is_some(),
            // A time that was read outweighs every word, but where it may only tell when an absence was entered.
            meaning if has_punch && (is_punched || meaning != Meaning::Absent) => false,
            Meaning::Signed => entry.is_none(),
            Meaning::Excused => would_differ,
            // Such a word beside a status that already marks an exception only remarks on it.
            _ => would_differ && (is_plainly_signed || !has_status),
        }
    }
}

impl Watch {
    /// True if the cell, which is not empty, could have changed the outcome.
    #[inline]
    pub fn objects(self, cell: &str, row: &Row, outcome: Outcome, words: &mut Memo<Said>) -> bool {
        let Outcome { entry, has_punch, has_status, .. } = outcome;
        let is_signed_by_default = entry.is_some() && !has_status;
        match self {
            Watch::Dates => stamp::is_written_date(cell),
            Watch::EndOfLeave { start } => entry == Some(Entry::Excused) && are_other_days(cell, row.cell(start)),
            Watch::Times { looks_punched } => {
                !has_punch && (entry.is_some() || !has_status || looks_punched) && has_a_time(cell)
            }
            Watch::FurtherTimes => matches!(entry, Some(Entry::Signed { .. })) && has_a_time(cell),
            Watch::TimeOut => matches!(entry, Some(Entry::Signed { .. })) && stamp::has_digits_above_zero(cell),
            Watch::SeveralTimes => cell.len() > 8 && stamp::punch_times(cell).flatten().count() > 1,
            Watch::StatusWords { is_punched } => words.of(cell).contradicts(outcome, is_punched),
            Watch::Notes if has_punch || has_status => false,
            Watch::Notes if entry.is_none() => words.of(cell).says_only_leave,
            Watch::Notes => words.of(cell).says_only_leave || words.of(cell).meaning == Meaning::Absent,
            Watch::Noes => is_signed_by_default && !has_punch && yes_or_no(cell) == Some(false),
            Watch::Zeros => is_signed_by_default && !has_punch && stamp::parse_amount(cell).is_some_and(|n| n <= 0.0),
            Watch::Flag(flag) if flag.meaning == Meaning::Skip => entry.is_some() && flag.answer(row) == Some(true),
            Watch::Flag(flag) if flag.meaning == Meaning::Late => {
                !has_punch && entry == Entry::of(Meaning::Signed, false) && flag.answer(row) == Some(true)
            }
            // A form's timestamp does not prove that somebody came who answers no, but a punch outweighs zero hours.
            Watch::Flag(flag) => {
                let is_outweighed = has_punch && cell.starts_with('0');
                is_signed_by_default && !is_outweighed && flag.answer(row) == Some(false)
            }
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Watch::Dates => "`time_column` says which dates count",
            Watch::EndOfLeave { .. } => {
                "Give each day of leave a row of its own, or import the leave as a file of its own"
            }
            Watch::Times { .. } => "Set `time_of_day_column` to the column of punch times, or to `none`",
            Watch::FurtherTimes | Watch::TimeOut | Watch::SeveralTimes => {
                "Set `time_out_column` to the columns of further punches, or to `none`"
            }
            Watch::Flag(flag) if flag.meaning == Meaning::Skip => {
                "Set `status_column` to that column to leave such rows out, or to `none` to count them"
            }
            Watch::StatusWords { .. } | Watch::Notes | Watch::Noes | Watch::Zeros | Watch::Flag(_) => {
                "Set `status_column` to the column of statuses, or to `none`"
            }
        }
    }

    /// The parameter that the hint names.
    pub fn parameter(self) -> Option<&'static str> {
        self.hint().split('`').find(|word| word.ends_with("_column"))
    }
}

fn are_other_days(one: &str, other: &str) -> bool {
    let dates = stamp::parse_date_cell(one).zip(stamp::parse_date_cell(other));
    dates.is_some_and(|(one, other)| one.date != other.date)
}
