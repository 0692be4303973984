//! What an import was in doubt of, and the rows that it could not read.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Doubt {
    UnknownStatuses,
    UnusedColumns,
    DoubtfulUser,
    DoubtfulDays,
    RepeatedUsers,
}

impl From<Doubt> for &'static str {
    fn from(doubt: Doubt) -> &'static str {
        match doubt {
            Doubt::UnknownStatuses => "unknown_statuses",
            Doubt::UnusedColumns => "unused_columns",
            Doubt::DoubtfulUser => "doubtful_user",
            Doubt::DoubtfulDays => "doubtful_days",
            Doubt::RepeatedUsers => "repeated_users",
        }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ImportWarning)]
pub struct Warning {
    /// `unknown_statuses`, `unused_columns`, `doubtful_user`, `doubtful_days` or `repeated_users`.
    #[schema(value_type = String, example = "unknown_statuses")]
    pub code: Doubt,
    /// The doubt, and the parameter that settles it.
    pub detail: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct BadRow {
    /// From 1, as an editor or a spreadsheet counts.
    pub line: u64,
    pub detail: String,
}
