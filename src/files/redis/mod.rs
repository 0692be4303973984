//! Sign-ins as Redis holds them: the patterns of their keys, and their bitmaps as raw bytes.

pub mod keys;
pub mod raw;
