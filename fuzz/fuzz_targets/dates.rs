//! Fuzzes `daybit::fuzzing::dates`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::dates(input);
});
