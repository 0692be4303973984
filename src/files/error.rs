//! Why a file is refused. Each message gives the line, the cell and the parameter that would fix it.

use std::io;

use crate::engine::EngineError;

/// Bad rows that a refusal spells out.
const SHOWN_ROWS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}")]
    BadRows(String),
    #[error("{0}")]
    AmbiguousDate(String),
    #[error(
        "line {line}: {} is not text in the encoding that was used. Save the file as UTF-8, or set `encoding` to the \
         one that it has, such as gbk, windows-1252 or utf-16le",
        quoted(cell)
    )]
    BadEncoding { line: u64, cell: String },
    #[error("{0}")]
    UnknownColumns(String),
    #[error("{0}")]
    TooLarge(String),
    /// A parameter that does not fit the file, or a file of another format.
    #[error("{0}")]
    Invalid(String),
    #[error("the upload broke off: {0}")]
    Upload(#[from] io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// A cell as a message shows it: short, and on one line.
pub(super) fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(60).map(|c| if c.is_control() { '\u{FFFD}' } else { c }).collect();
    format!("`{shown}{}`", if cell.chars().nth(60).is_some() { "…" } else { "" })
}

/// Counts bad rows, and keeps the causes of the first few.
#[derive(Clone, Default)]
pub(super) struct BadRows {
    count: u64,
    first: Vec<String>,
}

impl BadRows {
    pub fn add(&mut self, line: u64, cause: &str) {
        self.count += 1;
        if self.first.len() < SHOWN_ROWS {
            self.first.push(format!("line {line}: {cause}"));
        }
    }

    /// How many rows are left out, if the caller allowed that.
    pub fn skipped(&self, allowed: bool) -> Result<u64, FileError> {
        if allowed || self.count == 0 {
            return Ok(self.count);
        }
        let (rows, them) = if self.count == 1 { ("row", "it") } else { ("rows", "them") };
        let more = if self.count > self.first.len() as u64 { "; …" } else { "" };
        Err(FileError::BadRows(format!(
            "{} bad {rows}, so nothing was imported: {}{more}. Mend {them}, or set `skip_bad_rows` to import the rest",
            self.count,
            self.first.join("; "),
        )))
    }
}
