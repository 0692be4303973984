//! Reading and writing the files that people have: CSV, xlsx, and the strings of Redis.

mod columns;
mod error;
pub mod export;
mod formula;
mod header;
mod options;
mod order;
pub mod raw;
pub mod redis_keys;
mod roster;
mod row;
pub mod sheet;
mod sign_ins;
mod split;
pub mod stamp;
mod status;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod user_cell;
mod xlsx;

pub use error::FileError;
pub use options::ImportOptions;
use options::{DateOrder, TextEncoding};
pub use roster::read_roster;
pub use sign_ins::read_sign_ins;
use table::MemoryCheck;
