//! Reading and writing the files that people have: CSV, xlsx, and the strings of Redis.

pub mod export;
mod formula;
pub mod raw;
pub mod sheet;
