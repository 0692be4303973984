//! Stored keys, and the set-up of punch terminals.

pub mod issuers;
pub mod keys;
pub mod terminals;
