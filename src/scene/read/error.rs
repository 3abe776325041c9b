//! What a user is told about a file that cannot be read.

/// Prints as `scene.json:12:15: flows[2].kind: what is wrong, and the remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.in_words())]
pub struct ReadError {
    pub file: String,
    /// Line and column, from 1.
    pub place: Option<(usize, usize)>,
    /// The way to the value, or nothing.
    pub path: String,
    pub message: String,
}

impl ReadError {
    pub fn new(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), place: None, path: String::new(), message: message.into() }
    }

    /// Places the error right after `before`, the part of the file that precedes it.
    pub(super) fn after(self, before: &str) -> Self {
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        Self { place: Some((line, column)), ..self }
    }

    fn in_words(&self) -> String {
        let place = self.place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let path = if self.path.is_empty() { String::new() } else { format!(" {}:", self.path) };
        printable(&format!("{}{place}:{path} {}", self.file, self.message))
    }
}

/// Spells out the characters with which a file's text could steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

const MOST_QUOTED: usize = 80;
const MOST_CHOICES: usize = 16;

/// Quotes text from a file, cut to a length that suits a message.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// Sentences that name the valid word nearest to `found`, and then all of them, or the nearest of many.
pub fn choices<'word>(found: &str, valid: impl IntoIterator<Item = &'word str>) -> String {
    let comparable = |word: &str| word.chars().take(MOST_QUOTED).collect::<String>().to_lowercase();
    let found = comparable(found);
    let mut valid: Vec<_> = valid.into_iter().map(|word| (word, strsim::jaro(&found, &comparable(word)))).collect();
    let nearest = valid.iter().rev().max_by(|one, other| one.1.total_cmp(&other.1));
    let guess = match nearest {
        None => return "There are none to choose from.".to_owned(),
        Some(&(word, likeness)) if likeness > 0.75 => format!("Did you mean {}? ", quote(word)),
        Some(_) => String::new(),
    };
    let mut lead = "Valid choices";
    if valid.len() > MOST_CHOICES {
        lead = "The nearest valid choices";
        valid.sort_by(|one, other| other.1.total_cmp(&one.1));
        valid.truncate(MOST_CHOICES / 2);
    }
    format!("{guess}{lead}: {}.", valid.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(", "))
}
