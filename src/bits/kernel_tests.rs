//! Every variant of the kernels that this processor can run gives what the plain one does.

use super::{
    containers,
    kernels::{self, ListWithNext, WORDS, Words, has, variants},
};

/// From nearly empty to nearly full, as `seed` goes up.
fn random_words(seed: u64, random: &mut fastrand::Rng) -> Words {
    let density = [0.0, 0.0005, 0.02, 0.5, 0.98, 0.9995, 1.0][seed as usize % 7];
    std::array::from_fn(|_| (0..64).fold(0, |word, bit| word | u64::from(random.f64() < density) << bit))
}

fn listed(words: &Words) -> Vec<u16> {
    (0..=u16::MAX).filter(|value| has(words, *value)).collect()
}

/// What each kernel of a variant makes of eight blocks, by the kernel's name.
macro_rules! results {
    ($variant:path, $blocks:expr) => {{
        use $variant as kernel;
        let [a, b, c, d, e, f, g, h] = $blocks.each_ref();
        let numbers = |values: Vec<u16>| Vec::from_iter(values.into_iter().map(u64::from));
        let changed = |change: &dyn Fn(&mut Words) -> usize| {
            let mut target = *a;
            let answer = change(&mut target) as u64;
            [&target[..], &[answer]].concat()
        };
        let folded = |fold: fn(&mut Words, [&Words; 4], usize) -> usize| {
            changed(&|target| {
                let undecided = fold(target, [b, c, d, e], WORDS);
                fold(target, [f, g, h, h], undecided)
            })
        };
        let (mut ones, mut twos, mut fours, mut carry) = (*a, *b, *c, *d);
        kernel::add_eight(&mut ones, &mut twos, &mut fours, [a, b, c, d, e, f, g, h], &mut carry);
        let sum = [ones, twos, fours, carry].concat();
        let is_carried = kernel::carry_into(&mut ones, &mut carry);
        let (mut xored, mut scattered, values) = (*a, *a, listed(b));
        kernel::xor_into(&mut xored, b);
        kernel::scatter(&mut scattered, &values);
        let (mut scattered_many, others) = (*a, listed(c));
        let mut lists = [(&values, &others), (&others, &values)].map(|(values, next)| ListWithNext { values, next });
        kernel::scatter_many(&mut scattered_many, &mut lists);
        assert!((0..WORDS).all(|i| scattered_many[i] == a[i] | b[i] | c[i]));
        let mut table = kernels::empty_holder_table();
        for (index, block) in $blocks.iter().enumerate() {
            listed(block).into_iter().for_each(|value| table[usize::from(value)] |= 1 << (2 * index + 1));
        }
        [
            ("count_holders", kernel::count_holders(&values, &table).to_vec()),
            ("and", kernel::and(a, b).to_vec()),
            ("and_not", kernel::and_not(a, b).to_vec()),
            ("xor_into", xored.to_vec()),
            ("and_into", folded(kernel::and_into)),
            ("or_into", folded(kernel::or_into)),
            ("count", vec![kernel::count(a).into()]),
            ("count_and", vec![kernel::count_and(a, b).into()]),
            ("count_listed", vec![kernel::count_listed(&values, a).into()]),
            ("scatter", scattered.to_vec()),
            ("filter", numbers([true, false].map(|wanted| kernel::filter(&values, a, wanted)).concat())),
            ("filter_by_list", numbers(kernel::filter_by_list(values.clone(), &listed(a), true))),
            ("add_eight", sum),
            ("carry_into", [&ones[..], &carry, &[is_carried.into()]].concat()),
        ]
    }};
}

#[test]
fn every_variant_agrees_with_the_plain_one() {
    for seed in 0..21 {
        let mut random = fastrand::Rng::with_seed(seed);
        let blocks: [Words; 8] =
            std::array::from_fn(|index| random_words(seed + index as u64 * (seed / 7), &mut random));
        let plain = results!(variants::plain, blocks);
        let others = [
            ("SSE4", results!(variants::sse4, blocks)),
            ("AVX2", results!(variants::avx2, blocks)),
            ("the best", results!(kernels, blocks)),
        ];
        for (variant, results) in others {
            for ((kernel, result), (_, expected)) in results.iter().zip(&plain) {
                assert!(result == expected, "{kernel} in {variant} variant, with seed {seed}");
            }
        }
    }
}

/// Among the pairs are equal lists, very unequal ones, and ones that hold 0 or the highest value.
#[test]
fn lists_of_any_length_intersect_as_their_words_do() {
    let mut random = fastrand::Rng::with_seed(1);
    let blocks = Vec::from_iter((0..14).map(|seed| random_words(seed, &mut random)));
    let lists = Vec::from_iter(blocks.iter().map(listed));
    for (a, list_a) in blocks.iter().zip(&lists) {
        for (b, list_b) in blocks.iter().zip(&lists) {
            let shared = listed(&kernels::and(a, b));
            assert!(containers::intersect_lists(list_a, list_b, &[list_a, &[]]) == shared);
            assert!(containers::intersect_in_croaring(list_a, list_b) == shared);
            assert!(kernels::filter_by_list(list_a.clone(), list_b, true) == shared);
        }
    }
}

/// Such lists are far from evenly spread, and their lengths lie around those of the kernels' windows.
#[test]
fn lists_in_clumps_intersect_as_sets_do() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut clumps = || {
        let mut values = std::collections::BTreeSet::new();
        for _ in 0..random.usize(1..4) {
            let (start, width) = (random.choice([0, 300, 32_700, 65_400]).unwrap(), random.u16(1..400));
            values.extend((0..random.usize(..150)).map(|_| random.u16(..width).saturating_add(start)));
        }
        values
    };
    for _ in 0..2_000 {
        let (a, b) = (clumps(), clumps());
        let [list_a, list_b, shared, only_a] = [a.clone(), b.clone(), &a & &b, &a - &b].map(Vec::from_iter);
        assert_eq!(containers::intersect_lists(&list_a, &list_b, &[]), shared);
        assert_eq!(kernels::filter_by_list(list_a, &list_b, false), only_a);
    }
}
