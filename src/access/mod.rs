//! Who may do what. Nothing here knows which protocol a key arrives by.
//!
//! `keys.rs` finds the `Caller` that a secret stands for. `scope.rs` says which operations each role may use, and
//! `caller.rs` which data a restricted key reaches.

mod caller;
mod keys;
mod scope;
mod secret;

pub use caller::{Caller, Denied};
pub use keys::{Keys, Presented};
pub use scope::Scope;
pub use secret::{FlagKey, Secret, without_secrets};
