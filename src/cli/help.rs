//! The layout that every help page has: what the command does, examples, and then the reference.

use clap::Command;

const LAYOUT: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";
const EXAMPLES: &str = "Examples:";

/// Lays out a built `command` and all below it. Each gives its examples at the end of `after_help`.
pub(super) fn with_examples_first(command: Command) -> Command {
    let text = command.get_after_help().map(|text| text.ansi().to_string()).unwrap_or_default();
    let Some((notes, examples)) = text.find(EXAMPLES).map(|at| text.split_at(at)) else {
        return command;
    };
    let command = command.help_template(LAYOUT).before_help(examples.to_owned());
    let command = match notes.trim_end() {
        "" => command.after_help(None::<&str>),
        notes => command.after_help(notes.to_owned()),
    };
    command.mut_subcommands(with_examples_first)
}
