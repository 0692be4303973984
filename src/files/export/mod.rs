//! Writes the files that people download: an activity's days, and the attendance sheet.

pub mod days;
pub mod sheet;
