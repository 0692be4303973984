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
/// What a register that lists every day writes for a day without attendance.
#[rustfmt::skip]
const AWAY: &[&str] = &[
    "a", "n", "no", "false", "missed", "off", "day off", "week off", "weekly off", "rest day", "holiday",
    "public holiday", "bank holiday", "weekend", "pending", "休息", "休息日", "节假日",
];
/// A Chinese phrase that holds one of these means present, even if it also holds a word for absence.
const PRESENT_IN_CHINESE: &[&str] = &["正常", "迟到", "早退", "补卡", "半天", "无缺", "无旷", "无请"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RowStatus {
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

impl RowStatus {
    /// A file may have two status columns, one for the employee (`Active`) and one for the day. So the first column
    /// that says anything but present decides.
    #[inline]
    pub fn of(row: &Row, columns: &Columns) -> Result<RowStatus, String> {
        let mut statuses = columns.statuses.iter().map(|&column| RowStatus::in_column(row, column, columns));
        statuses.find(|status| !matches!(status, Ok(RowStatus::Present))).unwrap_or(Ok(RowStatus::Present))
    }

    #[inline]
    fn in_column(row: &Row, column: usize, columns: &Columns) -> Result<RowStatus, String> {
        Ok(match row.cell(column) {
            cell if columns.is_export && cell.eq_ignore_ascii_case("signed") => RowStatus::Marked {
                late: parse_flag(row.cell(column + 1))?,
                made_up: parse_flag(row.cell(column + 2))?,
            },
            // The commonest words skip the lists.
            "" | "present" | "Present" | "正常" => RowStatus::Present,
            // Only under `attendance` does 0 mean absent: under `status`, time clocks write 0 for a punch in.
            "0" if columns.attendance == Some(column) => RowStatus::Absent,
            cell => match RowStatus::from_phrase(cell) {
                RowStatus::Present if columns.is_export => {
                    return Err(format!("the status {} is not signed or excused", quoted(cell)));
                }
                status => status,
            },
        })
    }

    /// Reads phrases too, such as `Absent (unexcused)`, `Sick leave` and `Early leave`.
    fn from_phrase(cell: &str) -> RowStatus {
        let is = |names: &[&str]| names.iter().any(|name| same_name(cell, name));
        let words = cell.split(|c: char| !c.is_alphabetic());
        let has = |names: &[&str]| words.clone().any(|word| names.iter().any(|name| word.eq_ignore_ascii_case(name)));
        if has(&["present", "late", "tardy", "early", "half"]) && !has(&["not"]) {
            RowStatus::Present
        } else if has(EXCUSED) && !has(&["not", "unexcused"]) {
            RowStatus::Excused
        } else if is(ABSENT) || has(ABSENT) || is(&["unexcused"]) {
            RowStatus::Absent
        } else if is(AWAY) {
            RowStatus::Away
        } else {
            RowStatus::from_chinese_phrase(cell)
        }
    }

    /// Chinese has no spaces between words, so a phrase such as `全天旷工` or `已请假` is searched for substrings.
    fn from_chinese_phrase(cell: &str) -> RowStatus {
        let holds = |names: &[&str]| names.iter().any(|name| !name.is_ascii() && cell.contains(name));
        if cell.is_ascii() || holds(PRESENT_IN_CHINESE) {
            RowStatus::Present
        } else if holds(ABSENT) || holds(&["未请假"]) {
            // `下班缺卡` lacks only the punch out.
            RowStatus::Away
        } else if holds(EXCUSED) {
            RowStatus::Excused
        } else {
            RowStatus::Present
        }
    }

    /// The punches to record. `timed` is the punch that the row's time would give if it had no status.
    #[inline]
    pub fn punches(self, timed: Punch) -> impl Iterator<Item = Punch> {
        let punches = match self {
            RowStatus::Absent => [None, None],
            RowStatus::Excused => [Some(Punch::Excused), None],
            RowStatus::Present | RowStatus::Away => [Some(timed), None],
            RowStatus::Marked { late, made_up } => {
                [Some(if late { Punch::Late } else { timed }), made_up.then_some(Punch::MadeUp)]
            }
        };
        punches.into_iter().flatten()
    }
}

/// Case is ignored, because a spreadsheet that opens an export saves `true` as `TRUE`.
fn parse_flag(cell: &str) -> Result<bool, String> {
    match cell {
        _ if cell.is_empty() || cell.eq_ignore_ascii_case("false") => Ok(false),
        _ if cell.eq_ignore_ascii_case("true") => Ok(true),
        _ => Err(format!("{} is not true or false", quoted(cell))),
    }
}
