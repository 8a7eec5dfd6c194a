//! `gridmill completions` and `gridmill man`: the command's own description, for other programs.

use std::io;

use clap::{Arg, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::summary::Summary;
use super::{Exit, Session, command};

const EXIT_STATUS: [(&str, &str); 4] = [
    ("0", "All done."),
    ("1", "The run finished and every record was answered, but some record was at fault."),
    ("2", "The run could not be done or finished: usage, a missing file, a full disk."),
    ("130", "Interrupted, by SIGINT or SIGTERM."),
];

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill completions bash -o ~/.local/share/bash-completion/completions/gridmill
  gridmill completions fish -o ~/.config/fish/completions/gridmill.fish")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command(), "gridmill", &mut script);
        print(session, &script)
    }
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill man | man -l -
  gridmill man -o ~/.local/share/man/man1/gridmill.1")]
pub(super) struct ManPage {}

impl ManPage {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        print(session, &page()?)
    }
}

fn print(session: &Session, text: &[u8]) -> anyhow::Result<Exit> {
    session.run(&[], |output| output.write(text).map(|()| Summary::default()))
}

/// One page for all commands, so that there is one file to install and to search.
fn page() -> io::Result<Vec<u8>> {
    let (root, mut page) = (command(), Vec::new());
    let man = Man::new(root.clone().disable_help_subcommand(true));
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    Roff::new().control("SH", ["COMMANDS"]).to_writer(&mut page)?;
    describe("gridmill", &root, &mut page)?;
    let mut status = Roff::new();
    status.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in EXIT_STATUS {
        status.control("TP", []).text([roman(code)]).text([roman(meaning)]);
    }
    status.to_writer(&mut page)?;
    Ok(page)
}

/// Adds a subsection for `command`, or for each command below it.
fn describe(name: &str, command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    if command.has_subcommands() {
        let below =
            |child: &Command| describe(&format!("{name} {}", child.get_name()), child, page);
        return command
            .get_subcommands()
            .filter(|child| child.get_name() != "help")
            .try_for_each(below);
    }
    Roff::new().control("SS", [name]).to_writer(page)?;
    // The options that all commands share stand once, at the top.
    let is_shared = |option: &Arg| option.is_global_set() || option.get_id() == "help";
    let own = command
        .clone()
        .mut_args(|option| if is_shared(&option) { option.hide(true) } else { option });
    let man = Man::new(own.bin_name(name));
    let mut sections = Vec::new();
    man.render_synopsis_section(&mut sections)?;
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    for line in sections.split_inclusive(|&byte| byte == b'\n') {
        page.extend(if line.starts_with(b".SH") { b".PP\n" } else { line });
    }
    let mut examples = Roff::new();
    examples.control("PP", []).control("nf", []);
    for line in command.get_after_help().unwrap_or_default().to_string().lines() {
        examples.text([roman(line)]);
    }
    examples.control("fi", []).to_writer(page)
}
