//! Fuzzes `daybit::fuzzing::xls`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::xls(input);
});
