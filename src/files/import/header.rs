//! The names that columns go by, and how a header's cells are matched against them.

use crate::files::{FileError, error::quoted, options::index_from_number, stamp, table::Row};

/// Names of one kind of column, the most preferred first.
pub(super) type ColumnNames = &'static [&'static str];

#[rustfmt::skip]
const USER: ColumnNames = &[
    "user id", "user", "employee id", "employee no", "employee number", "emp id", "staff id", "student id", "member id",
    "customer id", "badge", "AC-No.", "EnNo", "工号", "用户ID", "学号", "사번", "id", "username", "email", "email address",
    "name", "姓名",
];
#[rustfmt::skip]
pub(super) const TIME: ColumnNames = &[
    "timestamp", "date time", "punch time", "check in", "打卡时间", "签到时间", "date", "day", "日期", "考勤日期", "날짜", "time",
];
pub(super) const DATE: ColumnNames = &["date", "day", "日期", "考勤日期", "날짜"];
pub(super) const CLOCK: ColumnNames =
    &["time", "time in", "in time", "clock in", "punch in", "check in time", "时间", "시간"];
pub(super) const STATUS: ColumnNames = &["status", "attendance", "状态", "考勤状态", "打卡结果"];

/// How many of a header's cells a refusal lists.
const SHOWN_NAMES: usize = 30;

/// Compares only letters and digits, ignoring case, so that `User ID` is the same as `user_id`.
#[inline]
pub(super) fn same_name(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// The columns that have one of the names, the most preferred first.
pub(super) fn columns_named(header: &Row, names: ColumnNames) -> impl Iterator<Item = usize> {
    names.iter().filter_map(|name| header.cells().position(|cell| same_name(cell, name)))
}

/// A column that a file must have.
#[derive(Clone, Copy)]
pub(super) struct RequiredColumn<'a> {
    /// `user` or `time`, as error messages call the column.
    role: &'static str,
    names: ColumnNames,
    /// The header text or the number by which the caller chose the column, if any.
    choice: Option<&'a str>,
}

impl<'a> RequiredColumn<'a> {
    pub fn user(choice: Option<&'a str>) -> RequiredColumn<'a> {
        RequiredColumn { role: "user", names: USER, choice }
    }

    pub fn time(choice: Option<&'a str>) -> RequiredColumn<'a> {
        RequiredColumn { role: "time", names: TIME, choice }
    }

    /// The column's index, if the caller chose it by its number.
    pub fn chosen_index(self) -> Option<usize> {
        index_from_number(self.choice?)
    }

    /// True if the caller chose the column by its header text.
    pub fn is_chosen_by_name(self) -> bool {
        self.choice.is_some() && self.chosen_index().is_none()
    }

    /// True if the row names this column. A choice by number would match any row, so the usual names are tried then.
    fn is_named_in(self, row: &Row) -> bool {
        RequiredColumn { choice: self.choice.filter(|_| self.is_chosen_by_name()), ..self }.column_in(row).is_some()
    }

    pub fn column_in(self, header: &Row) -> Option<usize> {
        let Some(choice) = self.choice else { return columns_named(header, self.names).next() };
        if let Some(column) = self.chosen_index() {
            return Some(column).filter(|column| *column < header.len());
        }
        let exact = header.cells().position(|cell| !cell.is_empty() && cell == choice.trim());
        exact
            .or_else(|| header.cells().position(|cell| cell.contains(char::is_alphanumeric) && same_name(cell, choice)))
    }
}

/// True if the row names all the columns. A row that also holds a date is a title and not a header,
/// such as `Name:, Ana, Date:, 2025-01-02`.
pub(super) fn is_header(row: &Row, required: &[RequiredColumn]) -> bool {
    required.iter().all(|column| column.is_named_in(row)) && !row.cells().any(stamp::is_written_date)
}

/// The refusal of a file whose first rows, `head`, lack a column. It quotes the row that looks most like a header.
pub(super) fn unknown_columns(head: &[Row], required: &[RequiredColumn]) -> FileError {
    let header_likeness = |row: &&Row| {
        let filled = row.cells().filter(|cell| !cell.is_empty()).count();
        (required.iter().any(|column| column.is_named_in(row)), filled > 1 && !row.cells().any(stamp::is_date), filled)
    };
    let Some(header) = head.iter().rev().max_by_key(header_likeness) else {
        return FileError::UnknownColumns("there are no rows to read".into());
    };
    if let Err(error) = header.check_encoding(0..header.len()) {
        return error;
    }
    let mut missing: Vec<_> = required.iter().filter(|column| column.column_in(header).is_none()).collect();
    if missing.is_empty() {
        missing.extend(required);
    }
    let describe_missing = |column: &&RequiredColumn| match column.choice {
        Some(choice) => format!("no {} column {}", column.role, quoted(choice)),
        None => format!("no known {} column", column.role),
    };
    let lacks: Vec<_> = missing.iter().map(describe_missing).collect();
    let parameters: Vec<_> = missing.iter().map(|column| format!("`{}_column`", column.role)).collect();
    let seen: Vec<_> = header.cells().filter(|cell| !cell.is_empty()).take(SHOWN_NAMES).map(quoted).collect();
    FileError::UnknownColumns(format!(
        "the file has {}. Line {} has {}. Set {} to a column's name, or its number from 1",
        lacks.join(" and "),
        header.line,
        seen.join(", "),
        parameters.join(" and "),
    ))
}
