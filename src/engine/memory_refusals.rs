//! Tells the operator of requests that are refused for lack of memory.

use std::time::{Duration, Instant};

use bytesize::ByteSize;
use parking_lot::Mutex;

use crate::ledger::Priority;

/// The log has at most one line for each priority in this time.
const LOG_PERIOD: Duration = Duration::from_secs(60);

pub(super) fn refusals(priority: Priority) -> metrics::Counter {
    metrics::describe_counter!("daybit_memory_refusals_total", "Requests that were refused for lack of memory.");
    let of = if priority == Priority::SignIn { "sign_in" } else { "other" };
    metrics::counter!("daybit_memory_refusals_total", "of" => of)
}

#[derive(Default)]
pub struct MemoryRefusals {
    logged_at: [Mutex<Option<Instant>>; 2],
}

impl MemoryRefusals {
    pub fn note(&self, priority: Priority, used_bytes: u64, limit_bytes: u64, is_of_workspace: bool) {
        refusals(priority).increment(1);
        let mut logged_at = self.logged_at[priority as usize].lock();
        if logged_at.is_some_and(|then| then.elapsed() < LOG_PERIOD) {
            return;
        }
        *logged_at = Some(Instant::now());
        let (used, limit) = (ByteSize(used_bytes), ByteSize(limit_bytes));
        let setting = if is_of_workspace { "the workspace's max_memory" } else { "--max-memory" };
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
