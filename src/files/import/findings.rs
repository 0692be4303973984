//! What an import tells its caller of how the file was understood.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    files::{FileError, ImportOptions, Warning, table::Row},
    ledger::{Day, Refusal, UserId},
    limits,
};

#[derive(Debug, Serialize, ToSchema)]
pub struct ColumnUse {
    /// Its header text, or else its number from 1.
    #[schema(example = "Employee ID")]
    pub name: String,
    /// `user`, `date`, `time_of_day`, `status`, `late`, `made_up`, `first_at` or `last_at`; `last_day` of leave; `day` in a grid; `name`,
    /// `joined`, `left`, `group`, `badge`, `cycle` or `cycle_from` in a roster. Null if it was passed over.
    #[schema(example = "user")]
    pub used_as: Option<&'static str>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct StatusUse {
    #[schema(example = "Sick leave")]
    pub text: String,
    /// In a grid, cells.
    pub rows: u64,
    /// `signed`, `late`, `excused` or `skip`. A row with a punch time may count although its status says otherwise.
    #[schema(example = "excused")]
    pub read_as: &'static str,
    pub known: bool,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct PreviewDay {
    pub user: UserId,
    pub day: Day,
    /// `signed` or `excused`.
    #[schema(example = "signed")]
    pub status: &'static str,
    pub late: bool,
}

/// A column's header text, or else its number from 1.
pub(super) fn column_name(header: &Row, column: usize) -> String {
    match header.cell(column) {
        "" => (column + 1).to_string(),
        name => name.chars().take(limits::ECHOED_CELL_CHARS).collect(),
    }
}

pub(super) fn column_uses(
    header: &Row,
    count: usize,
    used_as: impl Fn(usize) -> Option<&'static str>,
) -> Vec<ColumnUse> {
    (0..count).map(|column| ColumnUse { name: column_name(header, column), used_as: used_as(column) }).collect()
}

/// In the order of their kinds. The first one refuses the file, unless the caller only wants to hear of them.
pub(super) fn list_or_refuse(mut warnings: Vec<Warning>, options: &ImportOptions) -> Result<Vec<Warning>, FileError> {
    warnings.sort_by_key(|warning| warning.code);
    warnings.truncate(limits::IMPORT_WARNINGS);
    match &warnings[..] {
        [Warning { code, message }, others @ ..] if options.strict.unwrap_or(!options.dry_run) => {
            let more = match others.len() {
                0 => String::new(),
                count => format!(". `dry_run` lists all {} doubts", count + 1),
            };
            let refusal = Refusal::Because(*code, message.clone().into());
            Err(refusal.reworded(|why| format!("{why}. Nothing was imported{more}")).into())
        }
        _ => Ok(warnings),
    }
}
