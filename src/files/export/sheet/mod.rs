//! The attendance sheet as a CSV or xlsx file.

mod day_list;
mod grid;
mod page;
mod text;
mod totals;
mod workbook;

pub use text::write_csv;
pub use workbook::write_xlsx;
