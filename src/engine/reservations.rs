//! Shares `--max-memory` between the data and the requests that need much memory for a while.
//!
//! The allocator counts what is in use. A reservation adds what is about to be, and tells the writer that some of the
//! memory will come back. So a request that does not fit is refused, and the sign-ins beside it are not.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{EngineCore, EngineError, Result, memory_refusals::MemoryRefusals};
use crate::{ledger::Priority, limits};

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
    pub limit: u64,
    /// How far requests may go past the limit, so that a full service still answers.
    pub spare: u64,
    used_bytes: Box<dyn Fn() -> u64 + Send + Sync>,
    book: Mutex<Book>,
    refusals: MemoryRefusals,
}

impl MemoryBudget {
    pub fn new(limit: u64, used_bytes: impl Fn() -> u64 + Send + Sync + 'static) -> Arc<MemoryBudget> {
        let spare = (limit / limits::SPARE_MEMORY_DIVISOR).max(limits::LEAST_SPARE_MEMORY_BYTES);
        let (book, refusals) = Default::default();
        Arc::new(MemoryBudget { limit, spare, used_bytes: Box::new(used_bytes), book, refusals })
    }

    pub fn used_bytes(&self) -> u64 {
        (self.used_bytes)()
    }

    fn limit_for(&self, priority: Priority) -> u64 {
        match priority {
            Priority::SignIn => self.limit,
            Priority::Other => self.limit - self.limit / limits::SIGN_IN_MEMORY_DIVISOR,
        }
    }

    /// Counts and logs a refusal, and gives its error.
    pub fn refuse(&self, priority: Priority) -> EngineError {
        self.refusals.note(priority, (self.used_bytes)(), self.limit_for(priority));
        EngineError::MemoryFull
    }

    fn limit_with_spare(&self) -> u64 {
        self.limit.saturating_add(self.spare)
    }

    fn empty_reservation(self: &Arc<Self>) -> Reservation {
        let mut book = self.book.lock();
        if book.reservations == 0 {
            book.is_full_of_data = (self.used_bytes)() > self.limit;
        }
        book.reservations += 1;
        book.reservations_made += 1;
        Reservation { budget: self.clone(), own: Reserved::default() }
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
        let (book, used) = (self.book.lock(), (self.used_bytes)().saturating_add(more_bytes));
        !book.is_full_of_gaps
            && used <= self.limit_for(priority)
            && used.saturating_add(book.reserved.promised) <= self.limit_with_spare()
    }

    /// The writer's check, which fails only if the data itself is past a limit.
    pub fn for_data(&self) -> MemoryForData<'_> {
        let mut book = self.book.lock();
        let unreserved = (self.used_bytes)().saturating_sub(book.reserved.allocated);
        // Work such as an import cannot say how much of this is its own. It is stopped at its limit and gives all of
        // it back, so it gets the benefit of the doubt: from sign-ins for as long as the spare memory lasts, and from
        // other writes for half of what is kept for sign-ins.
        let (is_all_data, lower_limit) = (book.reservations == 0, self.limit_for(Priority::Other));
        book.is_full_of_data = unreserved > self.limit && (book.is_full_of_data || is_all_data);
        MemoryForData {
            budget: self,
            refuses_sign_ins: book.is_full_of_data || unreserved > self.limit_with_spare(),
            refuses_others: unreserved > if is_all_data { lower_limit } else { lower_limit.midpoint(self.limit) },
        }
    }
}

/// Which writes may add data, as of one moment.
#[derive(Clone, Copy)]
pub struct MemoryForData<'a> {
    budget: &'a MemoryBudget,
    refuses_sign_ins: bool,
    refuses_others: bool,
}

impl MemoryForData<'_> {
    /// False if every write may.
    pub fn is_short(self) -> bool {
        self.refuses_others
    }

    pub fn check(self, priority: Priority) -> Result<()> {
        let is_refused = if priority == Priority::SignIn { self.refuses_sign_ins } else { self.refuses_others };
        if is_refused { Err(self.budget.refuse(priority)) } else { Ok(()) }
    }
}

/// Room in memory, which is given back when this is dropped. Drop it after the memory that it stands for.
pub struct Reservation {
    budget: Arc<MemoryBudget>,
    own: Reserved,
}

impl Reservation {
    /// Reserves `bytes` that are about to be allocated. It fails with `Overloaded` if other requests are in the
    /// way, and with `MemoryFull` if there would be too little memory even without them.
    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        let (budget, own) = (&*self.budget, self.own);
        let mut book = budget.book.lock();
        let is_small = own.total().saturating_add(bytes) <= limits::SMALL_RESERVATION_BYTES;
        let ceiling = if is_small { budget.limit_with_spare() } else { budget.limit };
        let unreserved = (budget.used_bytes)().saturating_sub(book.reserved.allocated);
        let fits_with = |reserved: Reserved| {
            let wanted = reserved.total().saturating_add(bytes);
            let fits = unreserved.saturating_add(wanted) <= ceiling && (is_small || !book.is_full_of_gaps);
            fits || wanted <= budget.spare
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
        book.reserved.promised += bytes;
        self.own.promised += bytes;
        Ok(())
    }

    /// Says that all that was reserved so far has been allocated. Until then it counts twice, which is safe but wasteful.
    pub fn mark_allocated(&mut self) {
        self.change_to(Reserved { promised: 0, allocated: self.own.total() });
    }

    /// Gives back all but `bytes`, starting with what was never allocated.
    pub fn shrink_to(&mut self, bytes: u64) {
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
        if self.memory_budget.fits(priority, more_bytes) { Ok(()) } else { Err(self.memory_budget.refuse(priority)) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    const MIB: u64 = 1 << 20;

    /// A limit of 400 MiB, and a function that sets how many are in use.
    fn budget() -> (Arc<MemoryBudget>, impl Fn(u64)) {
        let used = Arc::new(AtomicU64::new(0));
        let counted = used.clone();
        (MemoryBudget::new(400 * MIB, move || counted.load(Relaxed)), move |mib| used.store(mib * MIB, Relaxed))
    }

    #[test]
    fn room_is_given_once_and_comes_back() {
        let (budget, set_used) = budget();
        set_used(100);
        let (mut first, mut second) = (budget.empty_reservation(), budget.empty_reservation());
        assert_eq!(first.grow(301 * MIB), Err(EngineError::MemoryFull));
        assert_eq!(first.grow(u64::MAX), Err(EngineError::MemoryFull));
        first.grow(200 * MIB).unwrap();
        assert!(matches!(second.grow(101 * MIB), Err(EngineError::Overloaded(_))));
        set_used(300);
        first.mark_allocated();
        second.grow(100 * MIB).unwrap();
        budget.empty_reservation().grow(MIB).expect("a small request gets past large ones");
        set_used(100);
        drop(first);
        second.grow(200 * MIB).unwrap();
    }

    #[test]
    fn work_that_crosses_the_limit_is_refused_and_the_writer_is_not() {
        let (budget, set_used) = budget();
        set_used(399);
        let import = budget.empty_reservation();
        set_used(405);
        assert_eq!((budget.fits(Priority::Other, 0), budget.for_data().check(Priority::SignIn)), (false, Ok(())));
        set_used(460);
        assert_eq!(budget.for_data().check(Priority::SignIn), Err(EngineError::MemoryFull));
        set_used(405);
        drop(import);
        assert_eq!(budget.for_data().check(Priority::SignIn), Err(EngineError::MemoryFull));
    }

    #[test]
    fn other_writes_leave_room_for_sign_ins_with_or_without_large_work_beside_them() {
        let (budget, set_used) = budget();
        let most_mib = |fits: &dyn Fn() -> bool| (0..1_000).inspect(|mib| set_used(*mib)).take_while(|_| fits()).last();
        let most_data_mib = |priority| most_mib(&|| budget.for_data().check(priority).is_ok());
        assert_eq!([Priority::Other, Priority::SignIn].map(most_data_mib), [Some(360), Some(400)]);
        set_used(0);
        let _import = budget.empty_reservation();
        assert_eq!(most_mib(&|| budget.fits(Priority::Other, 10 * MIB)), Some(350));
        assert_eq!([Priority::Other, Priority::SignIn].map(most_data_mib), [Some(380), Some(450)]);
    }

    #[test]
    fn gaps_between_blocks_stop_large_work_and_nothing_else() {
        let (budget, set_used) = budget();
        set_used(300);
        budget.book.lock().is_full_of_gaps = true;
        assert_eq!((budget.fits(Priority::Other, 0), budget.for_data().check(Priority::SignIn)), (false, Ok(())));
        assert_eq!(budget.empty_reservation().grow(60 * MIB), Err(EngineError::MemoryFull));
        budget.empty_reservation().grow(10 * MIB).unwrap();
    }

    #[test]
    fn a_service_that_is_full_of_data_can_reserve_reads_and_none_for_writes() {
        let (budget, set_used) = budget();
        set_used(401);
        let mut reply = budget.empty_reservation();
        reply.grow(40 * MIB).unwrap();
        assert_eq!(reply.grow(40 * MIB), Err(EngineError::MemoryFull));
        assert_eq!(budget.for_data().check(Priority::SignIn), Err(EngineError::MemoryFull));
        reply.mark_allocated();
        set_used(390 + 40);
        assert_eq!(budget.for_data().check(Priority::SignIn), Ok(()));
    }
}
