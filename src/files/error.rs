//! Why a file is refused. Each message gives the line, the cell and the parameter that would fix it.

use std::io;

use bytesize::ByteSize;

use super::{BadRow, Warning};
use crate::{engine::EngineError, limits};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{detail}")]
    BadRows { detail: String, rows: Vec<BadRow> },
    /// A warning, under `strict`.
    #[error("{}. Nothing was imported, since `strict` is set", .0.detail)]
    InDoubt(Warning),
    #[error("{0}")]
    AmbiguousDate(String),
    #[error(
        "line {line}: {} is not text in the encoding that was used. Save the file as UTF-8, or set `encoding` to the \
         one that it has, such as gbk, windows-1252 or utf-16le{}",
        quoted(cell),
        if *may_skip { ". If only a few rows are damaged, `skip_bad_rows` leaves them out" } else { "" }
    )]
    BadEncoding { line: u64, cell: String, may_skip: bool },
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

impl FileError {
    pub(super) fn row_too_long(line: u64) -> FileError {
        FileError::TooLarge(format!("line {line}: the limit for a row is {}", ByteSize(limits::FILE_ROW_BYTES)))
    }
}

/// A cell as a message shows it: in backticks, cut short, and on one line.
pub(super) fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(60).map(|c| if c.is_control() { '\u{FFFD}' } else { c }).collect();
    format!("`{shown}{}`", if cell.chars().nth(60).is_some() { "…" } else { "" })
}
