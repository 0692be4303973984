//! Reading and writing the files that people have: CSV, xlsx, and the strings of Redis.

pub mod raw;
