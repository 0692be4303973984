//! What a handler can reach: the one workspace that the guard has let its caller into.

use std::{ops::Deref, sync::Arc, time::Duration};

use metrics_exporter_prometheus::PrometheusHandle;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::{AccessPolicy, problem::Problem};
use crate::{
    access::{Caller, Denied, Tokens, UserRate},
    ledger::{
        Timestamp,
        access::{stored_key::Role, terminal::Serial},
    },
    outgoing::Outgoing,
    workspaces::{Workspace, Workspaces},
};

/// What the requests of all workspaces share. It holds no data.
pub struct Service {
    pub access: AccessPolicy,
    pub tokens: Tokens,
    pub user_rate: UserRate,
    pub metrics: PrometheusHandle,
    /// How long a connection may take to send a request's headers, or idle between requests.
    pub header_timeout: Duration,
    /// How long a JSON body may take in all, and how long an upload or a reply may stall.
    pub body_timeout: Duration,
    pub transfers: Semaphore,
    /// Cancelled at the signal, which can be a while before `stop`.
    pub draining: CancellationToken,
    /// Cancelled when the service shuts down.
    pub stop: CancellationToken,
}

/// Only the guards have this. It lives as long as the process.
#[derive(Clone, Copy)]
pub struct Root {
    pub service: &'static Service,
    pub workspaces: &'static Workspaces,
}

impl Root {
    pub fn new(service: Service, workspaces: Workspaces) -> Root {
        Root { service: Box::leak(Box::new(service)), workspaces: Box::leak(Box::new(workspaces)) }
    }

    pub fn app(self, workspace: Arc<Workspace>) -> App {
        App { workspace, service: self.service, workspaces: self.workspaces }
    }

    pub fn default_app(self) -> App {
        self.app(self.workspaces.default.clone())
    }
}

#[derive(Clone)]
pub struct App {
    workspace: Arc<Workspace>,
    pub service: &'static Service,
    workspaces: &'static Workspaces,
}

impl Deref for App {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl App {
    pub fn all_workspaces(&self, caller: &Caller) -> Result<&'static Workspaces, Denied> {
        caller.check_is_operator().map(|()| self.workspaces)
    }

    /// For the metrics of all workspaces, which a `metrics` key of `default` reads too.
    pub fn all_to_measure(&self, caller: &Caller) -> Option<&'static Workspaces> {
        let may_see_all = caller.is_operator() || caller.role() == Role::Metrics;
        (may_see_all && self.engine.workspace.is_default()).then_some(self.workspaces)
    }

    pub async fn check_replica_is_ready(&self) -> Result<(), Problem> {
        Ok(self.workspaces.ready().await?)
    }

    pub fn outgoing(&self) -> &Outgoing {
        &self.workspaces.outgoing
    }

    /// In seconds since 1970.
    pub fn last_backup_at(&self) -> Option<u64> {
        self.workspaces.last_backup_of(&self.engine.workspace)
    }

    /// True if the figures of the process are those of this workspace.
    pub fn is_alone(&self) -> bool {
        !self.workspaces.has_others()
    }

    /// All workspaces share the clock, so another's own key cannot move it.
    pub fn check_may_set_clock(&self, caller: &Caller) -> Result<(), Denied> {
        if self.engine.workspace.is_default() { Ok(()) } else { caller.check_is_operator() }
    }

    pub async fn set_clock(&self, caller: &Caller, now: Timestamp) -> Result<(), Problem> {
        self.check_may_set_clock(caller)?;
        Ok(self.workspaces.set_clock(now).await?)
    }

    pub async fn claim_terminal(&self, caller: &Caller, serial: &Serial) -> Result<(), Problem> {
        Ok(self.workspaces.claim_terminal(self, serial, caller.is_operator()).await?)
    }
}
