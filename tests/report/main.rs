//! The wording and escaping of every format. The browser tests beside these cover the page's behaviour.

mod formats;
mod hostile;
mod properties;
mod verdict;
mod wording;

use ghosthand::report::model::Report;
use ghosthand::report::read::read;

const TYPICAL: &str = include_str!("typical.json");

fn typical() -> Report {
    read(TYPICAL).unwrap()
}
