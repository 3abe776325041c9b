//! Makes an app's text safe to show, and numbers pleasant to read.

use crate::scene::description::Point;

/// Characters that drive a terminal, reorder the text around them or are not allowed in XML.
fn is_harmful(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, without control characters, and cut to `limit` characters.
pub fn line(text: &str, limit: usize) -> String {
    let words: Vec<String> = text
        .split_whitespace()
        .map(|word| word.chars().filter(|&character| !is_harmful(character)).collect::<String>())
        .filter(|word| !word.is_empty())
        .collect();
    shorten(words.join(" "), limit)
}

/// Like [`line`], but keeps line breaks and indentation.
pub fn block(text: &str, limit: usize) -> String {
    let kept = text.chars().filter(|&character| matches!(character, '\n' | '\t') || !is_harmful(character));
    shorten(kept.collect(), limit)
}

/// An object's or a flow's id, short enough for a title.
pub fn name(text: &str) -> String {
    line(text, 60)
}

fn shorten(text: String, limit: usize) -> String {
    if text.chars().count() <= limit {
        text
    } else {
        text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
    }
}

/// `1,204`.
pub fn number(value: usize) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 error`, `2 errors`.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// Rounds down, so that 100% always means all.
pub fn percent(part: usize, whole: usize) -> usize {
    (part.min(whole) as u64 * 100).checked_div(whole as u64).unwrap_or(0) as usize
}

/// `4.2 s`, `42 s`, `3 min 32 s`.
pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        0..10 => format!("{:.1} s", seconds.max(0.0)),
        10..60 => format!("{whole} s"),
        _ if whole.is_multiple_of(60) => format!("{} min", whole / 60),
        _ => format!("{} min {} s", whole / 60, whole % 60),
    }
}

pub fn coordinates([x, y, z]: Point) -> String {
    format!("({x:.2}, {y:.2}, {z:.2})")
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map(|first| first.to_uppercase().chain(characters).collect()).unwrap_or_default()
}

/// One argument of a command that the user will paste into a shell.
pub fn shell_word(text: &str) -> String {
    let text = block(text, 1000).replace(['\n', '\t'], " ");
    if text.chars().all(|character| character.is_alphanumeric() || "_-./:@".contains(character)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// `path` inside `folder`, which may be empty.
pub fn join_path(folder: &str, path: &str) -> String {
    match folder {
        "" | "." => path.to_owned(),
        _ => format!("{}/{path}", folder.trim_end_matches(['/', '\\'])),
    }
}
