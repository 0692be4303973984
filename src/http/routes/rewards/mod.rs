//! Rewards, grants and the feed.

pub mod feed;
pub mod grants;
pub mod webhooks;
