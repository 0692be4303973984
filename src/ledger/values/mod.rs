//! The plain values that everything else is made of: days, ids and settings.

pub mod day;
pub mod ids;
pub mod settings;
