//! Fuzzes `daybit::fuzzing::journal`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::journal(input);
});
