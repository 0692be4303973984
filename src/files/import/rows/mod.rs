//! The layout with a row for each punch, or for each person and day.

mod columns;
mod data_rows;
mod flags;
mod further_times;
mod header_row;
mod leave_length;
mod leave_register;
mod one_row;
mod passed_over;
mod proof;
mod reader;
mod sections;
mod status_columns;
mod times;
mod watch;
mod when;
mod whole_table;

pub(super) use header_row::{classify, find_header};
pub(super) use reader::read;
