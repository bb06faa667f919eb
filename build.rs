//! Generates `include/max_profit.h` from `src/ffi`, in a checkout.

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule};
use std::error::Error;
use std::fs;
use std::path::Path;

const HEADER: &str = "include/max_profit.h";

/// The files outside `src/ffi` whose structs C shares with Rust.
const STRUCTS: [&str; 4] = [
    "src/trade.rs",
    "src/summary.rs",
    "src/run/fill.rs",
    "src/run/rows.rs",
];

fn main() -> Result<(), Box<dyn Error>> {
    for path in [&STRUCTS[..], &["src/ffi", HEADER]].concat() {
        println!("cargo::rerun-if-changed={path}");
    }
    if !is_checkout() {
        return Ok(());
    }
    let mut text = Vec::new();
    // `with_src`, because `with_crate` runs `cargo metadata`, which fails offline.
    let builder = Builder::new().with_config(config()?);
    STRUCTS
        .iter()
        .fold(builder, Builder::with_src)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write(&mut text);

    // The sources may be read-only, and a needless write would start another build.
    if fs::read(HEADER).ok().as_ref() != Some(&text)
        && let Err(error) = fs::create_dir_all("include").and_then(|()| fs::write(HEADER, text))
    {
        println!("cargo::warning={HEADER} is out of date and cannot be written: {error}");
    }
    Ok(())
}

/// A dependency or an unpacked archive keeps the header that it came with. Another cbindgen
/// may word it differently, and a changed file fails Cargo's checksum.
fn is_checkout() -> bool {
    let marks = [".cargo-checksum.json", "Cargo.toml.orig", "PKG-INFO"];
    option_env!("CARGO_PRIMARY_PACKAGE").is_some()
        && !marks.iter().any(|mark| Path::new(mark).exists())
}

fn config() -> Result<Config, Box<dyn Error>> {
    let top = fs::read_to_string("src/ffi/header.h")?
        .replace("@MAJOR@", env!("CARGO_PKG_VERSION_MAJOR"))
        .replace("@MINOR@", env!("CARGO_PKG_VERSION_MINOR"))
        .replace("@PATCH@", env!("CARGO_PKG_VERSION_PATCH"));
    let mut config = Config {
        header: Some(top.trim_end().into()),
        trailer: Some("#endif // MAX_PROFIT_H".into()),
        language: Language::C,
        cpp_compat: true,
        no_includes: true,
        usize_is_size_t: true,
        documentation_style: DocumentationStyle::C99,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::Prefix("MAX_PROFIT_".into());
    for (rust, c) in [
        ("Status", "max_profit_status"),
        ("CRules", "max_profit_rules"),
        ("CStream", "max_profit_stream"),
        ("CProgress", "max_profit_progress"),
        ("CAccount", "max_profit_account"),
        ("Trade", "max_profit_trade"),
        ("Summary", "max_profit_summary"),
        ("Fill", "max_profit_fill"),
        ("GradedTrade", "max_profit_graded_trade"),
    ] {
        config.export.rename.insert(rust.into(), c.into());
    }
    Ok(config)
}
