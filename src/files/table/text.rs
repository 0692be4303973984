//! Delimited text as a stream of rows: decoding, and the choice of the delimiter.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{
    Opening, Rows,
    row::Row,
    split::{Delimiter, split_row},
};
use crate::{
    files::{FileError, TextEncoding},
    limits,
};

const ROW_BYTES: usize = limits::FILE_ROW_BYTES as usize;
const READ_BYTES: usize = 64 << 10;

/// In the order that settles a tie. Semicolons come before commas, which such files use as decimal marks.
const DELIMITERS: [Delimiter; 7] = [
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b';'),
    Delimiter::Byte(b','),
    Delimiter::Byte(b'|'),
    Delimiter::Spaces,
    Delimiter::SpacesOutsideStamps,
    Delimiter::WideSpaces,
];

pub struct TextRows<R> {
    decoder: DecodeReaderBytes<R, Vec<u8>>,
    /// Holds more than the longest row from `start` on, or else the rest of the file.
    text: String,
    start: usize,
    at_end: bool,
    line: u64,
    delimiter: Delimiter,
}

impl<R: Read> TextRows<R> {
    pub fn open(
        input: R,
        encoding: Option<TextEncoding>,
        opening: &dyn Fn(&Row) -> Opening,
    ) -> Result<TextRows<R>, FileError> {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.0)))
            .bom_override(true)
            .build_with_buffer(input, vec![0; READ_BYTES])?;
        let mut rows =
            TextRows { decoder, text: String::new(), start: 0, at_end: false, line: 1, delimiter: DELIMITERS[0] };
        rows.fill()?;
        // Excel's `sep=;` line needs no reading: it is a title row, and the rows below it show the delimiter.
        let best = DELIMITERS.into_iter().rev().max_by_key(|&delimiter| fit(&rows.text, delimiter, opening));
        Ok(TextRows { delimiter: best.unwrap_or(rows.delimiter), ..rows })
    }

    fn fill(&mut self) -> io::Result<()> {
        self.text.drain(..self.start);
        self.start = 0;
        let mut decoded = vec![0; READ_BYTES];
        while !self.at_end && self.text.len() < 3 * ROW_BYTES {
            // The decoder writes whole characters only.
            let len = self.decoder.read(&mut decoded)?;
            self.text.push_str(str::from_utf8(&decoded[..len]).map_err(io::Error::other)?);
            self.at_end = len == 0;
        }
        Ok(())
    }
}

impl<R: Read> Rows for TextRows<R> {
    fn read(&mut self, row: &mut Row) -> Result<bool, FileError> {
        loop {
            if !self.at_end && self.text.len() - self.start <= ROW_BYTES {
                self.fill()?;
            }
            if self.start == self.text.len() {
                return Ok(false);
            }
            let taken = split_row(&self.text[self.start..], self.delimiter, &mut self.line, row);
            self.start += taken;
            if !row.is_rule() {
                return if taken > ROW_BYTES { Err(FileError::long_row(row.line)) } else { Ok(true) };
            }
        }
    }
}

/// How well a delimiter suits the first rows: what it shows them to start with, then how many it splits alike.
fn fit(text: &str, delimiter: Delimiter, opening: &dyn Fn(&Row) -> Opening) -> (Opening, usize) {
    let (mut rest, mut rows) = (&text[..text.floor_char_boundary(ROW_BYTES)], Vec::new());
    while !rest.is_empty() && rows.len() < limits::FILE_HEAD_ROWS {
        let mut row = Row::default();
        rest = &rest[split_row(rest, delimiter, &mut 0, &mut row)..];
        rows.extend((!row.is_rule()).then_some(row));
    }
    let header = rows.iter().find(|row| opening(row) == Opening::Header);
    let found = header.or(rows.first()).map_or(Opening::Other, opening);
    if let Delimiter::Byte(_) = delimiter {
        let split = rows.iter().filter(|row| row.width() > 1).count();
        // Any real delimiter that splits most rows outranks spaces, which most text has.
        return (found, if 2 * split > rows.len() { rows.len() + split } else { split });
    }
    let is_delimited = |row: &Row| row.cells().any(|cell| cell.contains([',', ';', '|']));
    match header.or(rows.first()).filter(|first| first.len() > 1 && !is_delimited(first)) {
        Some(first) => (found, rows.iter().filter(|row| row.len() == first.len()).count()),
        None => (Opening::Other, 0),
    }
}
