//! Secrets and their digests. Only a digest is kept, so a secret cannot reach a log or the database.

use std::{fmt::Write, str::FromStr};

use sha2::{Digest, Sha256};

use crate::ledger::{WorkspaceName, access::stored_key::KeyDigest};

/// Every stored key's secret starts with this, which also lets scanners find one that has leaked.
const STORED_PREFIX: &str = "dbk_";
const SECRET_BYTES: usize = 24;

/// A stored key's secret is too long to guess, so a fast hash is enough.
pub(super) fn digest_of(secret: &[u8]) -> KeyDigest {
    Sha256::digest(secret).into()
}

/// Outside `default`, a secret has its workspace's name after the prefix. `None` if it cannot be a stored key's.
pub(super) fn workspace_of(secret: &[u8]) -> Option<WorkspaceName> {
    let rest = str::from_utf8(secret).ok()?.strip_prefix(STORED_PREFIX)?;
    rest.split_once('_').map_or(Some(WorkspaceName::DEFAULT), |(name, _)| name.parse().ok())
}

/// The text with every stored key's secret left out, for logging what a caller wrote.
pub fn without_secrets(text: &str) -> String {
    let (mut shown, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(STORED_PREFIX) {
        let end = after.trim_start_matches(|sign: char| sign.is_ascii_alphanumeric() || "-_".contains(sign));
        let is_secret = after.len() - end.len() >= 2 * SECRET_BYTES;
        shown.extend([before, STORED_PREFIX, if is_secret { "…" } else { "" }]);
        rest = if is_secret { end } else { after };
    }
    shown + rest
}

/// A key that was given in a flag.
#[derive(Clone)]
pub struct FlagKey(pub(super) KeyDigest);

impl FromStr for FlagKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<FlagKey, Self::Err> {
        let text = text.trim();
        let is_sendable = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
        is_sendable
            .then(|| FlagKey(digest_of(text.as_bytes())))
            .ok_or("a key is one or more ASCII letters, digits or signs")
    }
}

/// The secret of a new stored key.
pub struct Secret(String);

impl Secret {
    /// 192 bits from the system's random source.
    pub fn new(workspace: &WorkspaceName) -> Result<Secret, getrandom::Error> {
        let (mut bytes, mut text) = ([0; SECRET_BYTES], STORED_PREFIX.to_string());
        getrandom::fill(&mut bytes)?;
        if !workspace.is_default() {
            text += &format!("{workspace}_");
        }
        bytes.iter().for_each(|byte| _ = write!(text, "{byte:02x}"));
        Ok(Secret(text))
    }

    pub fn digest(&self) -> KeyDigest {
        digest_of(self.0.as_bytes())
    }

    pub fn reveal(self) -> String {
        self.0
    }
}
