//! Compiles the C examples and C tests, and runs them against the library just built.
//!
//! `C_RUNNER` is a command to run them under, such as valgrind or qemu.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// `cargo test` does not refresh the shared library, so build it and ask Cargo where it is.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--lib", "--message-format=json", "--target-dir"]);
    cargo.arg(Path::new(SCRATCH).parent().unwrap());
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    let name = format!("/libmax_profit{}", consts::DLL_SUFFIX);
    let messages = printed(cargo.output().unwrap());
    messages
        .split('"')
        .find(|text| text.ends_with(&name))
        .unwrap()
        .into()
});

/// The standard output of a command that must have succeeded.
#[track_caller]
fn printed(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Compiles a program under the current test's name, so that tests can run side by side.
fn compile(source: impl AsRef<Path>) -> PathBuf {
    let program = Path::new(SCRATCH).join(std::thread::current().name().unwrap());
    let directory = LIBRARY.parent().unwrap().display();
    let mut cc = Command::new(env::var("CC").unwrap_or("cc".into()));
    cc.args([
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
        "-O1",
        "-pthread",
        "-Iinclude",
    ]);
    cc.arg(source.as_ref()).arg("-o").arg(&program);
    cc.args([
        &format!("-L{directory}"),
        "-lmax_profit",
        "-lm",
        &format!("-Wl,-rpath,{directory}"),
    ]);
    printed(cc.output().unwrap());
    program
}

fn run_under(runner: &str, program: &Path, args: &[&str]) -> Output {
    let mut words = runner.split_whitespace().chain(program.to_str());
    let mut command = Command::new(words.next().unwrap());
    // Cargo's search path would outrank the rpath, and may hold another build.
    command.args(words).args(args).env_remove("LD_LIBRARY_PATH");
    command.output().unwrap()
}

fn run(program: &Path, args: &[&str]) -> Output {
    run_under(&env::var("C_RUNNER").unwrap_or_default(), program, args)
}

/// Runs a C test, in which neither it nor the library may print.
#[track_caller]
fn passes_silently(output: Output) {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(printed(output), "");
}

#[test]
fn profit_example_takes_prices_as_arguments() {
    let profit = compile("examples/c/profit.c");
    assert_eq!(
        printed(run(&profit, &["7", "1", "5", "3", "6", "4"])),
        "7\n"
    );
    let widest = ["0", "4294967295", "0", "4294967295"];
    assert_eq!(printed(run(&profit, &widest)), "8589934590\n");
}

#[test]
fn profit_example_prints_its_usage_for_anything_else() {
    let profit = compile("examples/c/profit.c");
    let refusal = |args: &[&str]| {
        let output = run(&profit, args);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(refusal(&[]).starts_with("usage: profit PRICE..."));
    for word in [
        "-3",
        "2.5",
        "4294967296",
        "18446744073709551617",
        "1,200",
        "5 3",
        "",
    ] {
        let message = refusal(&["1", word]);
        assert!(message.contains(&format!("argument 2, \"{word}\"")) && message.contains("usage:"));
    }
}

#[test]
fn trades_example() {
    assert_eq!(
        printed(run(&compile("examples/c/trades.c"), &[])),
        "long bar 1 at 9.50 -> bar 5 at 11.20\n\
         long bar 6 at 9.80 -> bar 7 at 10.60\n\
         profit 2.00\n\
         positions 0 1 1 1 1 0 1 0\n"
    );
}

#[test]
fn quotes_example() {
    assert_eq!(
        printed(run(&compile("examples/c/quotes.c"), &[])),
        "long bar 0 at 101.00 -> bar 1 at 103.00\n\
         short bar 1 at 103.00 -> bar 3 at 97.00\n\
         long bar 3 at 97.00 -> bar 4 at 106.00\n\
         profit 15.50\n\
         labels 1 -1 -1 1 0\n"
    );
}

#[test]
fn regrets_example() {
    assert_eq!(
        printed(run(&compile("examples/c/regrets.c"), &[])),
        "bar 0 at 7: going from 0 to 1 gave up 6\n\
         bar 2 at 5: going from 1 to 1 gave up 1\n\
         bar 4 at 6: going from 1 to 1 gave up 2\n\
         it earned -4 of a ceiling of 5\n"
    );
}

#[test]
fn grade_example() {
    // The best plan makes 1.2 * 1.4 * 1.375, and the strategy 0.9 * 1 * 1.1.
    assert_eq!(
        printed(run(&compile("examples/c/grade.c"), &[])),
        "bar 1 at 120: holding 1 gave up a multiple of 1.556\n\
         bar 3 at 72: holding -1 gave up a multiple of 1.500\n\
         it multiplied wealth by 0.990, of a ceiling of 2.310\n"
    );
}

#[test]
fn run_example() {
    // It loses 32 and gains 64, less four fees. The one good trade is from 95 to 109.
    assert_eq!(
        printed(run(&compile("examples/c/run.c"), &[])),
        "2 trades ended with 1028, of a fair ceiling of 1119: capture 0.25\n\
         bar 1 at 102 -> bar 2 at 98: stake 0.82, best entry on bar 1, best exit on bar 1\n\
         bar 4 at 99 -> bar 7 at 107: stake 0.82, best entry on bar 3, best exit on bar 6\n"
    );
}

#[test]
fn frontier_example() {
    assert_eq!(
        printed(run(&compile("examples/c/frontier.c"), &[])),
        "one trade can earn 4, and two 5\n\
         trades 1, earned 2, ceiling 5, fair ceiling 4, capture 0.5\n"
    );
}

#[test]
fn skill_example() {
    // A copy keeps a steady drift, so to ride one is no skill.
    assert_eq!(
        printed(run(&compile("examples/c/skill.c"), &[])),
        "trends that turn: after costs 1.70, share 0.01: it suggests skill\n\
         one steady drift: after costs 0.87, share 0.57: not clear of chance\n"
    );
}

#[test]
fn settled_example() {
    assert_eq!(
        printed(run(&compile("examples/c/settled.c"), &[])),
        "bar 0: label 0, final on bar 1\n\
         bar 1: label 1, final on bar 2\n\
         bar 2: label 1, final on bar 4\n\
         bar 3: label 1, final on bar 4\n\
         bar 4: label 0, which may still change\n\
         bar 5: label 0, which may still change\n"
    );
}

#[test]
fn stream_example() {
    assert_eq!(
        printed(run(&compile("examples/c/stream.c"), &[])),
        "7: ceiling 0, 0 of 1 labels settled\n\
         1: ceiling 0, 1 of 2 labels settled\n\
         5: ceiling 3, 2 of 3 labels settled, 1 -> 2 is open\n\
         3: ceiling 3, 3 of 4 labels settled, 1 -> 2 is final\n\
         6: ceiling 5, 4 of 5 labels settled, 3 -> 4 is open\n"
    );
}

/// The C programs on a page of the manual. A snippet goes at the end of the `main` before it.
fn programs_of(page: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut programs: Vec<String> = Vec::new();
    for rest in text.split("```c\n").skip(1) {
        let code = rest.split_once("```").unwrap().0;
        match programs.last_mut() {
            Some(last) if !code.contains("int main") => {
                last.insert_str(last.rfind('}').unwrap(), code)
            }
            _ => programs.push(code.into()),
        }
    }
    programs
}

fn output_of(code: &str) -> String {
    let name = format!("{}.c", std::thread::current().name().unwrap());
    let source = Path::new(SCRATCH).join(name);
    fs::write(&source, code).unwrap();
    printed(run(&compile(source), &[]))
}

#[test]
fn the_readme_opens_on_its_c_programs() {
    let readme = fs::read_to_string("README.md").unwrap();
    assert_eq!(readme.find("```"), readme.find("```c\n"));
    assert!(readme.rfind("```c\n") < readme.find("```python"));
    let outputs: Vec<_> = programs_of("README.md")
        .iter()
        .map(|code| output_of(code))
        .collect();
    assert_eq!(
        outputs,
        ["7\n", "buy at 99.2, sell at 106.1\ncapture 0.37\n"]
    );
}

#[test]
fn the_c_page_prints_what_its_comments_say() {
    let programs = programs_of("docs/c.md");
    assert_eq!(programs.len(), 1);
    for code in programs {
        let comments = code.lines().filter_map(|line| line.split_once("// "));
        let said: Vec<_> = comments
            .flat_map(|(_, comment)| comment.split(' '))
            .collect();
        assert_eq!(
            output_of(&code).split_whitespace().collect::<Vec<_>>(),
            said
        );
    }
}

/// Never under a runner, which has a stack of its own.
#[test]
fn the_stack_that_a_call_needs() {
    passes_silently(run_under("", &compile("tests/c/stack.c"), &[]));
}

#[test]
fn every_status() {
    passes_silently(run(&compile("tests/c/statuses.c"), &[]));
}

/// Never under a runner, which need not honour the modes.
#[test]
fn every_rounding_mode() {
    passes_silently(run_under("", &compile("tests/c/rounding.c"), &[]));
}

#[test]
fn many_threads() {
    passes_silently(run(&compile("tests/c/threads.c"), &[]));
}

#[test]
fn programs_from_each_version() {
    let entries = |folder: PathBuf| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let files = entries("tests/abi".into()).flat_map(entries);
    let programs: Vec<_> = files
        .filter(|file| file.extension().unwrap() == "c")
        .collect();
    assert!(programs.len() >= 6);
    for frozen in programs {
        // Away from the frozen header, it finds today's.
        let recompiled = Path::new(SCRATCH).join("recompiled.c");
        fs::copy(&frozen, &recompiled).unwrap();
        for source in [frozen, recompiled] {
            passes_silently(run(&compile(source), &[]));
        }
    }
}

#[test]
fn nothing_is_read_past_the_rules_of_an_older_header() {
    passes_silently(run(&compile("tests/c/old_rules.c"), &[]));
}

/// Never under a runner, which would take hours over 32 GiB of addresses.
#[test]
#[ignore = "takes a minute"]
#[cfg(target_pointer_width = "64")]
fn totals_past_64_bits() {
    passes_silently(run_under("", &compile("tests/c/huge.c"), &[]));
}

/// Never under a runner, which the cap would starve too.
#[test]
#[cfg(target_os = "linux")]
fn address_space_cap() {
    passes_silently(run_under("", &compile("tests/c/capped.c"), &[]));
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_exactly_what_the_header_declares() {
    let header = fs::read_to_string("include/max_profit.h").unwrap();
    let code = header
        .lines()
        .filter(|line| !line.trim_start().starts_with(['/', '#']));
    let declared: BTreeSet<_> = code
        .filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next())
        .collect();
    let mut nm = Command::new("nm");
    let symbols = printed(
        nm.args(["-D", "--defined-only"])
            .arg(&*LIBRARY)
            .output()
            .unwrap(),
    );
    let exported: BTreeSet<_> = symbols
        .lines()
        .filter_map(|line| line.rsplit(' ').next())
        .collect();
    assert!(declared.contains("max_profit"));
    assert_eq!(exported, declared);
}
