//! A workbook's cell as the text that a CSV would hold.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime};
use chrono::{NaiveTime, SubsecRound};

use super::row::{self, Row};
use crate::{files::FileError, limits};

/// A spreadsheet keeps 15 digits of a number, so one from here up has lost some.
const FIRST_ROUNDED_NUMBER: f64 = 1e15;

/// Adds a cell to the right of those that the row has. `format` is the cell's number format, such as `00000`.
pub fn push_cell(row: &mut Row, column: usize, value: &DataRef, format: &str) -> Result<(), FileError> {
    let text = cell_text(value, format);
    if (row.text_bytes() + row::trimmed(&text).len()) as u64 > limits::FILE_ROW_BYTES {
        return Err(FileError::row_too_long(row.line));
    }
    row.pad_to(column);
    row.push(&text);
    Ok(())
}

fn cell_text<'a>(value: &'a DataRef, format: &str) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(number) => number_text(*number as f64, format).into(),
        DataRef::Float(number) => number_text(*number, format).into(),
        DataRef::Bool(value) => value.to_string().into(),
        DataRef::DateTime(serial) => date_text(serial, format).unwrap_or_else(|| serial.as_f64().to_string()).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

fn number_text(number: f64, format: &str) -> String {
    if number.abs() >= FIRST_ROUNDED_NUMBER {
        return format!("{number:E}").replace('E', "E+");
    }
    // The format `00000` is how a sheet shows the id 00042.
    let width = if format.bytes().all(|byte| byte == b'0') { format.len().min(limits::USER_ID_BYTES) } else { 0 };
    format!("{number:0width$}")
}

fn date_text(serial: &ExcelDateTime, format: &str) -> Option<String> {
    // Beyond the year 9999, the crate's arithmetic may overflow.
    let days = Some(serial.as_f64()).filter(|days| (0.0..3e6).contains(days))?;
    let stamp = serial.as_datetime()?.trunc_subsecs(0);
    let shows_hours = || ["h:", "H:", "h\"", "h\\"].iter().any(|hours| format.contains(hours));
    Some(if days < 1.0 {
        stamp.time().to_string()
    } else if stamp.time() == NaiveTime::MIN && !shows_hours() {
        stamp.date().to_string()
    } else {
        stamp.to_string()
    })
}
