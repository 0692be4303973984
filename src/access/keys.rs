//! The keys that the service was started with, and the scope of each.

use std::str::FromStr;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::Scope;

/// Only a digest is kept, so a key cannot reach a log, and comparing takes the same time whatever its length.
#[derive(Clone)]
pub struct Key([u8; 32]);

impl Key {
    fn digest_of(bytes: &[u8]) -> Key {
        Key(Sha256::digest(bytes).into())
    }
}

impl FromStr for Key {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Key, Self::Err> {
        let text = text.trim();
        let is_sendable = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
        is_sendable
            .then(|| Key::digest_of(text.as_bytes()))
            .ok_or("a key is one or more ASCII letters, digits or signs")
    }
}

/// Every key that the service accepts.
#[derive(Clone, Default)]
pub struct Keys(Vec<(Key, Scope)>);

impl Keys {
    pub fn new(keys: Vec<(Key, Scope)>) -> Keys {
        Keys(keys)
    }

    /// True if no key is set, in which case callers need none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The scope of the key that a caller presents, or `None` if it is unknown. A key listed twice has the wider scope.
    pub fn scope_of(&self, presented: &[u8]) -> Option<Scope> {
        let presented = Key::digest_of(presented);
        // Every key is compared, so that the time taken does not show which one matched.
        let matching = self.0.iter().filter(|(known, _)| known.0.ct_eq(&presented.0).into());
        matching.map(|(_, scope)| *scope).max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_has_the_widest_scope_that_it_is_listed_with() {
        let listed = [("one", Scope::Read), ("two", Scope::Admin), ("two", Scope::Write)];
        let keys = Keys::new(listed.iter().map(|(text, scope)| (text.parse().unwrap(), *scope)).collect());
        assert_eq!(keys.scope_of(b"one"), Some(Scope::Read));
        assert_eq!(keys.scope_of(b"two"), Some(Scope::Admin));
        assert_eq!(keys.scope_of(b"on"), None);
    }
}
