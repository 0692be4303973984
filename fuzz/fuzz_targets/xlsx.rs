//! Fuzzes `daybit::fuzzing::xlsx`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::xlsx(input);
});
