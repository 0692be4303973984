//! Finds the caller that a secret stands for: among the keys of the flags, and then among the stored ones.

use std::{net::IpAddr, sync::Arc};

use subtle::ConstantTimeEq;
use tokio::net::TcpStream;

use super::{
    Caller, Denied, FlagKey, PresentedToken,
    local_account::is_from_another_account,
    secret::{digest_of, workspace_of},
};
use crate::{
    engine::Engine,
    ledger::{
        WorkspaceName,
        access::{
            addresses::AddressRange,
            stored_key::{KeyDigest, Role},
        },
    },
    workspaces::{Workspace, Workspaces},
};

/// The keys that the service was started with.
#[derive(Clone, Default)]
pub struct Keys {
    of_flags: Vec<(FlagKey, Role)>,
    /// `--no-auth` was given.
    allows_no_key: bool,
}

/// What a secret turned out to be, before the database is asked.
pub enum Presented {
    FlagKey(Role),
    /// It has the form of a stored key's.
    Stored(StoredSecret),
    /// It has the form of a JWT.
    Token(PresentedToken),
    Unknown,
}

pub struct StoredSecret {
    pub workspace: WorkspaceName,
    pub digest: KeyDigest,
}

impl StoredSecret {
    /// It sees every deletion that any replica has acknowledged. `address` is `None` if the caller's is not known.
    pub async fn enter(
        &self,
        address: impl FnOnce() -> Option<IpAddr>,
        workspaces: &Workspaces,
    ) -> Result<(Arc<Workspace>, Caller), Denied> {
        let workspace = workspaces.enter_if_known(&self.workspace).await?.ok_or(Denied::UnknownKey)?;
        Caller::with_stored_key(&self.digest, address, &workspace.engine).map(|caller| (workspace, caller))
    }
}

impl Keys {
    pub fn new(of_flags: Vec<(FlagKey, Role)>, allows_no_key: bool) -> Keys {
        Keys { of_flags, allows_no_key }
    }

    /// True if no flag gives a key.
    pub fn is_empty(&self) -> bool {
        self.of_flags.is_empty()
    }

    /// True if `--no-auth` was given.
    pub fn allows_no_key(&self) -> bool {
        self.allows_no_key
    }

    /// True if the service has no key, and the connection is of an account that could not read its database file.
    pub fn keeps_out(&self, connection: &TcpStream) -> bool {
        self.is_empty() && !self.allows_no_key && is_from_another_account(connection)
    }

    /// Stored keys need one, since without it callers would need no key, or nobody could delete them.
    pub fn has_admin_key(&self) -> bool {
        self.of_flags.iter().any(|(_, role)| *role == Role::Admin)
    }

    /// False if the database holds keys that these flags would leave without effect, or without anybody to delete them.
    pub fn are_enough_for_stored_keys(&self, engine: &Engine) -> bool {
        self.has_admin_key()
            || self.allows_no_key
            || engine.read_local(|ledger, _| Ok(ledger.access.key_count())).unwrap_or(0) == 0
    }

    /// True if callers need no key. That ends when another replica stores one.
    pub fn are_not_needed(&self, engine: &Engine) -> bool {
        self.is_empty() && self.are_enough_for_stored_keys(engine)
    }

    /// A key that is in two flags has the wider role.
    pub fn recognize(&self, secret: &[u8]) -> Presented {
        let digest = digest_of(secret);
        // Every key is compared, so that the time taken does not show which one matched.
        let matching = self.of_flags.iter().filter(|(known, _)| known.0.ct_eq(&digest).into());
        match matching.map(|(_, role)| *role).max() {
            Some(role) => Presented::FlagKey(role),
            // With no admin key there is no issuer, and the header may be the caller's own business.
            None if secret.starts_with(b"ey") && secret.contains(&b'.') && self.has_admin_key() => {
                Presented::Token(PresentedToken { text: secret.into(), digest })
            }
            None => workspace_of(secret)
                .map_or(Presented::Unknown, |workspace| Presented::Stored(StoredSecret { workspace, digest })),
        }
    }
}

impl Caller {
    fn with_stored_key(
        digest: &KeyDigest,
        address: impl FnOnce() -> Option<IpAddr>,
        engine: &Engine,
    ) -> Result<Caller, Denied> {
        let find = engine.read_local(|ledger, now| {
            Ok(ledger.access.key_with(digest).filter(|key| key.expires_at.is_none_or(|end| now < end)).cloned())
        });
        let key = find?.ok_or(Denied::UnknownKey)?;
        if let Some(allowed) = &key.restrictions.allow_from
            && !AddressRange::any_holds(allowed, address().ok_or_else(Denied::unknown_address)?)
        {
            refuse!(Forbidden::address_not_allowed => "this key cannot be used from the caller's address");
        }
        Ok(Caller::Stored(key))
    }

    /// Looks a stored key up again, for a request that lasts, since it may have ended or been narrowed.
    pub async fn renewed(&self, address: impl FnOnce() -> Option<IpAddr>, engine: &Engine) -> Result<Caller, Denied> {
        match self {
            Caller::Stored(key) => {
                engine.wait_until_current().await?;
                Caller::with_stored_key(&key.digest, address, engine)
            }
            Caller::Unrestricted(_) | Caller::Token(_) => Ok(self.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_has_the_widest_role_that_it_is_listed_with() {
        let listed = [("one", Role::Read), ("two", Role::Admin), ("two", Role::Write)];
        let keys = Keys::new(listed.iter().map(|(text, role)| (text.parse().unwrap(), *role)).collect(), false);
        assert!(matches!(keys.recognize(b"one"), Presented::FlagKey(Role::Read)));
        assert!(matches!(keys.recognize(b"two"), Presented::FlagKey(Role::Admin)));
        assert!(matches!(keys.recognize(b"on"), Presented::Unknown));
    }
}
