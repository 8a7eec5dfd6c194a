//! The options that give a puzzle's size, symbols and rules.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};

use gridmill::sudoku::{Input, Regions, Rules, Size, Symbols, Variant};

/// Far more than a map of 25×25 regions takes in any layout.
const MAX_MAP_BYTES: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(next_help_heading = "Size and rules")]
struct Typed {
    /// The grid's side, from 4 to 25 [default: as in the file, else 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// The rows and columns of a box [default: as square as can be, and wider than high]
    #[arg(long = "box", value_name = "RxC", value_parser = boxes)]
    boxes: Option<Size>,
    /// The symbols in order, as in 0-9A-F, A-P or WXYZ; or numbers, as in 1-16
    #[arg(long, value_name = "LIST")]
    symbols: Option<Symbols>,
    /// Further rules, with commas between them
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Variants)]
    variant: Vec<Variant>,
    /// Jigsaw regions in place of the boxes: a string or a file, with a symbol for each cell's region
    #[arg(long, value_name = "MAP", value_parser = regions)]
    regions: Option<Regions>,
}

/// Takes every spelling of a variant, and has the help list the usual ones.
#[derive(Clone)]
struct Variants;

impl TypedValueParser for Variants {
    type Value = Variant;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        name: &OsStr,
    ) -> Result<Variant, clap::Error> {
        StringValueParser::new()
            .try_map(|name| name.parse::<Variant>())
            .parse_ref(command, arg, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Variant::ALL.iter().map(|variant| variant.name().into())))
    }
}

/// For the commands that take only classic 9×9 puzzles, and refuse others with the reason.
pub(super) fn hide_other_kinds(option: Arg) -> Arg {
    let is_other = ["size", "boxes", "variant", "regions"].contains(&option.get_id().as_str());
    if is_other { option.hide(true) } else { option }
}

/// For the commands that take only classic puzzles, of several sizes.
pub(super) fn hide_rules(option: Arg) -> Arg {
    let is_rule = ["variant", "regions"].contains(&option.get_id().as_str());
    if is_rule { option.hide(true) } else { option }
}

fn boxes(text: &str) -> anyhow::Result<Size> {
    let numbers =
        text.split_once(['x', 'X', '×']).map(|(rows, columns)| (rows.parse(), columns.parse()));
    let Some((Ok(rows), Ok(columns))) = numbers else {
        anyhow::bail!("write rows and columns, such as 2x3")
    };
    Ok(Size::with_boxes(rows, columns)?)
}

fn regions(text: &str) -> anyhow::Result<Regions> {
    if !Path::new(text).exists() {
        return text.parse().map_err(|error| anyhow::anyhow!("it names no file, and {error}"));
    }
    crate::cli::paths::note_read(text);
    let map = File::open(text).and_then(|file| io::read_to_string(file.take(MAX_MAP_BYTES)));
    Ok(map.map_err(|error| anyhow::anyhow!("cannot read it: {error}"))?.parse()?)
}

/// Those options, checked against each other.
#[derive(Clone)]
pub(in crate::cli) struct Kind {
    pub size: Option<Size>,
    pub symbols: Option<Symbols>,
    pub rules: Rules,
}

impl Kind {
    pub fn apply_to(&self, input: Input) -> Input {
        let input = self.size.into_iter().fold(input, Input::with_size);
        self.symbols.into_iter().fold(input, Input::with_symbols).with_rules(self.rules.clone())
    }
}

impl clap::FromArgMatches for Kind {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Typed { size, boxes, symbols, variant, regions } = Typed::from_arg_matches(matches)?;
        let sides = [
            ("--size", size.map(Size::side)),
            ("--box", boxes.map(Size::side)),
            ("--symbols", symbols.map(|symbols| symbols.side())),
            ("--regions", regions.as_ref().map(|regions| regions.size().side())),
        ];
        let given: Vec<_> = sides.iter().filter_map(|&(flag, side)| Some((flag, side?))).collect();
        if let Some(&[(one, a), (other, b)]) = given.windows(2).find(|pair| pair[0].1 != pair[1].1)
        {
            let message =
                format!("{one} is for {a}×{a}, but {other} is for {b}×{b}; make them agree");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        }
        let rules = variant.into_iter().fold(Rules::new(), Rules::with_variant);
        let rules = regions.into_iter().fold(rules, Rules::with_regions);
        Ok(Self { size: boxes.or(size), symbols, rules })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|kind| *self = kind)
    }
}

impl clap::Args for Kind {
    fn augment_args(command: Command) -> Command {
        Typed::augment_args(command).next_help_heading(None)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
