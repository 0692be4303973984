//! One sheet of an `.xlsx` workbook as a stream of rows, with each cell as the text that a CSV would hold.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, Cursor, Read, Seek},
};

use bytesize::ByteSize;
use calamine::{Cell, DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use chrono::{NaiveTime, SubsecRound};

use super::{
    row::{self, Row},
    source::RowSource,
    watched::{MemoryWatch, WatchedBytes},
};
use crate::{
    files::{FileError, error::quoted, options::index_from_number, room},
    limits, memory,
};

/// A spreadsheet keeps 15 digits of a number, so one from here up has lost some.
const FIRST_ROUNDED_NUMBER: f64 = 1e15;

/// How many sheets are looked through for a table, and named in an error message.
const SHOWN_SHEETS: usize = 50;

pub struct Workbook<'w>(Xlsx<WatchedBytes<'w>>);

impl<'w> Workbook<'w> {
    /// A zip's index is at its end, so the whole file is read into memory.
    pub fn open(input: impl Read, watch: &'w MemoryWatch<'w>) -> Result<Workbook<'w>, FileError> {
        let mut bytes = Vec::new();
        room::read_to_end(input.take(limits::XLSX_BYTES + 1), &mut bytes, watch.make_room)?;
        if bytes.len() as u64 > limits::XLSX_BYTES {
            return Err(too_large("an .xlsx file", limits::XLSX_BYTES));
        }
        memory::forget_largest_block();
        let mut file = WatchedBytes { bytes: Cursor::new(bytes), watch };
        check_parts(&mut file)?;
        file.rewind()?;
        let workbook = Xlsx::new(file).map(Workbook).map_err(unreadable);
        memory::forget_largest_block();
        workbook
    }

    fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    }

    /// The names of the first sheets.
    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets().take(SHOWN_SHEETS).map(|sheet| sheet.name.clone()).collect()
    }

    /// The sheet with that name or number, or else the first ones that are not hidden. There is at least one.
    pub fn sheets_to_try(&self, choice: Option<&str>) -> Result<Vec<String>, FileError> {
        let sheets: Vec<_> = self.sheets().collect();
        let is_shown = |sheet: &&&Sheet| sheet.visible == SheetVisible::Visible;
        let found: Vec<_> = match choice {
            None if sheets.iter().any(|sheet| is_shown(&sheet)) => {
                sheets.iter().filter(is_shown).take(SHOWN_SHEETS).collect()
            }
            None => Vec::from_iter(sheets.first()),
            Some(choice) => {
                let named =
                    sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == choice.trim().to_lowercase());
                Vec::from_iter(named.or_else(|| sheets.get(index_from_number(choice)?)))
            }
        };
        if found.is_empty() {
            let (wanted, names) = (
                choice.map_or("to read".into(), quoted),
                Vec::from_iter(self.sheet_names().iter().map(|name| quoted(name))),
            );
            return Err(FileError::Invalid(format!(
                "`sheet`: the workbook has no sheet {wanted}. It has: {}",
                names.join(", ")
            )));
        }
        Ok(found.into_iter().map(|sheet| sheet.name.clone()).collect())
    }

    pub fn rows(&mut self, name: &str) -> Result<SheetRows<'_, 'w>, FileError> {
        Ok(SheetRows {
            cells: self.0.worksheet_cells_reader(name).map_err(unreadable)?,
            next_row_start: None,
            at_end: false,
        })
    }
}

fn unreadable(why: impl Display) -> FileError {
    FileError::Invalid(format!("the file is a zip archive, but not an .xlsx workbook that can be read: {why}"))
}

fn too_large(what: &str, limit_bytes: u64) -> FileError {
    FileError::TooLarge(format!("the limit for {what} is {}. Save the sheet as CSV", ByteSize(limit_bytes)))
}

/// Refuses a workbook whose parts are too large or damaged.
///
/// It checks the size that each part declares, and then unpacks every part and discards the result. That is needed
/// because the zip reader finds a false size or a wrong checksum only when a part is read to its end, and the reader
/// of cells stops before that.
fn check_parts(file: &mut WatchedBytes) -> Result<(), FileError> {
    let mut archive = zip::ZipArchive::new(file).map_err(unreadable)?;
    let mut total = 0_u64;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(unreadable)?;
        total = total.saturating_add(part.size());
        // Sheets are streamed, but these parts are held in memory.
        let name = part.name_raw().to_ascii_lowercase();
        let is_held = name.ends_with(b"sharedstrings.xml") || name.ends_with(b"styles.xml");
        if total > limits::XLSX_UNPACKED_BYTES {
            return Err(too_large("an unpacked .xlsx file", limits::XLSX_UNPACKED_BYTES));
        } else if is_held && part.size() > limits::XLSX_SHARED_BYTES {
            return Err(too_large("a workbook's unpacked text or styles", limits::XLSX_SHARED_BYTES));
        }
    }
    for index in 0..archive.len() {
        io::copy(&mut archive.by_index(index).map_err(unreadable)?, &mut io::sink()).map_err(unreadable)?;
    }
    Ok(())
}

/// A cell and the number of its style.
type StyledCell<'a> = (Cell<DataRef<'a>>, usize);

pub struct SheetRows<'a, 'w> {
    cells: XlsxCellReader<'a, WatchedBytes<'w>>,
    /// The first cell of the next row, which had to be read to learn that the row before it had ended.
    next_row_start: Option<StyledCell<'a>>,
    at_end: bool,
}

impl<'a> SheetRows<'a, '_> {
    fn next_cell(&mut self) -> Result<Option<StyledCell<'a>>, FileError> {
        if self.next_row_start.is_some() || self.at_end {
            return Ok(self.next_row_start.take());
        }
        let cell = self.cells.next_cell_with_style_id().map_err(unreadable)?;
        self.at_end = cell.is_none();
        Ok(cell)
    }
}

impl RowSource for SheetRows<'_, '_> {
    fn read(&mut self, row: &mut Row) -> Result<bool, FileError> {
        row.restart(0);
        memory::forget_largest_block();
        while let Some((cell, style)) = self.next_cell()? {
            let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
            if line != row.line && !row.is_empty() {
                self.next_row_start = Some((cell, style));
                break;
            } else if line != row.line {
                row.restart(line);
            }
            if column >= limits::XLSX_COLUMNS {
                continue;
            } else if column < row.len() {
                return Err(unreadable(format!("the cells of row {line} are out of order")));
            }
            let format = self.cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            row.pad_to(column);
            let text = cell_text(cell.get_value(), format.map_or("", |format| &format.format_code));
            if row::trimmed(&text).len() as u64 > limits::FILE_ROW_BYTES {
                return Err(FileError::row_too_long(line));
            }
            row.push(&text);
            if row.text_bytes() as u64 > limits::FILE_ROW_BYTES {
                return Err(FileError::row_too_long(line));
            }
        }
        Ok(!row.is_empty())
    }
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
