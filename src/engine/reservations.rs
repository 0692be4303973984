//! Shares `--max-memory` between the data and the requests that need much memory for a while.
//!
//! The allocator counts what is in use. A reservation adds what is about to be, and tells the writer that some of the
//! memory will come back. So a request that does not fit is refused, and the sign-ins beside it are not.
//! A workspace's budget lies within that of the process, and whatever it does must fit both.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use parking_lot::Mutex;

use super::{EngineCore, EngineError, Result, memory_refusals::MemoryRefusals};
use crate::{
    ledger::{Priority, WorkspaceName},
    limits,
};

/// The sums over all reservations, or the share of one.
#[derive(Clone, Copy, Default)]
struct Reserved {
    /// Bytes that the allocator does not count yet.
    promised: u64,
    allocated: u64,
}

impl Reserved {
    fn total(self) -> u64 {
        self.promised + self.allocated
    }
}

#[derive(Default)]
struct Book {
    reserved: Reserved,
    reservations: usize,
    reservations_made: u64,
    /// The data was past the limit when it was last seen with no large work beside it.
    is_full_of_data: bool,
    /// The count is within the limit, but the gaps between blocks have made the process too large.
    is_full_of_gaps: bool,
}

pub struct MemoryBudget {
    limit: AtomicU64,
    /// That of the process, if this is a workspace's.
    outer: Option<Arc<MemoryBudget>>,
    used_bytes: Box<dyn Fn() -> u64 + Send + Sync>,
    book: Mutex<Book>,
    refusals: MemoryRefusals,
}

impl MemoryBudget {
    pub fn new(
        limit: u64,
        workspace: Option<(WorkspaceName, Arc<MemoryBudget>)>,
        used_bytes: impl Fn() -> u64 + Send + Sync + 'static,
    ) -> Arc<MemoryBudget> {
        let (name, outer) = workspace.unzip();
        let (book, refusals) = (Mutex::default(), MemoryRefusals::new(name));
        Arc::new(MemoryBudget { limit: limit.into(), outer, used_bytes: Box::new(used_bytes), book, refusals })
    }

    pub fn of_process(limit: u64) -> Arc<MemoryBudget> {
        MemoryBudget::new(limit, None, crate::memory::used_bytes)
    }

    pub fn limit(&self) -> u64 {
        self.limit.load(Relaxed)
    }

    pub fn set_limit(&self, bytes: u64) {
        self.limit.store(bytes, Relaxed);
    }

    /// How far requests may go past the limit, so that a full service still answers.
    pub fn spare(&self) -> u64 {
        (self.limit() / limits::SPARE_MEMORY_DIVISOR).max(limits::LEAST_SPARE_MEMORY_BYTES)
    }

    pub fn used_bytes(&self) -> u64 {
        (self.used_bytes)()
    }

    /// False once three quarters of this budget, or of the outer one, are used.
    pub fn has_plenty(&self) -> bool {
        self.used_bytes() <= self.limit() / 4 * 3 && self.outer.as_ref().is_none_or(|outer| outer.has_plenty())
    }

    fn limit_for(&self, priority: Priority) -> u64 {
        match priority {
            Priority::SignIn => self.limit(),
            Priority::Other => self.limit() - self.limit() / limits::SIGN_IN_MEMORY_DIVISOR,
        }
    }

    /// Counts and logs a refusal, and gives its error.
    pub fn refuse(&self, priority: Priority) -> EngineError {
        self.refusals.note(priority, (self.used_bytes)(), self.limit_for(priority));
        EngineError::MemoryFull
    }

    fn limit_with_spare(&self) -> u64 {
        self.limit().saturating_add(self.spare())
    }

    pub fn empty_reservation(self: &Arc<Self>) -> Reservation {
        let outer = self.outer.as_ref().map(|outer| Box::new(outer.empty_reservation()));
        let mut book = self.book.lock();
        if book.reservations == 0 {
            book.is_full_of_data = (self.used_bytes)() > self.limit();
        }
        book.reservations += 1;
        book.reservations_made += 1;
        Reservation { budget: self.clone(), own: Reserved::default(), outer }
    }

    pub fn has_reservations(&self) -> bool {
        self.book.lock().reservations > 0
    }

    /// How many reservations have ever been made.
    pub fn reservations_made(&self) -> u64 {
        self.book.lock().reservations_made
    }

    pub fn set_full_of_gaps(&self, is_full: bool) {
        self.book.lock().is_full_of_gaps = is_full;
    }

    /// Whether work that is under way may stay, and take `more_bytes` besides.
    pub fn fits(&self, priority: Priority, more_bytes: u64) -> bool {
        self.that_is_short(priority, more_bytes).is_none()
    }

    /// The budget, of this and the outer one, that such work does not fit.
    fn that_is_short(&self, priority: Priority, more_bytes: u64) -> Option<&MemoryBudget> {
        let (book, used) = (self.book.lock(), (self.used_bytes)().saturating_add(more_bytes));
        // A workspace's count has only its data. Its work is held against the spare memory.
        let work = if self.outer.is_some() { crate::memory::bytes_of_this_work() } else { 0 };
        let fits = !book.is_full_of_gaps
            && used <= self.limit_for(priority)
            && used.saturating_add(book.reserved.promised + work) <= self.limit_with_spare();
        drop(book);
        if fits { self.outer.as_ref()?.that_is_short(priority, more_bytes) } else { Some(self) }
    }

    /// The process counts data that is about to be stored already, and a workspace only once it is.
    pub(super) fn check_share(&self, priority: Priority, new_bytes: u64) -> Result<()> {
        let fits = self.outer.is_none() || self.used_bytes() + new_bytes <= self.limit_for(priority);
        if fits { Ok(()) } else { Err(self.refuse(priority)) }
    }

    /// The writer's check, which fails only if the data itself is past a limit.
    pub fn for_data(&self) -> MemoryForData<'_> {
        if let Some(outer) = &self.outer {
            let (outer, used) = (outer.for_data(), self.used_bytes());
            let own = |priority| (used > self.limit_for(priority)).then_some(self);
            let (refuses_sign_ins, refuses_others) = (own(Priority::SignIn), own(Priority::Other));
            return MemoryForData {
                refuses_sign_ins: refuses_sign_ins.or(outer.refuses_sign_ins),
                refuses_others: refuses_others.or(outer.refuses_others),
            };
        }
        let mut book = self.book.lock();
        let unreserved = (self.used_bytes)().saturating_sub(book.reserved.allocated);
        // Work such as an import cannot say how much of this is its own. It is stopped at its limit and gives all of
        // it back, so it gets the benefit of the doubt: from sign-ins for as long as the spare memory lasts, and from
        // other writes for half of what is kept for sign-ins.
        let (is_all_data, lower_limit) = (book.reservations == 0, self.limit_for(Priority::Other));
        book.is_full_of_data = unreserved > self.limit() && (book.is_full_of_data || is_all_data);
        let limit_of_others = if is_all_data { lower_limit } else { lower_limit.midpoint(self.limit()) };
        MemoryForData {
            refuses_sign_ins: (book.is_full_of_data || unreserved > self.limit_with_spare()).then_some(self),
            refuses_others: (unreserved > limit_of_others).then_some(self),
        }
    }
}

/// Which budget refuses the writes that add data, as of one moment.
#[derive(Clone, Copy)]
pub struct MemoryForData<'a> {
    refuses_sign_ins: Option<&'a MemoryBudget>,
    refuses_others: Option<&'a MemoryBudget>,
}

impl MemoryForData<'_> {
    /// False if every write may.
    pub fn is_short(self) -> bool {
        self.refuses_others.is_some()
    }

    pub fn check(self, priority: Priority) -> Result<()> {
        let short = if priority == Priority::SignIn { self.refuses_sign_ins } else { self.refuses_others };
        short.map_or(Ok(()), |budget| Err(budget.refuse(priority)))
    }
}

/// Room in memory, which is given back when this is dropped. Drop it after the memory that it stands for.
pub struct Reservation {
    budget: Arc<MemoryBudget>,
    own: Reserved,
    outer: Option<Box<Reservation>>,
}

impl Reservation {
    /// Reserves `bytes` that are about to be allocated. It fails with `Overloaded` if other requests are in the
    /// way, and with `MemoryFull` if there would be too little memory even without them.
    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        let (budget, own) = (&*self.budget, self.own);
        let mut book = budget.book.lock();
        let is_small = own.total().saturating_add(bytes) <= limits::SMALL_RESERVATION_BYTES;
        let ceiling = if is_small { budget.limit_with_spare() } else { budget.limit() };
        let unreserved = (budget.used_bytes)().saturating_sub(book.reserved.allocated);
        let fits_with = |reserved: Reserved| {
            let wanted = reserved.total().saturating_add(bytes);
            let fits = unreserved.saturating_add(wanted) <= ceiling && (is_small || !book.is_full_of_gaps);
            fits || wanted <= budget.spare()
        };
        if bytes > 0 && !fits_with(book.reserved) {
            let fits_alone = fits_with(own);
            drop(book);
            return Err(if fits_alone {
                EngineError::Overloaded("large requests")
            } else {
                budget.refuse(Priority::Other)
            });
        }
        self.outer.iter_mut().try_for_each(|outer| outer.grow(bytes))?;
        book.reserved.promised += bytes;
        self.own.promised += bytes;
        Ok(())
    }

    /// Says that all that was reserved so far has been allocated. Until then it counts twice, which is safe but wasteful.
    pub fn mark_allocated(&mut self) {
        match &mut self.outer {
            // Only the process's count has it.
            Some(outer) => outer.mark_allocated(),
            None => self.change_to(Reserved { promised: 0, allocated: self.own.total() }),
        }
    }

    /// Gives back all but `bytes`, starting with what was never allocated.
    pub fn shrink_to(&mut self, bytes: u64) {
        self.outer.iter_mut().for_each(|outer| outer.shrink_to(bytes));
        let allocated = self.own.allocated.min(bytes);
        self.change_to(Reserved { promised: self.own.promised.min(bytes - allocated), allocated });
    }

    pub fn bytes(&self) -> u64 {
        self.own.total()
    }

    fn change_to(&mut self, new: Reserved) {
        let all = &mut self.budget.book.lock().reserved;
        all.promised = all.promised - self.own.promised + new.promised;
        all.allocated = all.allocated - self.own.allocated + new.allocated;
        self.own = new;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
        self.budget.book.lock().reservations -= 1;
    }
}

impl EngineCore {
    /// Call it before a large allocation. See `Reservation::grow` for how it fails.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = self.empty_reservation();
        reservation.grow(bytes).map(|()| reservation)
    }

    /// For work whose size is not known in advance. While it is held, the writer does not take that work for data.
    pub fn empty_reservation(&self) -> Reservation {
        self.memory_budget.empty_reservation()
    }

    /// Work that grows in small steps, and may end up as data, holds a reservation and calls this between its steps.
    pub fn check_memory(&self) -> Result<()> {
        self.check_memory_for(Priority::Other, 0)
    }

    pub(super) fn check_memory_for(&self, priority: Priority, more_bytes: u64) -> Result<()> {
        self.memory_budget.that_is_short(priority, more_bytes).map_or(Ok(()), |budget| Err(budget.refuse(priority)))
    }
}

#[cfg(test)]
mod tests;
