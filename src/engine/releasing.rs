//! Gives freed memory back to the system: at once near `--max-memory`, and otherwise when large work has ended.

use std::time::{Duration, Instant};

use super::EngineCore;
use crate::{limits, memory};

/// How often the resident size is looked at while large work is under way, and at other times.
const BUSY_PERIOD: Duration = Duration::from_millis(5);
const QUIET_PERIOD: Duration = Duration::from_millis(250);
/// How long the other threads get to release the blocks that they keep for themselves.
const RELEASE_TIME: Duration = Duration::from_millis(50);
/// Far from the limit, memory is given back after this long without large work, and at least this often.
const REST_BEFORE_RELEASE: Duration = Duration::from_millis(450);
const LONGEST_WAIT_FOR_REST: Duration = Duration::from_secs(60);
/// There, less than this is not worth giving back. Nor is less than the memory in use divided by `FREED_DIVISOR`.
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
        let most_resident = budget.limit().saturating_add(budget.spare().max(limits::LEAST_UNCOUNTED_MEMORY_BYTES));
        let is_too_large = |size: Size| size.resident > most_resident && size.used <= budget.limit();
        // What is resident beyond the count, and could not be given back.
        let mut overhead = 0;
        let (mut has_been_near_limit, mut reservations_seen) = (false, 0);
        let (mut worked_at, mut released_at) = (Instant::now(), Instant::now());
        while !self.is_stopping() {
            let made = budget.reservations_made();
            if std::mem::replace(&mut reservations_seen, made) != made || budget.has_reservations() {
                worked_at = Instant::now();
            }
            let is_overdue = released_at.elapsed() > LONGEST_WAIT_FOR_REST && !budget.has_reservations();
            let is_time = worked_at.elapsed() > REST_BEFORE_RELEASE || is_overdue;
            let mut size = Size::now();
            overhead = size.uncounted().min(overhead);
            let freed = size.uncounted() - overhead;
            if (freed > budget.spare() / 4 && size.resident > budget.limit() / 4 * 3) || is_too_large(size) {
                has_been_near_limit = true;
                memory::allow_huge_pages(false);
                // There is no time to wait for the threads. A later round gives back what they release.
                self.ask_threads_to_release_cached_memory();
                memory::release();
                size = Size::now();
                overhead = size.uncounted();
            } else if is_time && freed > LEAST_FREED_BYTES.max(size.used / FREED_DIVISOR) {
                if size.used < HUGE_PAGES_FROM_BYTES {
                    memory::allow_huge_pages(false);
                }
                self.ask_threads_to_release_cached_memory();
                std::thread::sleep(RELEASE_TIME);
                memory::release();
                (size, released_at) = (Size::now(), Instant::now());
                overhead = size.uncounted();
            } else if size.used >= HUGE_PAGES_FROM_BYTES && !has_been_near_limit {
                memory::allow_huge_pages(true);
            }
            let is_full_of_gaps = is_too_large(size);
            budget.set_full_of_gaps(is_full_of_gaps);
            let is_busy = budget.has_reservations() && !is_full_of_gaps;
            std::thread::sleep(if is_busy { BUSY_PERIOD } else { QUIET_PERIOD });
        }
    }

    /// Threads that are not woken here release theirs when they next rest, and those for blocking work end soon after it.
    fn ask_threads_to_release_cached_memory(&self) {
        memory::ask_threads_to_release_cached_memory();
        self.runtime.spawn(async { memory::release_cached_memory_if_asked() });
        rayon::spawn_broadcast(|_| memory::release_cached_memory_if_asked());
    }
}
