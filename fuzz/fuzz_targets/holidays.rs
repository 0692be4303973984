//! Fuzzes `daybit::fuzzing::holidays`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    daybit::fuzzing::holidays(input);
});
