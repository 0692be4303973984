//! What a row's status column says of the day.

use super::{columns::Columns, error::quoted, header::same_name, row::Row};
use crate::ledger::Punch;

const ABSENT: [&str; 9] =
    ["absent", "absence", "unexcused absence", "no show", "缺勤", "缺卡", "旷工", "未打卡", "결근"];
const EXCUSED: [&str; 10] =
    ["excused", "excused absence", "leave", "on leave", "sick leave", "annual leave", "请假", "事假", "病假", "年假"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Present,
    Absent,
    Excused,
    /// Signed, with the marks that export wrote.
    Marked {
        late: bool,
        made_up: bool,
    },
}

impl Status {
    #[inline]
    pub fn of(row: &Row, columns: &Columns) -> Result<Status, String> {
        let Some(column) = columns.status else { return Ok(Status::Present) };
        let says = |words: &[&str]| words.iter().any(|word| same_name(row.cell(column), word));
        Ok(match row.cell(column) {
            "signed" if columns.is_export => {
                Status::Marked { late: flag(row.cell(column + 1))?, made_up: flag(row.cell(column + 2))? }
            }
            // The commonest words skip the lists.
            "" | "present" | "Present" | "正常" => Status::Present,
            _ if says(&ABSENT) => Status::Absent,
            _ if says(&EXCUSED) => Status::Excused,
            other if columns.is_export => return Err(format!("the status {} is not signed or excused", quoted(other))),
            _ => Status::Present,
        })
    }

    /// What to record, given what the row's time alone would.
    #[inline]
    pub fn punches(self, timed: Punch) -> impl Iterator<Item = Punch> {
        let punches = match self {
            Status::Absent => [None, None],
            Status::Excused => [Some(Punch::Excused), None],
            Status::Present => [Some(timed), None],
            Status::Marked { late, made_up } => {
                [Some(if late { Punch::Late } else { timed }), made_up.then_some(Punch::MadeUp)]
            }
        };
        punches.into_iter().flatten()
    }
}

/// A spreadsheet saves `true` again as `TRUE`.
fn flag(cell: &str) -> Result<bool, String> {
    match cell {
        _ if cell.is_empty() || cell.eq_ignore_ascii_case("false") => Ok(false),
        _ if cell.eq_ignore_ascii_case("true") => Ok(true),
        _ => Err(format!("{} is not true or false", quoted(cell))),
    }
}
