//! A terminal sends no key, so its serial selects its workspace.

use std::sync::Arc;

use super::{Result, Workspace, Workspaces};
use crate::ledger::{WorkspaceName, access::terminal::Serial};

impl Workspaces {
    async fn with_terminal(&self, name: &WorkspaceName, serial: &Serial) -> Result<Option<Arc<Workspace>>> {
        let Some(workspace) = self.enter_if_known(name).await? else { return Ok(None) };
        let has_it = workspace.engine.read_local(|ledger, _| Ok(ledger.access.terminal(serial).is_some()))?;
        Ok(has_it.then_some(workspace))
    }

    /// The one that has this terminal. The registry may still name one that has deleted it.
    pub async fn of_terminal(&self, serial: &Serial) -> Result<Option<Arc<Workspace>>> {
        let last_found_in = self.terminals.lock().get(serial).cloned();
        for name in last_found_in.iter().chain([&WorkspaceName::DEFAULT]) {
            if let Some(workspace) = self.with_terminal(name, serial).await? {
                return Ok(Some(workspace));
            }
            self.terminals.lock().remove(serial);
        }
        let text = serial.to_string();
        let Some(name) = self.in_registry(move |registry| registry.workspace_of_terminal(&text)).await? else {
            return Ok(None);
        };
        let found = self.with_terminal(&name, serial).await?;
        self.terminals.lock().extend(found.as_ref().map(|_| (serial.clone(), name)));
        Ok(found)
    }

    /// Comes before a terminal is saved. `may_take_serial` is true for the operator.
    pub async fn claim_terminal(&self, workspace: &Workspace, serial: &Serial, may_take_serial: bool) -> Result<()> {
        let name = workspace.engine.workspace.clone();
        let has_it = workspace.engine.read(|ledger, _| Ok(ledger.access.terminal(serial).is_some())).await?;
        if has_it && !may_take_serial {
            return Ok(());
        }
        refuse_if!(!may_take_serial && !name.is_default(), Forbidden::terminal_needs_operator =>
            "a serial selects its workspace, so only the service's own admin key adds a terminal here");
        let owner = self.of_terminal(serial).await?;
        refuse_if!(owner.as_ref().is_some_and(|owner| owner.engine.workspace != name), NotEmpty::serial_is_taken at "serial" =>
            "another workspace has the terminal `{serial}`: delete it there first", serial);
        if owner.is_some() || name.is_default() {
            return Ok(());
        }
        let serial = serial.to_string();
        self.in_registry(move |registry| registry.set_workspace_of_terminal(&serial, &name)).await
    }
}
