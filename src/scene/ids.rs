//! The spelling of ids.

const LONGEST_ID: usize = 48;

/// What `gear` and `gear#2` have in common.
pub fn family(id: &str) -> &str {
    id.split('#').next().unwrap_or(id)
}

/// Leaves out what would be ambiguous in a flow's id or unreadable in a terminal.
pub fn slug(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_whitespace() || letter.is_control() || "#:>".contains(letter));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(LONGEST_ID).collect()
}

/// FNV-1a. Ids are stored in users' files, so this must never change, which the standard hasher does not promise.
pub fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
