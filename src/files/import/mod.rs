//! Turns the rows of a table into punches or members. `sign_ins.rs` and `roster.rs` are the two entry points.

mod bad_rows;
mod columns;
mod date_order;
mod header;
mod roster;
mod sign_ins;
mod status;
#[cfg(test)]
mod tests;
mod user_cell;

pub use roster::read_roster;
pub use sign_ins::read_sign_ins;
