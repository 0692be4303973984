//! Keys and their scopes. Nothing here knows which protocol a key arrives by.

mod keys;
mod scope;

pub use keys::Keys;
pub use scope::Scope;
