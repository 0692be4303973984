//! Metrics that tell workspaces apart. Only those that stand out have a label, since there can be thousands.

use std::{cmp::Reverse, collections::BTreeMap, sync::atomic::Ordering::Relaxed};

use super::{Workspace, Workspaces};

/// How many are shown of the busiest, of those with the most failures, and of the fullest.
const SHOWN: usize = 10;

impl Workspace {
    pub fn measure(&self) {
        let name = || self.engine.workspace.to_string();
        metrics::describe_counter!("daybit_workspace_requests_total", "Requests since the workspace was opened.");
        metrics::counter!("daybit_workspace_requests_total", "workspace" => name())
            .absolute(self.requests.load(Relaxed));
        metrics::describe_counter!("daybit_workspace_failures_total", "Those of them that got a 5xx.");
        metrics::counter!("daybit_workspace_failures_total", "workspace" => name())
            .absolute(self.failures.load(Relaxed));
    }

    fn memory_share(&self) -> f64 {
        self.engine.memory_budget.used_bytes() as f64 / self.engine.memory_budget.limit() as f64
    }
}

impl Workspaces {
    /// Call it under a recorder of its own, or the labels of closed workspaces would stay for good.
    pub fn measure(&self) {
        self.measure_backups();
        let (mut open, mut shown) = (self.all_open(), BTreeMap::new());
        metrics::describe_gauge!("daybit_open_workspaces", "Those that this replica has open, but for `default`.");
        metrics::gauge!("daybit_open_workspaces").set(open.len() as f64);
        let ranks: [fn(&Workspace) -> u64; 3] = [
            |one| one.requests.load(Relaxed),
            |one| one.failures.load(Relaxed),
            |one| (one.memory_share() * 1e9) as u64,
        ];
        for rank in ranks {
            open.sort_by_cached_key(|workspace| Reverse(rank(workspace)));
            shown.extend(open.iter().take(SHOWN).map(|workspace| (workspace.id, workspace.clone())));
        }
        for workspace in shown.values() {
            workspace.measure();
            metrics::describe_gauge!("daybit_workspace_memory_ratio", "Its data, as a share of its `max_memory`.");
            let name = workspace.engine.workspace.to_string();
            metrics::gauge!("daybit_workspace_memory_ratio", "workspace" => name).set(workspace.memory_share());
        }
    }
}
