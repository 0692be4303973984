//! What is in memory, and how events change it.

pub mod activity;
pub mod apply;
pub mod changes;
pub mod combination;
pub mod day_marks;
pub mod day_times;
pub mod dictionary;
pub mod doors;
pub mod editor;
mod excerpt;
pub mod large_events;
pub mod ledger;
pub mod named_bitmaps;
pub mod orders;
mod precomputed_bits;
mod precomputed_erasure;
mod precomputed_members;
mod precomputed_merge;
pub mod records;
pub mod rollups;
pub mod roster;
pub mod rotas;
pub mod snapshot;
pub mod totals;
mod user_events;
pub mod views;
pub mod zones;
