//! The records that an `.xls` workbook is made of: a kind, a length and data. Microsoft's [MS-XLS] describes each kind.

use super::unreadable;
use crate::files::FileError;

/// Starts the part that all sheets share, a sheet, or a chart inside a sheet.
pub const BEGIN: u16 = 0x0809;
pub const END: u16 = 0x000A;
pub const PASSWORD: u16 = 0x002F;
pub const CODE_PAGE: u16 = 0x0042;
/// Whether dates count from 1900 or from 1904.
pub const DATE_MODE: u16 = 0x0022;
pub const NUMBER_FORMAT: u16 = 0x041E;
pub const STYLE: u16 = 0x00E0;
/// Where a sheet starts, and its name.
pub const SHEET: u16 = 0x0085;
pub const SHARED_TEXTS: u16 = 0x00FC;
/// More data of the record before it.
pub const CONTINUE: u16 = 0x003C;

// The record of a cell starts with its row, its column and its style.
pub const NUMBER: u16 = 0x0203;
pub const SHORT_NUMBER: u16 = 0x027E;
pub const SHORT_NUMBERS: u16 = 0x00BD;
pub const TEXT: u16 = 0x0204;
pub const RICH_TEXT: u16 = 0x00D6;
pub const SHARED_TEXT: u16 = 0x00FD;
pub const BOOL_OR_ERROR: u16 = 0x0205;
pub const FORMULA: u16 = 0x0006;
/// The result of the formula before it, if that is a text.
pub const FORMULA_TEXT: u16 = 0x0207;

/// Takes the first bytes off `data`.
pub fn take<const N: usize>(data: &mut &[u8]) -> Result<[u8; N], FileError> {
    let (first, rest) = data.split_first_chunk().ok_or_else(|| unreadable("it is cut short"))?;
    *data = rest;
    Ok(*first)
}

pub fn take_u16(data: &mut &[u8]) -> Result<u16, FileError> {
    take(data).map(u16::from_le_bytes)
}

/// Takes the first record off `stream`, and gives its kind and its data.
pub fn take_record<'a>(stream: &mut &'a [u8]) -> Result<(u16, &'a [u8]), FileError> {
    let (kind, length) = (take_u16(stream)?, take_u16(stream)?);
    Ok((kind, stream.split_off(..usize::from(length)).ok_or_else(|| unreadable("it is cut short"))?))
}

/// Adds a record whose data is these parts.
pub fn write_record(stream: &mut Vec<u8>, kind: u16, parts: &[&[u8]]) -> Result<(), FileError> {
    let length = u16::try_from(parts.iter().map(|part| part.len()).sum::<usize>());
    stream.extend(kind.to_le_bytes());
    stream.extend(length.map_err(|_| unreadable("a cell is too long"))?.to_le_bytes());
    parts.iter().for_each(|part| stream.extend_from_slice(part));
    Ok(())
}
