//! Who may do what. Nothing here knows which protocol a key arrives by.
//!
//! `keys.rs` finds the `Caller` that a secret stands for. `scope.rs` says which operations each role may use, and
//! `caller.rs` which data a restricted key reaches. `secret.rs` and `passwords.rs` keep secrets out of messages.
//! `tokens.rs` and `jwks.rs` check a user's own token, and `user_rate.rs` limits its requests.
//! `local_account.rs` keeps the machine's other accounts out of a service with no key.

mod caller;
mod jwks;
mod keys;
mod local_account;
mod passwords;
mod scope;
mod secret;
mod tokens;
mod user_rate;

pub use caller::{Caller, Denied};
pub use keys::{Keys, Presented, StoredSecret};
pub use passwords::{shown_url, without_password_of};
pub use scope::Scope;
pub use secret::{FlagKey, Secret, without_secrets};
pub use tokens::{PresentedToken, Tokens};
pub use user_rate::UserRate;
