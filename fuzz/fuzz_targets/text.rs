//! Fuzzes `daybit::fuzzing::text`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::text(input);
});
