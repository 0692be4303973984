//! What is in memory, and how events change it.

pub mod activity;
pub mod apply;
pub mod changes;
pub mod dictionary;
pub mod editor;
pub mod ledger;
pub mod named_bitmaps;
pub mod records;
pub mod rollups;
pub mod roster;
pub mod snapshot;
pub mod totals;
