//! Watches the columns that are not read, for anything that could have changed the result.

use hashbrown::HashMap;

use super::columns::{Columns, have_same_dates, is_no_arrival, looks_like_clock};
use crate::files::{
    ImportOptions, Warning,
    error::quoted,
    import::{
        collector::Entry,
        contents::Sample,
        findings::{column_name, unused_columns},
        status::{Meaning, yes_or_no},
        words::Kind,
    },
    stamp,
    table::Row,
};

/// The meanings of this many distinct cells are remembered.
const REMEMBERED_CELLS: usize = 4_096;

/// What a row came to.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub entry: Option<Entry>,
    pub has_punch: bool,
    /// A status column said what to record.
    pub has_status: bool,
}

/// A column, and what it is watched for.
struct Watched {
    column: usize,
    for_dates: bool,
    for_times: bool,
    for_statuses: bool,
    /// It holds only yes and no, which matter if nothing else tells who came.
    for_no: bool,
}

pub(super) struct PassedOver {
    header: Row,
    watched: Vec<Watched>,
    meanings: HashMap<String, Meaning>,
    pub warnings: Vec<Warning>,
}

impl PassedOver {
    /// A parameter that names a column, or says `none`, settles every doubt of its kind.
    pub fn new(columns: &Columns, header: &Row, sample: Sample, options: &ImportOptions) -> PassedOver {
        let mut passed_over =
            PassedOver { header: header.clone(), watched: Vec::new(), meanings: HashMap::new(), warnings: Vec::new() };
        let is_date_given = options.time_column.is_some();
        let (is_clock_given, is_status_given) = (options.time_of_day_column.is_some(), options.status_column.is_some());
        for column in columns.unused(header, sample).into_iter().filter(|_| !columns.is_export) {
            let (name, is_blank) = (header.cell(column), sample.is_blank(column));
            let is_about_the_day = !Kind::OtherDate.is_in(name) && !Kind::PlanOrDuration.is_in(name);
            let has_dates = sample.has_mostly(column, stamp::is_written_date);
            if has_dates
                && !is_date_given
                && !Kind::OtherDate.is_in(name)
                && !have_same_dates(columns.date, column, sample)
            {
                passed_over.warn(column, "holds other dates than those that were read. `time_column` says which count");
                continue;
            }
            let has_times = sample.has_any(column, has_a_time);
            let is_fixed = |column| sample.0.len() > 2 && sample.distinct(column) == 1;
            let clock_may_be_a_plan =
                columns.clock.is_some_and(|clock| is_fixed(clock) && !Kind::Arrival.is(header.cell(clock)));
            if clock_may_be_a_plan && has_times && !is_fixed(column) && !is_clock_given && !is_no_arrival(name) {
                passed_over.warn(
                    column,
                    "holds times that vary, and those that were read do not. `time_of_day_column` says which count",
                );
                continue;
            }
            let has_words = sample.has_any(column, |cell| Meaning::of_words(cell).is_known());
            let is_text = sample.has_any(column, |cell| cell.contains(char::is_alphabetic))
                && sample.distinct(column) * 2 <= sample.0.len();
            let watched = Watched {
                column,
                for_dates: is_blank && !is_date_given && is_about_the_day && !Kind::Departure.is_in(name),
                for_times: (is_blank || has_times) && !is_clock_given && is_about_the_day,
                for_statuses: (is_blank || has_words || is_text)
                    && !is_status_given
                    && is_about_the_day
                    && !names_people(name),
                for_no: !is_blank && !is_status_given && sample.cells(column).all(|cell| yes_or_no(cell).is_some()),
            };
            if watched.for_dates || watched.for_times || watched.for_statuses || watched.for_no {
                passed_over.watched.push(watched);
            }
        }
        passed_over
    }

    fn warn(&mut self, column: usize, why: &str) {
        self.warnings.push(unused_columns(format!(
            "the column {} was passed over, but {why}",
            quoted(&column_name(&self.header, column))
        )));
    }

    /// A column is warned of once, and then no longer watched.
    #[inline]
    pub fn check(&mut self, row: &Row, outcome: Outcome) {
        for index in (0..self.watched.len()).rev() {
            let cell = row.cell(self.watched[index].column);
            if let Some(what) =
                Some(cell).filter(|cell| !cell.is_empty()).and_then(|cell| self.doubt(index, cell, outcome))
            {
                let column = self.watched.remove(index).column;
                self.warn(column, &format!("line {} has {} in it. {what}", row.line, quoted(cell)));
            }
        }
    }

    fn doubt(
        &mut self,
        index: usize,
        cell: &str,
        Outcome { entry, has_punch, has_status }: Outcome,
    ) -> Option<&'static str> {
        let Watched { for_dates, for_times, for_statuses, for_no, .. } = self.watched[index];
        // The time at which somebody went shows that they had come.
        let time_would_count = !has_punch && (entry.is_some() || !has_status);
        if for_times && time_would_count && has_a_time(cell) {
            return Some("Set `time_of_day_column` to the column of punch times, or to `none`");
        }
        if for_dates && stamp::is_written_date(cell) {
            return Some("`time_column` says which dates count");
        }
        let says_no = for_no && !has_punch && !has_status && entry.is_some() && yes_or_no(cell) == Some(false);
        let contradicts = for_statuses && {
            let meaning = self.meaning(cell);
            // A time that was read outweighs a word that says when somebody came.
            let is_outweighed = has_punch && meaning != Meaning::Absent;
            let is_said_already = meaning == Meaning::Signed && entry.is_some()
                || has_status
                    && entry != Entry::of(Meaning::Signed, false)
                    && meaning != Meaning::Signed
                    && meaning != Meaning::Excused;
            meaning.is_known() && !is_outweighed && !is_said_already && Entry::of(meaning, has_punch) != entry
        };
        (says_no || contradicts).then_some("Set `status_column` to the column of statuses, or to `none`")
    }

    fn meaning(&mut self, cell: &str) -> Meaning {
        self.meanings.get(cell).copied().unwrap_or_else(|| {
            let meaning = Meaning::of_words(cell);
            if self.meanings.len() < REMEMBERED_CELLS && cell.len() < 256 {
                self.meanings.insert(cell.into(), meaning);
            }
            meaning
        })
    }
}

pub(super) fn has_a_time(cell: &str) -> bool {
    let is_midnight = || stamp::parse_punch_time(cell).is_some_and(|time| time.clock == chrono::NaiveTime::MIN);
    looks_like_clock(cell) && !is_midnight()
        || stamp::is_written_date(cell) && stamp::parse_stamp(cell).is_some_and(stamp::Stamp::has_clock)
}

/// Somebody may be called Early or Frei.
fn names_people(name: &str) -> bool {
    [Kind::UserName, Kind::FirstName, Kind::LastName, Kind::Account].iter().any(|kind| kind.is(name))
}
