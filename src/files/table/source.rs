//! What a `Table` needs from the reader of a format, and what that reader needs to know of the caller's columns.

use calamine::Sheet;

use super::row::Row;
use crate::files::FileError;

/// A file of one format, read one row at a time.
pub trait RowSource {
    /// Fills `row` with the next row that is not empty. Returns false at the end of the file.
    fn read(&mut self, row: &mut Row) -> Result<bool, FileError>;
}

/// A file with several sheets.
pub trait Workbook {
    fn sheets(&self) -> &[Sheet];

    fn rows(&mut self, name: &str) -> Result<Box<dyn RowSource + '_>, FileError>;
}

/// What a row looks like, if it stands at the top of a table.
///
/// The variants rise in order of confidence: the delimiter that gives the greatest one is taken to be the file's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowKind {
    Other,
    /// It has the name of one of the columns that are needed.
    SomeNames,
    Data,
    Header,
}
