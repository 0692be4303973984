//! What a row's status column says of the day.

use super::{columns::Columns, header::same_name};
use crate::{
    files::{error::quoted, table::Row},
    ledger::Punch,
};

#[rustfmt::skip]
const ABSENT: &[&str] = &[
    "absent", "absence", "no show", "not present", "not signed", "not attended", "did not attend",
    "缺勤", "缺卡", "旷工", "未打卡", "未签到", "未出勤", "缺席", "결근",
];
const EXCUSED: &[&str] = &["excused", "leave", "sick", "vacation", "请假", "事假", "病假", "年假"];
/// A register that lists every day says these of the days without attendance.
#[rustfmt::skip]
const AWAY: &[&str] = &[
    "a", "n", "no", "false", "missed", "off", "day off", "week off", "weekly off", "rest day", "holiday",
    "public holiday", "bank holiday", "weekend", "pending", "休息", "休息日", "节假日",
];
/// In a Chinese phrase, these say that the user came after all, or deny the rest.
const CAME: &[&str] = &["正常", "迟到", "早退", "补卡", "半天", "无缺", "无旷", "无请"];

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
    /// A file may have the status of the employee beside that of the day, so the first that is not presence counts.
    #[inline]
    pub fn of(row: &Row, columns: &Columns) -> Result<Status, String> {
        let mut said = columns.statuses.iter().map(|&column| Status::in_column(row, column, columns));
        said.find(|status| !matches!(status, Ok(Status::Present))).unwrap_or(Ok(Status::Present))
    }

    #[inline]
    fn in_column(row: &Row, column: usize, columns: &Columns) -> Result<Status, String> {
        Ok(match row.cell(column) {
            cell if columns.is_export && cell.eq_ignore_ascii_case("signed") => {
                Status::Marked { late: flag(row.cell(column + 1))?, made_up: flag(row.cell(column + 2))? }
            }
            // The commonest words skip the lists.
            "" | "present" | "Present" | "正常" => Status::Present,
            // Under `status`, a clock's 0 is a punch in.
            "0" if columns.attendance == Some(column) => Status::Absent,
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
            Status::said_without_spaces(cell)
        }
    }

    /// Chinese does not part its words, as in `全天旷工` and `已请假`.
    fn said_without_spaces(cell: &str) -> Status {
        let holds = |names: &[&str]| names.iter().any(|name| !name.is_ascii() && cell.contains(name));
        if cell.is_ascii() || holds(CAME) {
            Status::Present
        } else if holds(ABSENT) || holds(&["未请假"]) {
            // `下班缺卡` lacks only the punch out.
            Status::Away
        } else if holds(EXCUSED) {
            Status::Excused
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
