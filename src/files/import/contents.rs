//! What a column holds, as far as the first rows of a table show.

use hashbrown::HashSet;

use crate::{
    files::{stamp, table::Row},
    limits,
};

/// The first rows of data.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a>(pub &'a [Row]);

/// A wide table is judged by fewer rows, so that the work stays near this many cells.
const JUDGED_CELLS: usize = 8 * limits::XLSX_COLUMNS;

impl<'a> Sample<'a> {
    /// As many of the first rows as are worth judging, if every column is to be judged.
    pub fn bounded(rows: &'a [Row]) -> Sample<'a> {
        let width = rows.iter().map(Row::width).max().unwrap_or(1).clamp(1, limits::XLSX_COLUMNS);
        Sample(&rows[..rows.len().min(JUDGED_CELLS / width)])
    }

    /// How many columns the table has.
    pub fn width(self, header: &Row) -> usize {
        self.0.iter().map(Row::width).fold(header.width(), usize::max).min(limits::XLSX_COLUMNS)
    }

    /// The cells of a column that are not blank.
    pub fn cells(self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.0.iter().map(move |row| row.cell(column)).filter(|cell| !stamp::is_blank(cell))
    }

    pub fn is_blank(self, column: usize) -> bool {
        self.cells(column).next().is_none()
    }

    pub fn has_any(self, column: usize, holds: impl Fn(&str) -> bool) -> bool {
        self.cells(column).any(holds)
    }

    /// True if it holds for at least half of the cells that are not blank, and there are some.
    pub fn has_mostly(self, column: usize, holds: impl Fn(&str) -> bool) -> bool {
        let (all, fitting) =
            self.cells(column).fold((0, 0), |(all, fitting), cell| (all + 1, fitting + usize::from(holds(cell))));
        fitting > 0 && 2 * fitting >= all
    }

    pub fn distinct(self, column: usize) -> usize {
        self.cells(column).collect::<HashSet<_>>().len()
    }

    /// True if some text stands in the column more than once.
    pub fn has_repeats(self, column: usize) -> bool {
        self.distinct(column) < self.cells(column).count()
    }

    /// True if rows that have the same text in `group` differ in `column`.
    pub fn varies_within(self, column: usize, group: usize) -> bool {
        let filled = self.0.iter().filter(|row| !stamp::is_blank(row.cell(group)));
        filled.map(|row| (row.cell(group), row.cell(column))).collect::<HashSet<_>>().len() > self.distinct(group)
    }

    /// True if there are several rows, and all have the same text in this column.
    pub fn is_fixed(self, column: usize) -> bool {
        self.0.len() > 2 && self.0.iter().all(|row| row.cell(column) == self.0[0].cell(column))
    }

    /// True if each row has the number after that of the row before, as row numbers do.
    pub fn counts_up(self, column: usize) -> bool {
        let numbers: Option<Vec<u64>> = self
            .cells(column)
            .map(|cell| cell.strip_suffix(".0").unwrap_or(cell).trim_end_matches('.').parse().ok())
            .collect();
        numbers.is_some_and(|numbers| {
            numbers.len() > 1 && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
        })
    }
}
