//! A file of either format as a stream of rows, whose first rows can be looked at to find the header.

mod row;
mod split;
mod text;
mod xlsx;

use std::{collections::VecDeque, io::Read};

use bytesize::ByteSize;

pub use self::row::Row;
use self::{text::TextRows, xlsx::Workbook};
use super::{FileError, ImportOptions};
use crate::{engine::EngineError, limits};

const ROWS_BETWEEN_MEMORY_CHECKS: u64 = 1 << 14;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const OTHER_FORMATS: [(&[u8], &str); 3] = [
    (b"\xD0\xCF\x11\xE0", "an .xls workbook, or one with a password: save it as .xlsx or CSV, with no password"),
    (b"\x1F\x8B", "packed with gzip: unpack it first"),
    (b"%PDF", "a PDF: import reads delimited text and .xlsx"),
];

/// Fails once the service has no memory to spare.
pub type MemoryCheck<'a> = &'a dyn Fn() -> Result<(), EngineError>;

pub trait Rows {
    /// Fills `row` with the next row that is not empty. False at the end.
    fn read(&mut self, row: &mut Row) -> Result<bool, FileError>;
}

/// What a row would be at the top of a table. The delimiter that gives the greatest is the file's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opening {
    Other,
    Data,
    Header,
}

pub struct Table<'a> {
    source: &'a mut dyn Rows,
    head: VecDeque<Row>,
    is_text: bool,
    header: Row,
    rows: u64,
    check_memory: MemoryCheck<'a>,
}

/// Opens the file and hands it to `read`. A sheet's rows borrow from their workbook, so a table can't be returned.
pub fn with_table<T>(
    mut input: impl Read,
    options: &ImportOptions,
    check_memory: MemoryCheck,
    opening: &dyn Fn(&Row) -> Opening,
    read: impl FnOnce(Table) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let mut signature = Vec::new();
    input.by_ref().take(ZIP_SIGNATURE.len() as u64).read_to_end(&mut signature)?;
    let input = signature.as_slice().chain(input);
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(start, _)| signature.starts_with(start)) {
        Err(FileError::Invalid(format!("the file is {what}")))
    } else if signature == ZIP_SIGNATURE {
        let mut workbook = Workbook::open(input)?;
        let sheets = workbook.sheet_names();
        let table = &mut workbook.rows(options.sheet.as_deref())?;
        read(Table::new(table, false, check_memory)?).map_err(|error| match error {
            FileError::UnknownColumns(why) if sheets.len() > 1 => {
                FileError::UnknownColumns(format!("{why}. `sheet` picks one of the sheets {}", sheets.join(", ")))
            }
            other => other,
        })
    } else {
        read(Table::new(&mut TextRows::open(input, options.encoding, opening)?, true, check_memory)?)
    }
}

impl<'a> Table<'a> {
    fn new(source: &'a mut dyn Rows, is_text: bool, check_memory: MemoryCheck<'a>) -> Result<Table<'a>, FileError> {
        let (mut head, mut row, mut size) = (VecDeque::new(), Row::default(), 0);
        while head.len() < limits::FILE_HEAD_ROWS && size < limits::FILE_ROW_BYTES && source.read(&mut row)? {
            size += (row.text_bytes() + row.len()) as u64;
            head.push_back(row.clone());
        }
        Ok(Table { source, head, is_text, header: Row::default(), rows: 0, check_memory })
    }

    /// The first rows, of those not yet taken.
    pub fn head(&mut self) -> &[Row] {
        self.head.make_contiguous()
    }

    /// Takes that row of `head` as the header, and drops the title rows above it.
    pub fn take_header(&mut self, index: usize) -> Result<Row, FileError> {
        let mut header = self.head.drain(..=index).next_back().unwrap_or_default();
        header.check_encoding(0..header.len())?;
        // Clocks line a header up with doubled tabs, which their rows do not have.
        if self.is_text && self.head.iter().all(|row| row.len() < header.len() && row.width() < header.width()) {
            header.close_gaps();
        }
        self.header = header.clone();
        Ok(header)
    }

    /// How many cells a row may fill before they may have slipped, as they do at a delimiter that lacks its quotes.
    pub fn most_cells(&self) -> usize {
        if self.is_text && !self.header.is_empty() { self.header.len() } else { usize::MAX }
    }

    /// Fills `row` with the next row of data. False at the end.
    #[inline]
    pub fn read(&mut self, row: &mut Row) -> Result<bool, FileError> {
        if self.rows.is_multiple_of(ROWS_BETWEEN_MEMORY_CHECKS) {
            (self.check_memory)()?;
        }
        loop {
            match self.head.pop_front() {
                Some(first) => *row = first,
                None if self.source.read(row)? => {}
                None => return Ok(false),
            }
            // Files that were joined end to end, and reports in pages, repeat the header.
            if !row.same_text_as(&self.header) {
                self.rows += 1;
                return Ok(true);
            }
        }
    }

    /// The rows of data that were read.
    pub fn rows(&self) -> u64 {
        self.rows
    }
}

impl FileError {
    pub fn long_row(line: u64) -> FileError {
        FileError::TooLarge(format!("line {line}: the limit for a row is {}", ByteSize(limits::FILE_ROW_BYTES)))
    }
}
