//! Fuzzes `daybit::fuzzing::redis`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::redis(input);
});
