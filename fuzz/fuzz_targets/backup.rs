//! Fuzzes `daybit::fuzzing::backup`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::backup(input);
});
