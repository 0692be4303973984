//! What a caller may say about a file.

use std::{fmt, str::FromStr};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::quoted;
use crate::ledger::{Day, DayRef, Month, Refusal, UserId};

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
    /// The column of the times at which people came: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub time_of_day_column: Option<String>,
    /// The columns of a row's further punches, such as when people went, with commas between them. `all` confirms those
    /// that are found, and `none` reads only the times in.
    #[arg(long, value_name = "COLUMNS")]
    pub time_out_column: Option<String>,
    /// The column of statuses: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub status_column: Option<String>,
    /// What status words mean, as in WO:skip,ABS:absent,PL:excused,L:late,WFH:signed. An empty word stands for an empty cell.
    #[arg(long, value_name = "WORDS")]
    #[param(value_type = Option<String>)]
    pub statuses: Option<StatusWords>,
    /// Either `rows`, with a row for each punch or day, or `grid`, with a column for each day.
    #[arg(long)]
    #[param(inline)]
    pub layout: Option<Layout>,
    /// The month of a grid's first day, such as 2025-03, where its header lacks it or is out of date.
    #[arg(long, value_name = "YYYY-MM")]
    pub month: Option<Month>,
    /// Whose file it is, if it has no column of users.
    #[arg(long, value_name = "ID")]
    #[param(value_type = Option<String>)]
    pub user: Option<UserId>,
    /// Skip the rows before this day.
    #[arg(long, value_name = "DAY")]
    pub since: Option<Day>,
    /// A roster's column of names: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub name_column: Option<String>,
    /// A roster's column of first days at work: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub joined_column: Option<String>,
    /// A roster's column of last days at work: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub left_column: Option<String>,
    /// A roster's column of groups: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub group_column: Option<String>,
    /// A roster's column of badges, with commas between a member's: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub badge_column: Option<String>,
    /// A roster's column of cycles, such as early,early,-,-: its header text, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    pub cycle_column: Option<String>,
    /// A roster's column of the days on which cycles start, or `none`. Without one, a new cycle starts today.
    #[arg(long, value_name = "COLUMN")]
    pub cycle_from_column: Option<String>,
    /// The day from which a roster's groups, badges and cycles hold, in place of today.
    #[arg(long, value_name = "DAY")]
    pub effective: Option<DayRef>,
    /// How to read a date such as 1/2/25, where the file does not show it.
    #[arg(long, value_name = "ORDER")]
    #[param(inline)]
    pub date_order: Option<DateOrder>,
    /// The text's encoding, such as gbk or windows-1252. UTF-8 by default, and a BOM wins.
    #[arg(long, value_name = "LABEL")]
    #[param(value_type = Option<String>)]
    pub encoding: Option<TextEncoding>,
    /// A workbook's sheet: its name, or its number from 1. It is needed if several hold attendance.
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
    /// `false` goes ahead despite doubts. Otherwise a doubt refuses the file, and with `true` also its dry run.
    #[arg(skip)]
    pub strict: Option<bool>,
    /// Show what would be imported, and write nothing.
    #[arg(long)]
    #[serde(default)]
    #[param(required = false)]
    pub dry_run: bool,
    /// Take ids that are neither members nor badges, although the activity has a roster.
    #[arg(long)]
    #[serde(default)]
    #[param(required = false)]
    pub allow_unknown_users: bool,
    /// Which wins where a day is both signed and absent. `absent` also clears the days that are stored.
    #[arg(long, value_name = "WINNER")]
    #[param(inline)]
    pub conflicts: Option<Conflicts>,
}

impl ImportOptions {
    /// Refuses a parameter that would have no effect on such a `file`. `none` says only what is true of it anyway.
    pub(super) fn refuse_any(&self, parameters: &[&str], file: &str) -> Result<(), Refusal> {
        let given = serde_json::to_value(self).unwrap_or_default();
        let is_set = |value: &Value| value == true || value.as_str().is_some_and(|text| !["", "none"].contains(&text));
        parameters.iter().filter(|name| is_set(&given[**name])).try_for_each(|name| self.refuse_even_none(name, file))
    }

    /// Refuses the parameter whatever its value.
    pub(super) fn refuse_even_none(&self, parameter: &str, file: &str) -> Result<(), Refusal> {
        refuse_if!(!serde_json::to_value(self).unwrap_or_default()[parameter].is_null(), unused_parameter at parameter =>
            "`{parameter}` does not apply to {file}: leave it out", parameter, file);
        Ok(())
    }

    /// The caller wants no time of a row but its first.
    pub(super) fn drops_times_out(&self) -> bool {
        self.time_out_column.as_deref() == Some("none")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Conflicts {
    Signed,
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Rows,
    Grid,
}

/// What a caller says that a status word means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadAs {
    Signed,
    Late,
    Excused,
    Absent,
    Skip,
}

impl ReadAs {
    const ALL: [ReadAs; 5] = [ReadAs::Signed, ReadAs::Late, ReadAs::Excused, ReadAs::Absent, ReadAs::Skip];

    pub fn as_str(self) -> &'static str {
        match self {
            ReadAs::Signed => "signed",
            ReadAs::Late => "late",
            ReadAs::Excused => "excused",
            ReadAs::Absent => "absent",
            ReadAs::Skip => "skip",
        }
    }
}

/// Words and their meanings, as in `WO:skip,L:late`. A word may itself hold commas and colons.
#[derive(Clone, Debug)]
pub struct StatusWords(pub(super) Vec<(String, ReadAs)>);

impl FromStr for StatusWords {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<StatusWords, Refusal> {
        let (mut words, mut start) = (Vec::new(), 0);
        for end in text.match_indices(',').map(|(comma, _)| comma).chain([text.len()]) {
            let Some((word, meaning)) = text[start..end].rsplit_once(':') else { continue };
            if let Some(read_as) = ReadAs::ALL.into_iter().find(|known| known.as_str() == meaning.trim()) {
                words.push((word.trim().to_string(), read_as));
                start = text.len().min(end + 1);
            } else if meaning.trim().bytes().all(|byte| byte.is_ascii_alphabetic()) {
                break;
            }
        }
        match text[start..].trim() {
            "" => Ok(StatusWords(words)),
            rest => Err(refusal!(bad_status_words =>
                "{value} is not a word with `:signed`, `:late`, `:excused`, `:absent` or `:skip` after it",
                value = quoted(rest))),
        }
    }
}

impl fmt::Display for StatusWords {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = self.0.iter().map(|(word, read_as)| format!("{word}:{}", read_as.as_str()));
        f.write_str(&Vec::from_iter(words).join(","))
    }
}

serde_as_text!(StatusWords);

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
#[derive(Clone, Copy, Debug)]
pub struct TextEncoding(pub(super) &'static Encoding);

impl FromStr for TextEncoding {
    type Err = Refusal;

    fn from_str(label: &str) -> Result<TextEncoding, Refusal> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(TextEncoding).ok_or_else(|| {
            refusal!(unknown_encoding =>
                "{value} is not an encoding: use a label such as gbk, shift_jis, euc-kr or windows-1252",
                value = quoted(label))
        })
    }
}

impl fmt::Display for TextEncoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

serde_as_text!(TextEncoding);

/// The index that a column or sheet has, if the caller named it by a number from 1.
pub(super) fn index_from_number(choice: &str) -> Option<usize> {
    choice.parse::<usize>().ok()?.checked_sub(1)
}
