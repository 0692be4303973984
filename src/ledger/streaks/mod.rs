//! Streaks and the other totals that days add up to, for one user and for everybody.

pub mod all_totals;
mod cached_totals;
pub mod days_backwards;
pub mod lifetime;
mod signed_again;
pub mod total;
pub mod totals;
mod user_totals;
mod weeks;
