//! Stored keys, token issuers and punch terminals, as data. `crate::access` decides what a caller may do with them.

pub mod addresses;
pub mod contact;
pub mod events;
pub mod issuer;
pub mod key_commands;
pub mod registry;
pub mod rejected_lines;
pub mod seen_lines;
pub mod stored_key;
pub mod terminal;
pub mod terminal_commands;
