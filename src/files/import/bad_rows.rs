//! Collects the rows that cannot be imported, so that one refusal can describe several.

use crate::files::FileError;

/// How many bad rows a refusal describes. It only counts the rest.
const SHOWN_ROWS: usize = 5;

/// A count of bad rows, with the causes of the first few.
#[derive(Clone, Default)]
pub(super) struct BadRows {
    count: u64,
    first_causes: Vec<String>,
}

impl BadRows {
    pub fn add(&mut self, line: u64, cause: &str) {
        self.count += 1;
        if self.first_causes.len() < SHOWN_ROWS {
            self.first_causes.push(format!("line {line}: {cause}"));
        }
    }

    /// The number of bad rows, or the refusal of the whole file if there are any and they may not be skipped.
    pub fn count_or_refuse(&self, may_skip: bool) -> Result<u64, FileError> {
        if may_skip || self.count == 0 {
            return Ok(self.count);
        }
        let (rows, them) = if self.count == 1 { ("row", "it") } else { ("rows", "them") };
        let more = if self.count > self.first_causes.len() as u64 { "; …" } else { "" };
        Err(FileError::BadRows(format!(
            "{} bad {rows}, so nothing was imported: {}{more}. Mend {them}, or set `skip_bad_rows` to import the rest",
            self.count,
            self.first_causes.join("; "),
        )))
    }
}
