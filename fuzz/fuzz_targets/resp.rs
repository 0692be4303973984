//! Fuzzes `daybit::fuzzing::resp`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::resp(input);
});
