//! Tells the operator of requests that are refused for lack of memory.

use std::time::{Duration, Instant};

use bytesize::ByteSize;
use parking_lot::Mutex;

use crate::ledger::{Priority, WorkspaceName};

/// The log has at most one line for each priority in this time.
const LOG_PERIOD: Duration = Duration::from_secs(60);

pub(super) fn refusals(priority: Priority) -> metrics::Counter {
    metrics::describe_counter!("daybit_memory_refusals_total", "Requests that were refused for lack of memory.");
    let of = if priority == Priority::SignIn { "sign_in" } else { "other" };
    metrics::counter!("daybit_memory_refusals_total", "of" => of)
}

pub struct MemoryRefusals {
    /// `None` for the limit of the process.
    workspace: Option<WorkspaceName>,
    logged_at: [Mutex<Option<Instant>>; 2],
}

impl MemoryRefusals {
    pub fn new(workspace: Option<WorkspaceName>) -> MemoryRefusals {
        MemoryRefusals { workspace, logged_at: Default::default() }
    }

    pub fn note(&self, priority: Priority, used_bytes: u64, limit_bytes: u64) {
        refusals(priority).increment(1);
        let mut logged_at = self.logged_at[priority as usize].lock();
        if logged_at.is_some_and(|then| then.elapsed() < LOG_PERIOD) {
            return;
        }
        *logged_at = Some(Instant::now());
        let (used, limit) = (ByteSize(used_bytes), ByteSize(limit_bytes));
        let setting =
            self.workspace.as_ref().map_or("--max-memory".into(), |name| format!("the max_memory of `{name}`"));
        match priority {
            Priority::SignIn => {
                tracing::error!(%used, %limit, "memory is full, and sign-ins are refused: delete data, or raise {setting}")
            }
            Priority::Other => {
                tracing::warn!(%used, %limit, "a request is refused to leave memory for sign-ins: delete data, or raise {setting}")
            }
        }
    }
}
