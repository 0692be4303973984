//! The bitmap kernels on one thread, each beside CRoaring's own operations on the same sets: `cargo bench`.

use criterion::{Criterion, criterion_group, criterion_main};
use croaring::Bitmap;
use daybit::{Bits, Block, Counts};

#[global_allocator]
static ALLOCATOR: daybit::Allocator = daybit::Allocator;

const BLOCKS: u32 = 32;
const DAYS: usize = 30;

fn blocks(days: &[Bits], block: u32) -> impl Iterator<Item = Block<'_>> {
    days.iter().map(move |day| day.block(block))
}

fn total(count: impl Fn(u32) -> u64) -> u64 {
    (0..BLOCKS).map(count).sum()
}

fn compare(criterion: &mut Criterion, name: &str, ours: impl Fn() -> u64, theirs: impl Fn() -> u64) {
    assert_eq!(ours(), theirs(), "{name}");
    let mut group = criterion.benchmark_group(name);
    group.bench_function("daybit", |bencher| bencher.iter(&ours));
    group.bench_function("croaring", |bencher| bencher.iter(&theirs));
    group.finish();
}

fn kernels(criterion: &mut Criterion) {
    for (density, in_64) in [("dense", 48), ("sparse", 1)] {
        let mut random = fastrand::Rng::with_seed(1);
        let day = |_| (0..BLOCKS << 16).filter(|_| random.u8(..64) < in_64).collect();
        let plain: Vec<Bitmap> = (0..DAYS).map(day).collect();
        let days: Vec<Bits> = plain.iter().map(|day| day.iter().map(u64::from).collect()).collect();

        compare(
            criterion,
            &format!("AND of 7 days, {density}"),
            || total(|block| Block::intersection(blocks(&days[..7], block)).count()),
            || plain[2..7].iter().fold(plain[0].and(&plain[1]), |all, day| all & day).cardinality(),
        );
        compare(
            criterion,
            &format!("OR of 30 days, {density}"),
            || total(|block| Block::union_of_sets(days.iter(), block).count()),
            || Bitmap::fast_or(&plain.iter().collect::<Vec<_>>()).cardinality(),
        );
        compare(
            criterion,
            &format!("at least 3 of 30 days, {density}"),
            || total(|block| Counts::of(blocks(&days, block)).at_least(3).count()),
            || {
                let [mut once, mut twice, mut thrice] = <[Bitmap; 3]>::default();
                for day in &plain {
                    thrice |= twice.and(day);
                    twice |= once.and(day);
                    once |= day;
                }
                thrice.cardinality()
            },
        );
        compare(
            criterion,
            &format!("overlap of all pairs of 30 days, {density}"),
            || {
                total(|block| {
                    let optimized: Vec<_> = blocks(&days, block).map(Block::optimized).collect();
                    pairs(&optimized).map(|(a, b)| a.count_and(b)).sum()
                })
            },
            || pairs(&plain).map(|(a, b)| a.and_cardinality(b)).sum(),
        );
    }
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(index, later)| items[..index].iter().map(move |earlier| (earlier, later)))
}

criterion_group!(benches, kernels);
criterion_main!(benches);
