//! What a caller may say about a file.

use std::{fmt, str::FromStr};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::error::quoted;

/// The parameters of the import routes, which are also the flags of `daybit import`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportOptions {
    /// The column of user ids: its header text, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    pub user_column: Option<String>,
    /// The column of dates or timestamps: its header text, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    pub time_column: Option<String>,
    /// How to read a date such as 1/2/25, where the file does not settle it.
    #[arg(long, value_name = "ORDER")]
    #[param(inline)]
    pub date_order: Option<DateOrder>,
    /// The text's encoding, such as gbk or windows-1252. UTF-8 by default, and a BOM wins.
    #[arg(long, value_name = "LABEL")]
    #[param(value_type = Option<String>)]
    pub encoding: Option<TextEncoding>,
    /// A workbook's sheet: its name, or its number from 1. By default the first that shows.
    #[arg(long)]
    pub sheet: Option<String>,
    /// Take ids such as 1001.0 or NULL as they are, instead of as bad rows.
    #[arg(long)]
    #[serde(default)]
    #[param(required = false)]
    pub exact_ids: bool,
    /// Leave out bad rows, instead of refusing the file.
    #[arg(long)]
    #[serde(default)]
    #[param(required = false)]
    pub skip_bad_rows: bool,
    /// Show what would be imported, and write nothing.
    #[arg(long)]
    #[serde(default)]
    #[param(required = false)]
    pub dry_run: bool,
}

/// How to read a date such as `1/2/25`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl fmt::Display for DateOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            DateOrder::Dmy => "day first",
            DateOrder::Mdy => "month first",
            DateOrder::Ymd => "year first",
        })
    }
}

/// An encoding, named by a WHATWG label.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct TextEncoding(pub(super) &'static Encoding);

impl FromStr for TextEncoding {
    type Err = String;

    fn from_str(label: &str) -> Result<TextEncoding, String> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(TextEncoding).ok_or_else(|| {
            format!("{} is not an encoding: use a label such as gbk, shift_jis, euc-kr or windows-1252", quoted(label))
        })
    }
}

impl TryFrom<String> for TextEncoding {
    type Error = String;

    fn try_from(label: String) -> Result<TextEncoding, String> {
        label.parse()
    }
}

impl From<TextEncoding> for &str {
    fn from(encoding: TextEncoding) -> Self {
        encoding.0.name()
    }
}

/// The index that a column or sheet has, if the caller named it by a number from 1.
pub(super) fn index_from_number(choice: &str) -> Option<usize> {
    choice.parse::<usize>().ok()?.checked_sub(1)
}
