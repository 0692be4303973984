//! The digest follows the facts: not how they are held, and not how they came about.

use super::{prelude::*, simulation::Simulation, stored::StoredLedger, workplace::Workplace};

fn updated(digest: &mut Digest, stored: &mut StoredLedger) -> u64 {
    let changed = stored.ledger.changed_after(stored.checkpoint);
    digest.update(&stored.ledger.snapshot(), stored.last_batch(), Some(&changed))
}

#[test]
fn a_digest_that_is_kept_up_is_that_of_the_state_after_a_restart() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..4 {
        let (mut simulation, mut place, mut digests) =
            (Simulation::new(seed), Workplace::new(seed), <[Digest; 2]>::default());
        for round in 0..20 {
            (0..10).for_each(|_| _ = (simulation.step(), place.step()));
            for (stored, digest) in [&mut simulation.stored, &mut place.stored].into_iter().zip(&mut digests) {
                let (kept_up, mut restarted) = (updated(digest, stored), stored.restarted());
                assert_eq!(kept_up, updated(&mut Digest::default(), &mut restarted), "seed {seed}, round {round}");
                seen.insert(kept_up);
                stored.take_checkpoint();
            }
        }
    }
    assert!(seen.len() > 150, "only {} digests differ", seen.len());
}

#[test]
fn an_older_state_has_its_own_digest_after_a_newer_one() {
    let (mut simulation, mut digest) = (Simulation::new(1), Digest::default());
    (0..10).for_each(|_| _ = simulation.step());
    let stored = &mut simulation.stored;
    let (older, batch, changed) =
        (stored.ledger.snapshot(), stored.last_batch(), stored.ledger.changed_after(stored.checkpoint));
    (0..50).for_each(|_| _ = simulation.step());
    updated(&mut digest, &mut simulation.stored);
    assert_eq!(digest.update(&older, batch, Some(&changed)), Digest::default().update(&older, batch, None));
}

#[test]
fn a_tile_has_one_digest_in_every_form_and_another_with_one_user_more() {
    let key = RecordKey::BitmapTile((&Name::SIGN).into(), 0);
    let digest = |tile: &Tile| Record::Tile(tile.clone()).digest(&key);
    for (count, step) in [(3, 70_000), (600, 1), (4_096, 2), (4_097, 2), (70_000, 1)] {
        let users = || (0..count).map(|user| user * step);
        let (at_once, mut one_by_one) = (Bits::from_iter(users()), Bits::from_range(0..1 << 18));
        (0..1 << 18).for_each(|user| _ = one_by_one.set(user, at_once.contains(user)));
        let tile = at_once.tile(0).unwrap();
        let (listed, portable) =
            (Tile::from_offsets(&Vec::from_iter(users().map(|user| user as u32))), tile.to_portable());
        let forms = [one_by_one.tile(0).cloned(), listed, Tile::from_portable(&portable)];
        assert_eq!(forms.map(|form| digest(&form.unwrap())), [digest(tile); 3], "{count} users");
        one_by_one.set(1 << 19, true);
        assert_ne!(digest(one_by_one.tile(0).unwrap()), digest(tile));
    }
}

#[test]
fn one_update_reads_few_unchanged_records_and_a_sweep_reads_them_all() {
    let (mut stored, mut digest) = (Workplace::after_steps(0, 50).stored, Digest::default());
    stored.take_checkpoint();
    let mut digests = vec![updated(&mut digest, &mut stored)];
    // No change is noted, as when memory goes bad.
    let users = Bits::from_iter((0..2_000).map(|tile| tile << 20));
    stored.ledger.activity_or_new(&Name::SIGN).edit_set(&SetKey::Day(Day::FIRST, Mark::Late), |set| *set = users);
    digests.extend((0..UPDATES_PER_SWEEP).map(|_| updated(&mut digest, &mut stored)));
    assert!(digests.windows(2).all(|pair| pair[0] != pair[1]), "each update finds a part");
    assert_eq!(digests.last(), Some(&updated(&mut Digest::default(), &mut stored)));
}
