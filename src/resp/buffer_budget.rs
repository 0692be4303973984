//! The memory that a connection holds, counted against `--max-memory` once it is more than a little.

use std::sync::Arc;

use crate::engine::{MemoryBudget, Reservation};

/// A connection may hold this much without asking, and asks for more in steps of this size.
const FREE_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct BufferBudget {
    taken_bytes: u64,
    reservation: Option<Reservation>,
}

impl BufferBudget {
    /// False if there is no memory for that many more bytes.
    pub fn take(&mut self, memory: &Arc<MemoryBudget>, bytes: u64) -> bool {
        let wanted = self.taken_bytes + bytes;
        let reserved = self.reservation.as_ref().map_or(0, Reservation::bytes);
        if wanted > reserved + FREE_BYTES
            && self.reservation.get_or_insert_with(|| memory.empty_reservation()).grow(wanted - reserved).is_err()
        {
            return false;
        }
        self.taken_bytes = wanted;
        true
    }

    /// Says that what was taken is in use now.
    pub fn mark_allocated(&mut self) {
        self.reservation.iter_mut().for_each(Reservation::mark_allocated);
    }

    /// Takes or gives back memory, so that just `bytes` are taken. False if there is no memory for them.
    pub fn resize(&mut self, memory: &Arc<MemoryBudget>, bytes: u64) -> bool {
        if bytes > self.taken_bytes {
            return self.take(memory, bytes - self.taken_bytes);
        }
        self.taken_bytes = bytes;
        self.reservation.take_if(|_| bytes <= FREE_BYTES);
        self.reservation.iter_mut().for_each(|reservation| reservation.shrink_to(bytes));
        true
    }
}
