//! Closes the workspaces that nobody uses, soonest where memory or file descriptors are short.

use std::sync::Arc;

use rustix::process::{Resource, getrlimit};

use super::{
    Workspace, Workspaces,
    opening::{Change, Slot},
};
use crate::{engine::real_seconds, limits};

impl Workspaces {
    fn is_memory_short(&self) -> bool {
        let process = &self.default.engine.memory_budget;
        process.used_bytes() > process.limit() / 4 * 3
    }

    pub(super) fn close_idle(&self) {
        let is_memory_short = self.is_memory_short();
        for slot in self.slots.lock().values_mut() {
            if let Slot::Open(workspace) = slot
                && workspace.is_idle(is_memory_short)
            {
                *slot = Slot::Changing(self.begin_closing(workspace.clone()));
            }
        }
    }

    /// Before another is opened. Anybody can have one opened with a wrong key, which must take no other's room.
    pub(super) async fn make_room(&self) {
        let most_open = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / limits::FILES_PER_OPEN_WORKSPACE;
        loop {
            let closing = {
                let mut slots = self.slots.lock();
                let are_files_short = slots.len() as u64 > most_open;
                let (is_memory_short, are_many_open) =
                    (self.is_memory_short(), slots.len() > limits::MANY_OPEN_WORKSPACES);
                if !are_files_short && !is_memory_short && !are_many_open {
                    return;
                }
                let may_go = |one: &Workspace| {
                    are_files_short
                        || is_memory_short && one.is_spare()
                        || are_many_open && one.is_quick_to_open_again()
                };
                let unused = slots.values().filter_map(|slot| match slot {
                    Slot::Open(one) if Arc::strong_count(one) == 1 && may_go(one) => Some(one),
                    _ => None,
                });
                let Some(workspace) = unused.min_by_key(|one| one.used_at()).cloned() else { return };
                let (name, closing) = (workspace.engine.workspace.clone(), self.begin_closing(workspace));
                slots.insert(name, Slot::Changing(closing.clone()));
                closing
            };
            let _ = closing.await;
        }
    }

    fn begin_closing(&self, workspace: Arc<Workspace>) -> Change {
        let (all, name) = (self.clone(), workspace.engine.workspace.clone());
        self.change(&name.clone(), async move {
            let (id, rest) = (workspace.id, workspace.longest_rest());
            if let Err(error) = workspace.close().await {
                tracing::warn!(workspace = %name, %error, "no last checkpoint was taken; the journal has everything");
            }
            let engine = workspace.engine.clone();
            drop(workspace);
            engine.release().await;
            all.delete_cache_of(&name).await;
            if let Some(rest) = rest {
                // If this fails, it is only opened sooner.
                let due_at = real_seconds() + rest.as_secs();
                let _ = all.in_registry(move |registry| registry.let_workspace_rest(id, due_at)).await;
            }
            Ok(None)
        })
    }
}
