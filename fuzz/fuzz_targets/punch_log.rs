//! Fuzzes `daybit::fuzzing::punch_log`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::punch_log(input);
});
