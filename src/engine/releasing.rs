//! Gives freed memory back to the system: at once near `--max-memory`, and otherwise when large work has ended.

use std::time::Duration;

use super::EngineCore;
use crate::{limits, memory};

/// How often the resident size is looked at while large work is under way, and at other times.
const BUSY_PERIOD: Duration = Duration::from_millis(5);
const QUIET_PERIOD: Duration = Duration::from_millis(250);
/// How long the other threads get to hand in the blocks that they keep for themselves.
const HAND_IN_TIME: Duration = Duration::from_millis(50);
/// Far from the limit, freed memory is worth giving back once it is this much, and this part of what is in use.
const LEAST_FREED_BYTES: u64 = 2 << 20;
const FREED_DIVISOR: u64 = 32;
/// With less in use than this, huge pages would add much to the process, and no scan is long anyway.
const HUGE_PAGES_FROM_BYTES: u64 = 64 << 20;

/// The process's size at one moment.
#[derive(Clone, Copy)]
struct Size {
    resident: u64,
    used: u64,
}

impl Size {
    fn now() -> Size {
        Size { resident: memory::resident_bytes().unwrap_or(0), used: memory::used_bytes() }
    }

    fn uncounted(self) -> u64 {
        self.resident.saturating_sub(self.used)
    }
}

impl EngineCore {
    pub(super) fn release_freed_memory_until_stopped(&self) {
        let budget = &self.memory_budget;
        let most_resident = budget.limit.saturating_add(budget.spare.max(limits::LEAST_UNCOUNTED_MEMORY_BYTES));
        let is_too_large = |size: Size| size.resident > most_resident && size.used <= budget.limit;
        // What is resident beyond the count, and could not be given back.
        let mut overhead = 0;
        let (mut was_near_limit, mut was_quiet) = (false, false);
        while !self.is_stopping() {
            let (mut size, is_quiet) = (Size::now(), budget.had_no_reservation_since_last_asked());
            overhead = size.uncounted().min(overhead);
            let freed = size.uncounted() - overhead;
            if (freed > budget.spare / 4 && size.resident > budget.limit / 4 * 3) || is_too_large(size) {
                was_near_limit = true;
                memory::allow_huge_pages(false);
                memory::release();
                size = Size::now();
                overhead = size.uncounted();
            } else if was_quiet && is_quiet && freed > LEAST_FREED_BYTES.max(size.used / FREED_DIVISOR) {
                if size.used < HUGE_PAGES_FROM_BYTES {
                    memory::allow_huge_pages(false);
                }
                self.release_every_threads_memory();
                size = Size::now();
                overhead = size.uncounted();
            } else if size.used >= HUGE_PAGES_FROM_BYTES && !was_near_limit {
                memory::allow_huge_pages(true);
            }
            was_quiet = is_quiet;
            let is_full_of_gaps = is_too_large(size);
            budget.set_full_of_gaps(is_full_of_gaps);
            let is_busy = budget.has_reservations() && !is_full_of_gaps;
            std::thread::park_timeout(if is_busy { BUSY_PERIOD } else { QUIET_PERIOD });
        }
    }

    /// Threads that are not woken here hand in when they next rest, and those for blocking work end soon after it.
    fn release_every_threads_memory(&self) {
        memory::ask_threads_to_hand_in();
        self.writes.wake_writer();
        self.follower.wake();
        self.runtime.spawn(async { memory::hand_in_if_asked() });
        rayon::spawn_broadcast(|_| memory::hand_in_if_asked());
        std::thread::sleep(HAND_IN_TIME);
        memory::release();
    }
}
