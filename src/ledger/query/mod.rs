//! Questions about the state: one user's history, totals and rewards, and the sets and totals of many users.

pub mod all_totals;
mod days_backwards;
pub(super) mod days_off;
pub mod duties;
pub(super) mod freezing;
pub mod grants;
pub mod history;
mod id_spread;
mod inputs;
pub mod plan;
pub mod rewards;
pub mod sets;
pub mod user_day;
mod user_totals;
mod weeks;
mod zone_groups;
