//! What a newcomer meets first: the demo, the help, the man page and the examples in the docs.

mod common;

use common::{run, run_in};

/// Every command's words, from the top down.
fn commands(path: &str) -> Vec<String> {
    let help = run(&format!("{path} --help")).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = names.filter_map(|line| line.split_whitespace().next());
    let below =
        names.filter(|&name| name != "help").flat_map(|name| commands(&format!("{path} {name}")));
    [path.to_owned()].into_iter().chain(below).collect()
}

#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn the_demo_runs_both_jobs_from_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), "demo", "");
    let sum = run("sudoku euler data/fifty.txt").stdout;
    for part in ["first of 768 fillings", "of our own", &format!("sum {},", sum.trim()), "Try next"]
    {
        assert!(ran.stdout.contains(part), "no {part:?} in {}", ran.stdout);
    }
    assert_eq!(ran.code, 0);
}

#[test]
fn each_help_is_short_and_starts_with_examples() {
    let commands = commands("");
    assert!(commands.contains(&" sudoku generate".to_owned()), "{commands:?}");
    for command in commands {
        let help = run(&format!("{command} --help")).stdout;
        let after_title = help.split("\n\n").nth(1).unwrap();
        assert!(after_title.starts_with("Examples:\n  gridmill"), "{help}");
        assert!(help.lines().count() <= 55, "{help}");
    }
}

#[test]
fn the_man_page_has_every_command() {
    let ran = run("man");
    assert!(ran.stdout.contains(".TH gridmill 1") && ran.stderr.is_empty(), "{ran:?}");
    for command in commands("") {
        assert!(ran.stdout.contains(&format!("gridmill{command}")), "{command}");
    }
}

#[test]
fn completions_know_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(&format!("completions {shell}")).stdout;
        assert!(script.contains("dedupe") && script.contains("input-format"), "{shell}");
    }
    assert_eq!(run("completions csh").code, 2);
}
