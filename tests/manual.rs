//! What a newcomer meets first: the demo, the help, the man page and the examples in the docs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{run, run_in};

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
    trycmd::TestCases::new().case("README.md").case("docs/*.md").skip("docs/guide.md");
}

/// The guide's commands write files, so they run in a copy of the folders that they read.
#[test]
fn the_examples_in_the_guide_print_what_they_show() {
    let folder = tempfile::tempdir().unwrap();
    let (guide, start) = (folder.path().join("guide.md"), folder.path().join("guide.in"));
    fs::copy("docs/guide.md", &guide).unwrap();
    for file in files_in("data").into_iter().chain(files_in("examples")) {
        fs::create_dir_all(start.join(file.parent().unwrap())).unwrap();
        fs::copy(&file, start.join(&file)).unwrap();
    }
    trycmd::TestCases::new().case(&guide).run();
    assert!(fs::read_to_string(start.join("booklet.html")).unwrap().contains("Sunday puzzles"));
    assert!(text(&guide).contains(&text("examples/killer-draft.json".as_ref())));
}

fn text(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// The files in `folder` and below it.
fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(path) } else { vec![path] }).collect()
}

/// The Markdown of a page, without its blocks of code.
fn prose(page: &Path) -> String {
    text(page).split("\n```").step_by(2).collect()
}

/// Whether a heading of `page` has this anchor, as GitHub makes them.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page).lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-').eq(anchor.chars())
    })
}

#[test]
fn every_link_to_a_file_or_a_heading_leads_there() {
    let mut pages = files_in("docs");
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.extend(["README.md", "CHANGELOG.md", "data/README.md"].map(PathBuf::from));
    let mut links = 0;
    for page in pages {
        let prose = prose(&page);
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = file.exists() && (anchor.is_empty() || has_anchor(&file, anchor));
            assert!(is_there, "{} links to {target}", page.display());
            links += 1;
        }
    }
    assert!(links > 100, "{links}");
}

#[test]
fn the_pages_that_comments_name_exist() {
    let mut named = 0;
    for file in files_in("src").iter().filter(|file| file.extension() == Some("rs".as_ref())) {
        for page in text(file).split('`').filter(|quoted| quoted.starts_with("docs/")) {
            assert!(Path::new(page).exists(), "{} names {page}", file.display());
            named += 1;
        }
    }
    assert!(named > 5, "{named}");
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
