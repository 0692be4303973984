//! Columns that are named after a status, such as `Absent` or `Late`, and say yes or no.

use crate::{
    files::{
        error::quoted,
        import::{
            contents::Sample,
            status::{Meaning, is_above_zero, yes_or_no},
            words::Kind,
        },
        stamp,
        table::Row,
    },
    ledger::Refusal,
};

#[derive(Clone, Copy)]
pub(super) struct Flag {
    pub column: usize,
    /// What a yes means.
    pub meaning: Meaning,
    read: fn(&str) -> Option<bool>,
}

/// Alone in its column a cross ticks a box, although beside ticks it would say no.
fn is_crossed(cell: &str) -> Option<bool> {
    if cell.eq_ignore_ascii_case("x") { Some(true) } else { stamp::is_blank(cell).then_some(false) }
}

/// Dumps mark a deleted row with a yes, or with when or by whom that was done.
fn is_filled(cell: &str) -> Option<bool> {
    let is_only_zeros = cell.bytes().all(|byte| b"0-:. ".contains(&byte));
    Some(!stamp::is_missing(cell) && !is_only_zeros && yes_or_no(cell) != Some(false))
}

fn says_no(cell: &str) -> Option<bool> {
    yes_or_no(cell).map(|yes| !yes && !stamp::is_blank(cell))
}

impl Flag {
    fn holding(column: usize, meaning: Meaning, sample: Sample, read: fn(&str) -> Option<bool>) -> Option<Flag> {
        let fits = !sample.is_blank(column) && sample.cells(column).all(|cell| read(cell).is_some());
        fits.then_some(Flag { column, meaning, read })
    }

    /// A column whose whole name is a status. It is read without asking.
    pub fn certain(column: usize, header: &Row, sample: Sample) -> Option<Flag> {
        let name = header.cell(column);
        let name = name.strip_prefix("is").or(name.strip_prefix("Is")).unwrap_or(name);
        // `Early`, `Remote` and `Half day` say how somebody came, so a no there is no absence.
        let names = [
            (Kind::CameOrNot, Meaning::Signed),
            (Kind::Late, Meaning::Late),
            (Kind::Excused, Meaning::Excused),
            (Kind::Absent, Meaning::Absent),
        ];
        let (_, meaning) = names.into_iter().find(|(kind, _)| kind.is(name))?;
        Flag::holding(column, meaning, sample, yes_or_no).or_else(|| Flag::holding(column, meaning, sample, is_crossed))
    }

    /// A column such as `Late minutes`, `Hours worked` or `deleted_at`. It is read only if the caller chose it.
    pub fn likely(column: usize, header: &Row, sample: Sample) -> Option<Flag> {
        let name = header.cell(column);
        if Kind::Deleted.is_in(name) && !Kind::No.is_in(name) && !Kind::Excused.is_in(name) {
            Some(Flag { column, meaning: Meaning::Skip, read: is_filled })
        } else if Kind::Denial.is_in(name) {
            None
        } else if Kind::Succeeded.is_in(name) {
            Flag::holding(column, Meaning::Skip, sample, says_no)
        } else if Kind::Late.is_in(name) {
            let as_answers = || Flag::holding(column, Meaning::Late, sample, yes_or_no);
            Flag::holding(column, Meaning::Late, sample, is_above_zero).or_else(as_answers)
        } else if Kind::HoursWorked.is(name) {
            Flag::holding(column, Meaning::Signed, sample, is_above_zero)
        } else {
            Kind::CameOrNot.is_in(name).then(|| Flag::holding(column, Meaning::Signed, sample, yes_or_no))?
        }
    }

    pub fn answer(&self, row: &Row) -> Option<bool> {
        (self.read)(row.cell(self.column))
    }
}

/// What a row's flags make of the status that its words gave. The error is the cause of a bad row.
pub(super) fn apply(flags: &[Flag], row: &Row, by_words: Option<Meaning>) -> Result<Option<Meaning>, Refusal> {
    let (mut came, mut is_late, mut is_excused, mut missed) = (false, false, false, None);
    for flag in flags {
        let cell = row.cell(flag.column);
        match (
            flag.answer(row)
                .ok_or_else(|| refusal!(not_yes_or_no => "{cell} is neither yes nor no", cell = quoted(cell)))?,
            flag.meaning,
        ) {
            (true, Meaning::Signed) => came = true,
            (true, Meaning::Late) => is_late = true,
            (true, Meaning::Excused) => is_excused = true,
            (true, _) => missed = Some(Meaning::Absent),
            // A box that was left empty does not say no.
            (false, Meaning::Signed) if stamp::is_blank(cell) => missed = missed.or(Some(Meaning::Away)),
            (false, Meaning::Signed) => missed = Some(Meaning::Absent),
            (false, _) => {}
        }
    }
    // Being late is a way of having come, and leave gives the reason for an absence.
    Ok(match by_words {
        None | Some(Meaning::Signed | Meaning::Late) if is_late => Some(Meaning::Late),
        Some(Meaning::Late) => by_words,
        None if came && missed.is_none() => Some(Meaning::Signed),
        _ if is_excused => Some(Meaning::Excused),
        None | Some(Meaning::Signed) => missed.or(by_words),
        Some(_) => by_words,
    })
}
