//! Questions about the state: one user's history, and sets of many users.

pub mod history;
pub mod plan;
pub mod sets;
