//! The layout with a row for each person, and a column for each day.

mod cell_times;
mod cells;
mod day_row;
mod days;
mod header;
mod legend;
mod other_rows;
mod parts;
mod reader;
mod titles;

pub(super) use day_row::{classify, find_header, no_header};
pub(super) use reader::read;
