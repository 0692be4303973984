//! Sets of users as Redis and the Roaring libraries hold them.

mod offsets;
pub mod raw;

pub use offsets::offsets;
