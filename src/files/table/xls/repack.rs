//! Parts the values of an `.xls` workbook from their places.
//!
//! The values become a workbook of their own, in which they fill one sheet without gaps, each shared text stands once,
//! and a formula is only its result. Decoding them is left to calamine.

use std::collections::HashMap;

use super::{has_password, records::*, unreadable};
use crate::{files::FileError, limits};

/// What calamine may take for each byte of the shared part. An empty text of 3 bytes is 24, in a list that doubles.
const MEMORY_FOR_SHARED_PART: usize = 32;
/// The same for the values. A record of 12 bytes is 40 in such a list, and 32 in a range and in its copy.
const MEMORY_FOR_VALUES: usize = 16;
const BYTES_FOR_A_SHEET: usize = 1 << 10;
/// The version in a `BEGIN` record of Excel 95, whose texts have no byte of flags.
const EXCEL_95: [u8; 2] = [0, 5];
/// The one format that needs no record and has both a date and a time.
const DATE_AND_TIME_FORMAT: (u16, &str) = (22, "m/d/yy h:mm");

/// Where a cell is, and the number of its value.
pub struct Place {
    pub row: u16,
    pub column: u16,
    pub style: u16,
    pub value: u32,
}

#[derive(Default)]
pub struct Layout {
    /// The cells of each sheet, by row and column.
    pub sheets: Vec<Vec<Place>>,
    format_of_style: Vec<u16>,
    /// Only their ASCII is right, which is all that is looked at.
    formats: HashMap<u16, String>,
}

impl Layout {
    pub fn number_format(&self, style: u16) -> &str {
        self.format_of_style.get(usize::from(style)).and_then(|format| self.formats.get(format)).map_or("", |code| code)
    }
}

#[derive(Default)]
pub struct Repacked {
    pub stream: Vec<u8>,
    pub layout: Layout,
    pub memory_to_load_bytes: u64,
    value_count: u32,
    value_of_shared_text: HashMap<[u8; 4], u32>,
}

/// The row and the column of a value in the repacked sheet. A file within the limit has too few to fill its rows.
pub fn position_of(value: u32) -> (u32, u32) {
    (value / 256, value % 256)
}

pub fn repack(stream: &[u8]) -> Result<Repacked, FileError> {
    let mut repacked = Repacked::default();
    let sheets = repacked.copy_shared_part(stream)?;
    // Every sheet but the last starts at the `END` of the shared part, and so is empty.
    let values_start = repacked.stream.len() + sheets.iter().map(|(_, name)| 8 + name.len()).sum::<usize>() + 4;
    for (index, (_, name)) in sheets.iter().enumerate() {
        let start = if index + 1 == sheets.len() { values_start } else { values_start - 4 };
        write_record(&mut repacked.stream, SHEET, &[&(start as u32).to_le_bytes(), name])?;
    }
    write_record(&mut repacked.stream, END, &[])?;

    let mut bytes_left = stream.len();
    for (start, _) in &sheets {
        let mut rest = stream.get(*start..).unwrap_or_default();
        let places = repacked.copy_sheet(&mut rest)?;
        repacked.layout.sheets.push(places);
        // Sheets that shared their cells would multiply them.
        let sheet_bytes = stream.len() - start - rest.len();
        bytes_left = bytes_left.checked_sub(sheet_bytes).ok_or_else(|| unreadable("its sheets overlap"))?;
    }
    write_record(&mut repacked.stream, END, &[])?;
    repacked.memory_to_load_bytes = (MEMORY_FOR_SHARED_PART * values_start
        + MEMORY_FOR_VALUES * (repacked.stream.len() - values_start)
        + BYTES_FOR_A_SHEET * sheets.len()) as u64;
    Ok(repacked)
}

impl Repacked {
    /// Copies what the values depend on. Gives each sheet's start, and the rest of its record.
    fn copy_shared_part<'a>(&mut self, mut stream: &'a [u8]) -> Result<Vec<(usize, &'a [u8])>, FileError> {
        let (mut sheets, mut continued, mut text_records, mut is_excel_95) = (Vec::new(), BEGIN, 0, false);
        self.layout.formats.insert(DATE_AND_TIME_FORMAT.0, DATE_AND_TIME_FORMAT.1.into());
        loop {
            let (kind, data) = take_record(&mut stream)?;
            let mut fields = data;
            continued = if kind == CONTINUE { continued } else { kind };
            match kind {
                END => return Ok(sheets),
                PASSWORD => return Err(has_password()),
                SHEET => {
                    sheets.push((u32::from_le_bytes(take(&mut fields)?) as usize, fields));
                    continue;
                }
                BEGIN => is_excel_95 = data.starts_with(&EXCEL_95),
                STYLE => self.layout.format_of_style.push(take_u16(&mut data.get(2..).unwrap_or_default())?),
                NUMBER_FORMAT => {
                    let number = take_u16(&mut fields)?;
                    let code = fields.iter().skip(if is_excel_95 { 1 } else { 3 }).filter(|byte| **byte != 0);
                    self.layout.formats.insert(number, code.map(|byte| char::from(*byte)).collect());
                }
                SHARED_TEXTS | CONTINUE if continued == SHARED_TEXTS && !data.is_empty() => text_records += 1,
                CODE_PAGE | DATE_MODE => {}
                _ => continue,
            }
            if text_records > limits::XLS_TEXT_RECORDS {
                return Err(unreadable("its texts are in too many pieces"));
            }
            write_record(&mut self.stream, kind, &[data])?;
        }
    }

    /// Takes a sheet off the stream, copies its values, and gives their places.
    fn copy_sheet(&mut self, stream: &mut &[u8]) -> Result<Vec<Place>, FileError> {
        let (mut places, mut depth, mut last_formula) = (Vec::new(), 0_usize, None);
        loop {
            let (kind, mut data) = take_record(stream)?;
            match kind {
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                // A chart has cells of its own.
                _ if depth > 1 => {}
                SHORT_NUMBERS => {
                    let (row, first_column) = (take_u16(&mut data)?, take_u16(&mut data)?);
                    for (column, [low, high, number @ ..]) in (first_column..=u16::MAX).zip(data.as_chunks::<6>().0) {
                        let style = u16::from_le_bytes([*low, *high]);
                        places.push(self.add_cell([row, column, style], SHORT_NUMBER, number)?);
                    }
                }
                NUMBER | SHORT_NUMBER | TEXT | RICH_TEXT | SHARED_TEXT | BOOL_OR_ERROR | FORMULA => {
                    let cell = [take_u16(&mut data)?, take_u16(&mut data)?, take_u16(&mut data)?];
                    if kind != FORMULA {
                        places.push(self.add_cell(cell, kind, data)?);
                        continue;
                    }
                    last_formula = Some(cell);
                    places.push(match take::<8>(&mut data)? {
                        [tag @ (1 | 2), _, value, _, _, _, 0xFF, 0xFF] => {
                            self.add_cell(cell, BOOL_OR_ERROR, &[value, tag - 1])?
                        }
                        [.., 0xFF, 0xFF] => continue,
                        number => self.add_cell(cell, NUMBER, &number)?,
                    });
                }
                FORMULA_TEXT => {
                    places.extend(last_formula.take().map(|cell| self.add_cell(cell, TEXT, data)).transpose()?)
                }
                _ => {}
            }
        }
        places.sort_by_key(|place| (place.row, place.column));
        Ok(places)
    }

    fn add_cell(&mut self, [row, column, style]: [u16; 3], kind: u16, mut data: &[u8]) -> Result<Place, FileError> {
        let mut place = Place { row, column, style, value: self.value_count };
        if kind == SHARED_TEXT {
            place.value = *self.value_of_shared_text.entry(take(&mut { data })?).or_insert(place.value);
            if place.value != self.value_count {
                return Ok(place);
            }
        }
        let (row, column) = position_of(place.value);
        let head = [row as u16, column as u16, style].map(u16::to_le_bytes);
        if matches!(kind, TEXT | RICH_TEXT) {
            // Calamine allocates as much as a text claims to need.
            let length = take_u16(&mut data)?.min(data.len() as u16);
            write_record(&mut self.stream, kind, &[head.as_flattened(), &length.to_le_bytes(), data])?;
        } else {
            write_record(&mut self.stream, kind, &[head.as_flattened(), data])?;
        }
        self.value_count += 1;
        Ok(place)
    }
}
