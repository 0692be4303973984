//! Set expressions over days and bitmaps, and the rollups that keep the headline counts ready.

pub mod expression;
pub mod inputs;
pub mod periods;
pub mod plan;
mod planner;
pub mod rollups;
pub mod stats;
