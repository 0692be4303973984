//! What a row's status column says of the day.

use super::{columns::Columns, error::quoted, header::same_name, row::Row};
use crate::ledger::Punch;

const ABSENT: &[&str] =
    &["absent", "absence", "no show", "not present", "缺勤", "缺卡", "旷工", "未打卡", "缺席", "결근"];
const EXCUSED: &[&str] = &["excused", "leave", "sick", "vacation", "请假", "事假", "病假", "年假"];
/// A register that lists every day says these of the days without attendance.
const AWAY: &[&str] = &["a", "n", "no", "false", "off", "day off", "holiday", "weekend", "pending", "休息"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Present,
    Absent,
    /// Absent, unless the row has the time of a punch.
    Away,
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
        Ok(match row.cell(column) {
            cell if columns.is_export && cell.eq_ignore_ascii_case("signed") => {
                Status::Marked { late: flag(row.cell(column + 1))?, made_up: flag(row.cell(column + 2))? }
            }
            // The commonest words skip the lists.
            "" | "present" | "Present" | "正常" => Status::Present,
            // Under `status`, a clock's 0 is a punch in.
            "0" if columns.status_is_attendance => Status::Absent,
            cell => match Status::said_by(cell) {
                Status::Present if columns.is_export => {
                    return Err(format!("the status {} is not signed or excused", quoted(cell)));
                }
                status => status,
            },
        })
    }

    /// Reads phrases too, such as `Absent (unexcused)`, `Sick leave` and `Early leave`.
    fn said_by(cell: &str) -> Status {
        let is = |names: &[&str]| names.iter().any(|name| same_name(cell, name));
        let words = cell.split(|c: char| !c.is_alphabetic());
        let has = |names: &[&str]| words.clone().any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)));
        if has(&["present", "late", "tardy", "early", "half"]) && !has(&["not"]) {
            Status::Present
        } else if has(EXCUSED) && !has(&["not", "unexcused"]) {
            Status::Excused
        } else if is(ABSENT) || has(ABSENT) || is(&["unexcused"]) {
            Status::Absent
        } else if is(AWAY) {
            Status::Away
        } else {
            Status::Present
        }
    }

    /// What to record, given what the row's time alone would.
    #[inline]
    pub fn punches(self, timed: Punch) -> impl Iterator<Item = Punch> {
        let punches = match self {
            Status::Absent => [None, None],
            Status::Excused => [Some(Punch::Excused), None],
            Status::Present | Status::Away => [Some(timed), None],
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
