//! What the commands of the Redis port do to keys. Nothing here knows how they are spelled or sent.
//!
//! A key is a plain one, which holds a named bitmap, or a view of an activity's signed days. A `Script` of commands runs
//! on a `Draft`, where each sees what those before it did, and leaves the events that the writer then journals.

mod command;
mod copying;
mod draft;
pub mod glob;
pub mod key_pattern;
mod large;
mod listing;
mod offsets;
mod pattern_overlap;
mod plain_writes;
mod reads;
pub mod redis_view;
mod script;
pub mod view_settings;
mod view_use;
mod view_writes;
pub mod views;

pub use command::{
    AfterGet, Answer, BitRange, Copying, Expiry, ExpiryCondition, KeyCommand, KeyError, KeyFilter, Read, SetCondition,
    SetOptions, Write,
};
pub use draft::Draft;
pub use large::{LargeBitOp, LargeScript};
pub use script::Script;
