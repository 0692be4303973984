//! Every operation against `BTreeSet`, on sets that reach each kind of tile and container and straddle their edges.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

type Model = BTreeSet<u64>;

const EDGES: [u64; 5] = [0, 1 << 16, 1 << 20, 3 << 20, 1 << 32];

fn config() -> ProptestConfig {
    ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// Patches of a given width and density around the edges: a few strays, arrays, words, runs and whole blocks.
fn model() -> impl Strategy<Value = Model> {
    let shapes = [(40, 0.3), (9_000, 0.02), (30_000, 0.1), (14_000, 0.75), (3_000, 1.0), (140_000, 0.0002)];
    let patch = (prop::sample::select(&EDGES[..]), prop::sample::select(shapes.to_vec()), any::<u64>());
    (prop::collection::vec(patch, 0..4), prop::bool::weighted(0.1)).prop_map(|(patches, whole_block)| {
        let mut model: Model = (0..if whole_block { 1 << 16 } else { 0 }).collect();
        for (edge, (width, density), seed) in patches {
            let (mut rng, start) = (fastrand::Rng::with_seed(seed), edge.saturating_sub(width / 2));
            model.extend((start..start + width).filter(|_| rng.f64() < density));
        }
        model
    })
}

fn bits(model: &Model) -> Bits {
    model.iter().copied().collect()
}

/// The file of a cold one is deleted at once, and read while it is still open.
fn warm_or_cold(model: &Model, is_cold: bool) -> Bits {
    let (warm, folder) = (bits(model), tempfile::tempdir().unwrap());
    let cache = crate::cold::Cache::new(folder.path().into(), 0);
    let items = cache.keep(warm.tiles().map(|(_, tile)| tile.contents()), 0).unwrap();
    let cold = warm.tile_numbers().zip(items).map(|(number, item)| (number, Tile::cold(item, None)));
    if is_cold { Vec::from_iter(cold).into() } else { warm.clone() }
}

#[track_caller]
fn assert_holds(bits: &Bits, expected: &Model) {
    assert_eq!(bits.len(), expected.len() as u64);
    assert!(bits.iter().eq(expected.iter().copied()), "the members differ");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn single_writes_match_and_leave_clones_alone(start in model(), seed: u64, is_cold: bool) {
        let (mut set, mut expected, mut rng) = (warm_or_cold(&start, is_cold), start.clone(), fastrand::Rng::with_seed(seed));
        let snapshot = set.clone();
        for _ in 0..4_000 {
            let (position, value) = ((EDGES[rng.usize(..5)] + rng.u64(..1_400)).saturating_sub(700), rng.u8(..4) > 0);
            let changed = if value { expected.insert(position) } else { expected.remove(&position) };
            prop_assert_eq!((set.set(position, value), set.contains(position)), (changed, value));
        }
        assert_holds(&set, &expected);
        assert_holds(&snapshot, &start);
        let changed: BTreeSet<TileNo> = set.changed_tiles(&snapshot).collect();
        prop_assert!((&start ^ &expected).iter().all(|&position| changed.contains(&tile_of(position))));
        expected.iter().for_each(|&position| assert!(set.set(position, false)));
        prop_assert_eq!(set.tiles().count(), 0);
    }

    #[test]
    fn pairs_combine_like_sets(a in model(), b in model(), are_cold: [bool; 2]) {
        let (x, y) = (warm_or_cold(&a, are_cold[0]), warm_or_cold(&b, are_cold[1]));
        let scan = Scan::over([&x, &y], &StopFlag::default());
        let (mut union, mut rest) = (x.clone(), x.clone());
        union.add_all(&y);
        rest.remove_all(&y);
        assert_holds(&union, &(&a | &b));
        assert_holds(&rest, &(&a - &b));
        assert_holds(&x.minus(&y), &(&a - &b));
        assert_holds(&x.and(&y), &(&a & &b));
        assert_holds(&scan.collect(|n| x.block(n).and(y.block(n))), &(&a & &b));
        assert_holds(&scan.collect(|n| x.block(n).or(y.block(n))), &(&a | &b));
        assert_holds(&scan.collect(|n| x.block(n).xor(y.block(n))), &(&a ^ &b));
        assert_holds(&scan.collect(|n| x.block(n).optimized().minus(&y.block(n))), &(&a - &b));
        prop_assert_eq!(scan.count(|n| x.block(n).count_and(&y.block(n))), (&a & &b).len() as u64);
    }

    #[test]
    fn lookups_find_the_members_and_nothing_else(model in model()) {
        let set = bits(&model);
        let around_edges = EDGES.iter().flat_map(|edge| edge.saturating_sub(70_001)..edge + 70_001).step_by(3);
        for position in around_edges.chain(model.iter().copied()) {
            prop_assert_eq!(set.contains(position), model.contains(&position), "{}", position);
        }
    }

    #[test]
    fn overlaps_count_each_pair(models in prop::collection::vec(model(), 1..8), order in prop::collection::vec(0..8usize, 1..40)) {
        let sets: Vec<Bits> = models.iter().map(bits).collect();
        let order: Vec<usize> = order.into_iter().map(|index| index % sets.len()).collect();
        let totals = Scan::over(&sets, &StopFlag::default()).totals(order.len() * order.len(), |totals, n| {
            let mut earlier = Overlaps::default();
            for (&index, totals) in order.iter().zip(totals.chunks_mut(order.len())) {
                earlier.count_and_each(&sets[index].block(n), totals);
                earlier.push(sets[index].block(n));
            }
        });
        let shared: Vec<Vec<usize>> = models.iter().map(|a| models.iter().map(|b| a.intersection(b).count()).collect()).collect();
        for (cell, total) in totals.into_iter().enumerate() {
            let (row, column) = (cell / order.len(), cell % order.len());
            prop_assert_eq!(total as usize, if column < row { shared[order[row]][order[column]] } else { 0 });
        }
    }

    #[test]
    fn many_operands_are_fused_and_counted(models in prop::collection::vec(model(), 1..6), copies in 1..7usize) {
        let sets: Vec<Bits> = models.iter().map(bits).cycle().take(models.len() * copies).collect();
        let mut times = BTreeMap::new();
        models.iter().flatten().for_each(|&position| *times.entry(position).or_insert(0) += copies as u32);
        let at_least = |least: u32| times.iter().filter(|(_, n)| **n >= least).map(|(p, _)| *p).collect::<Model>();
        let (scan, blocks) = (Scan::over(&sets, &StopFlag::default()), |n| sets.iter().map(move |set| set.block(n)));

        assert_holds(&scan.collect(|n| Block::union(blocks(n))), &at_least(1));
        assert_holds(&scan.collect(|n| Block::union_of_sets(sets.iter(), n)), &at_least(1));
        assert_holds(&scan.collect(|n| Block::intersection(blocks(n))), &at_least(sets.len() as u32));
        assert_holds(&scan.collect(|n| Block::intersection_of_sets(sets.iter(), n)), &at_least(sets.len() as u32));
        for least in [1, 2, 5, 8, 13, 64] {
            assert_holds(&scan.collect(|n| Counts::of(blocks(n)).at_least(least)), &at_least(least));
        }
        let mut counted = BTreeMap::new();
        for n in scan.blocks() {
            Counts::of(blocks(n)).visit_descending(1, Block::FULL, |count, positions| {
                counted.extend(positions.values().map(|offset| (block_start(n) + u64::from(offset), count)));
                ControlFlow::Continue(())
            });
        }
        prop_assert!(counted == times);
    }

    #[test]
    fn ranges_are_counted_and_searched(a in model(), edge in 0..5usize, before in 0..900u64, len in 0..90_000u64) {
        let (set, first) = (bits(&a), EDGES[edge].saturating_sub(before));
        let range = first..=first + len;
        prop_assert_eq!(set.count_in(range.clone()), a.range(range.clone()).count() as u64);
        for value in [true, false] {
            prop_assert_eq!(set.position(value, range.clone()), range.clone().find(|p| a.contains(p) == value));
        }
    }

    #[test]
    fn formats_read_back_and_agree_with_a_second_roaring(a in model()) {
        let stored_and_read = |(number, tile): (_, super::Tile)| {
let read = tile.thin_offsets().map_or_else(|| super::Tile::from_portable(&tile.to_portable()), |offsets| super::Tile::from_offsets(&offsets));
(number, read.unwrap())
};
assert_holds(&Vec::from(bits(&a)).into_iter().map(stored_and_read).collect::<Vec<_>>().into(), &a);

        let numeric: Model = a.range(..1 << 32).copied().collect();
        let theirs = roaring::RoaringBitmap::deserialize_from(&bits(&numeric).to_roaring()[..]).unwrap();
        prop_assert!(theirs.iter().map(u64::from).eq(numeric.iter().copied()));
        let mut bytes = Vec::new();
        theirs.serialize_into(&mut bytes).unwrap();
        assert_holds(&Bits::from_roaring(&bytes).unwrap(), &numeric);
        prop_assert!(Bits::from_roaring(&bytes[..bytes.len() - 1]).is_none());
        prop_assert!(Bits::from_roaring(&[&bytes[..], &[0]].concat()).is_none());

        let low: Model = a.range(..1 << 23).copied().collect();
        let mut expected = vec![0u8; low.last().map_or(0, |last| *last as usize / 8 + 1)];
        low.iter().for_each(|position| expected[*position as usize / 8] |= 0x80 >> (position % 8));
        let (mut written, mut decoder) = (Vec::new(), RedisDecoder::default());
        bits(&low).write_redis(&mut written).unwrap();
        prop_assert!(written == expected);
        expected.chunks(50_001).for_each(|piece| decoder.push(piece));
        assert_holds(&decoder.finish(), &low);
    }
}

#[test]
fn a_stopped_scan_visits_nothing_more() {
    let stop = StopFlag::default();
    let visited = Scan::new(0..4_096, &stop).count(|_| {
        stop.set();
        1
    });
    assert!(visited <= rayon::current_num_threads() as u64);
}

/// Each has a list in three blocks, with the first and last value of each half. Some have words, or are cold.
#[test]
fn a_month_of_sparse_days_unites_as_their_members_do() {
    let mut random = fastrand::Rng::with_seed(3);
    let models = Vec::from_iter((0..30).map(|day| {
        let density = [0.016, 0.001, 0.05, 0.016, 0.2, 0.007][day as usize % 6];
        let edges = (0..6).flat_map(|half| [half << 15, (half << 15) + 32_767]).filter(|_| day == 0);
        (1..3 << 16).filter(|_| random.f64() < density).chain(edges).collect::<Model>()
    }));
    let sets = Vec::from_iter(models.iter().enumerate().map(|(day, model)| warm_or_cold(model, day % 7 == 6)));
    for days in [0, 1, 11, 12, 30] {
        let united = Scan::over(&sets, &StopFlag::default()).collect(|n| Block::union_of_sets(sets[..days].iter(), n));
        assert_holds(&united, &models[..days].iter().flatten().copied().collect());
    }
}

/// Few users come on every day, or many do. The day at `odd` has words, a short list, nobody in one block, or is cold.
#[test]
fn sparse_days_intersect_as_their_members_do() {
    let mut random = fastrand::Rng::with_seed(4);
    for (regulars, odd) in [(0.0002, 0), (0.0002, 1), (0.0002, 2), (0.0002, 3), (0.01, 6), (0.01, 9), (0.01, 99)] {
        let regulars: Model = (0..3 << 16).filter(|_| random.f64() < regulars).collect();
        let models = Vec::from_iter((0..12).map(|day| {
            let density = if day == odd { [0.2, 0.0, 0.016, 0.016][odd % 4] } else { 0.016 };
            let users = (0..3 << 16).filter(|user| random.f64() < density || regulars.contains(user));
            users.filter(|user| day != odd || odd % 4 != 2 || user >> 16 != 1).collect::<Model>()
        }));
        let sets =
            Vec::from_iter(models.iter().enumerate().map(|(day, model)| warm_or_cold(model, day == 3 && odd == 3)));
        for days in [1, 2, 3, 8, 12] {
            let (scan, sets) = (Scan::over(&sets, &StopFlag::default()), sets[..days].iter());
            let expected = models[..days].iter().fold(models[0].clone(), |all, day| &all & day);
            assert!(!expected.is_empty());
            assert_holds(&scan.collect(|n| Block::intersection_of_sets(sets.clone(), n)), &expected);
        }
    }
}
