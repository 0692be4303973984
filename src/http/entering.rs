//! Which workspace a request is for, and who its caller is there.

use axum::http::{HeaderMap, HeaderName};

use super::{App, Root, problem::Problem};
use crate::{
    access::{Caller, Denied, Presented},
    ledger::access::stored_key::Role,
    workspaces::unknown_workspace,
};

pub const WORKSPACE: HeaderName = HeaderName::from_static("daybit-workspace");

/// The name that the request gives. Several read as one that no workspace has, since a proxy may go by another of them.
pub fn named_workspace(headers: &HeaderMap) -> Option<String> {
    headers.get(WORKSPACE)?;
    let names = headers.get_all(WORKSPACE).iter().map(|name| String::from_utf8_lossy(name.as_bytes()));
    Some(Vec::from_iter(names).join(", "))
}

impl Root {
    /// The caller is `None` without a valid key.
    pub(super) async fn enter(
        self,
        presented: &Presented,
        named: Option<&str>,
        headers: &HeaderMap,
    ) -> Result<(App, Option<Caller>), Problem> {
        let access = &self.service.access;
        let check_named = |own: &str| -> Result<(), Problem> {
            refuse_if!(named.is_some_and(|named| named != own), Forbidden::workspace_out_of_reach =>
                "this key does not reach the workspace that `Daybit-Workspace` names");
            Ok(())
        };
        let name = named.unwrap_or("default");
        let caller = match presented {
            Presented::Stored(secret) => {
                check_named(secret.workspace.as_str())?;
                let (workspace, caller) = secret.enter(|| access.caller_address(headers), self.workspaces).await?;
                return Ok((self.app(workspace), Some(caller)));
            }
            Presented::Token(token) => {
                let no_issuer = Denied::BadToken("no token issuer has its `iss` and `aud`");
                let workspace = match name.parse() {
                    Ok(name) => self.workspaces.enter_if_known(&name).await?.ok_or(no_issuer)?,
                    Err(_) => return Err(no_issuer.into()),
                };
                let caller = self.service.tokens.caller(token, &workspace.engine).await?;
                return Ok((self.app(workspace), Some(caller)));
            }
            Presented::FlagKey(Role::Admin) => Some(Caller::Unrestricted(Role::Admin)),
            Presented::FlagKey(role) => check_named("default").map(|()| Some(Caller::Unrestricted(*role)))?,
            Presented::Unknown if name == "default" => None,
            Presented::Unknown if access.keys.are_not_needed(&self.workspaces.default.engine) => {
                access.check_keyless(headers).map(|()| None)?
            }
            Presented::Unknown => return Err(Denied::UnknownKey.into()),
        };
        let name = name.parse().map_err(|_| unknown_workspace(name))?;
        Ok((self.app(self.workspaces.enter(&name).await?), caller))
    }
}
