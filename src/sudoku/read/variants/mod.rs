//! The formats of variant sudoku, a file each. Each announces itself, and nothing here guesses: a
//! rule that is not applied makes the record unreadable, by name.

mod draft;
mod fpuzzles;
mod iss;
mod killer;
mod links;
mod lz;
#[cfg(test)]
mod tests;

pub(crate) use self::draft::Stated;
pub(crate) use self::iss::is_one_iss_item;
pub(crate) use self::killer::cages;

/// Whether `text` is in one of these formats, readable or not.
pub(crate) fn announces(text: &str) -> bool {
    let text = text.trim();
    iss::announces(text)
        || killer::announces(text)
        || links::announces(text)
        || fpuzzles::announces(text)
}

/// The puzzle of a `text` that [`announces`] one. No rule is read from the `ignored` keys or items.
pub(crate) fn read(text: &str, ignored: &[String]) -> Result<Stated, String> {
    let text = text.trim();
    if text.starts_with('{') {
        fpuzzles::read(text, ignored)
    } else if killer::announces(text) {
        killer::read(text)
    } else if links::announces(text) {
        links::read(text, ignored)
    } else {
        iss::read(text, ignored)
    }
}
