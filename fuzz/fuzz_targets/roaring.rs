//! Fuzzes `daybit::fuzzing::roaring`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::roaring(input);
});
