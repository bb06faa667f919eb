#![no_main]

#[path = "../support/mod.rs"]
mod support;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| support::arbitrary::check(bytes));
