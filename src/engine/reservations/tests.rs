//! The budgets, with a count that the test sets.

use super::*;

const MIB: u64 = 1 << 20;

/// A limit of 400 MiB, and a function that sets how many are in use.
fn budget() -> (Arc<MemoryBudget>, impl Fn(u64)) {
    let used = Arc::new(AtomicU64::new(0));
    let counted = used.clone();
    (MemoryBudget::new(400 * MIB, None, move || counted.load(Relaxed)), move |mib| used.store(mib * MIB, Relaxed))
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

#[test]
fn a_workspace_must_fit_its_own_limit_and_that_of_the_process() {
    let (process, set_used) = budget();
    let [small, large] = [(40, 39), (390, 0)].map(|(limit, used)| {
        MemoryBudget::new(limit * MIB, Some((WorkspaceName::DEFAULT, process.clone())), move || used * MIB)
    });
    let takes =
        |budget: &MemoryBudget| [Priority::Other, Priority::SignIn].map(|one| budget.for_data().check(one).is_ok());
    assert_eq!([takes(&small), takes(&large)], [[false, true], [true, true]]);
    assert_eq!(small.empty_reservation().grow(50 * MIB), Err(EngineError::MemoryFull));
    let mut held = large.empty_reservation();
    held.grow(300 * MIB).unwrap();
    assert!(matches!(process.empty_reservation().grow(200 * MIB), Err(EngineError::Overloaded(_))));
    drop(held);
    process.empty_reservation().grow(200 * MIB).unwrap();
    set_used(401);
    assert_eq!((takes(&large), large.fits(Priority::SignIn, 0)), ([false, false], false));
}
