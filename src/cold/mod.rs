//! Local files that hold what would not fit in memory. They are a cache: any of them can be lost or damaged.
//!
//! An `Item` is some bytes in a few parts, known by the fingerprint of its contents. Items are written together as a
//! `Segment`, which is one file, and the `Cache` knows all that a folder has.

mod cache;
mod faults;
mod folder;
mod item;
mod page;
mod segment;
#[cfg(test)]
mod tests;

pub use cache::Cache;
pub use faults::{ReadFailed, unless_it_fails, unless_it_reads};
pub use item::{Contents, Fingerprint, Item};
pub use page::{Page, SharedPage};
