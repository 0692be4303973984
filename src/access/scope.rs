//! What an operation needs of its caller, and which roles have that.

use crate::ledger::access::stored_key::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Needs no key.
    Public,
    AnyKey,
    Read,
    /// As `Read`, and a `punch` key with a `user` may too.
    ReadOwn,
    /// As `Read`, and a `metrics` key may too.
    Metrics,
    Write,
    /// As `Write`, and any `punch` key may too.
    SignIn,
    /// As `Write`, and a `punch` key with a `user` may too.
    MakeUp,
    /// As `Write`, and a `manage` key may too.
    Leave,
    /// As `Admin`, and a `manage` key may too.
    Manage,
    /// As `Admin`, and a `backup` key may too.
    Backup,
    Admin,
}

impl Scope {
    /// The least of the roles `read`, `write` and `admin` that has it. Each of those may do what the one before may.
    pub fn least_role(self) -> Option<Role> {
        match self {
            Scope::Public => None,
            Scope::AnyKey | Scope::Read | Scope::ReadOwn | Scope::Metrics => Some(Role::Read),
            Scope::Write | Scope::SignIn | Scope::MakeUp | Scope::Leave => Some(Role::Write),
            Scope::Manage | Scope::Backup | Scope::Admin => Some(Role::Admin),
        }
    }

    /// True if one user's own key or token has it, and so a page on any origin may call it.
    pub fn is_for_users(self) -> bool {
        self != Scope::Public && self.is_held_by(Role::Punch, true)
    }

    /// `has_user` is true for a key that is restricted to one user.
    pub fn is_held_by(self, role: Role, has_user: bool) -> bool {
        match role {
            _ if matches!(self, Scope::Public | Scope::AnyKey) => true,
            Role::Read | Role::Write | Role::Admin => self.least_role() <= Some(role),
            Role::Manage => {
                matches!(self, Scope::Read | Scope::ReadOwn | Scope::Metrics | Scope::Leave | Scope::Manage)
            }
            Role::Punch => self == Scope::SignIn || has_user && matches!(self, Scope::ReadOwn | Scope::MakeUp),
            Role::Backup => self == Scope::Backup,
            Role::Metrics => self == Scope::Metrics,
        }
    }
}
