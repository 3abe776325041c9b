//! From the bytes that an editor saved to text.

use std::char::REPLACEMENT_CHARACTER;

use super::error::ReadError;

/// The most text that is read. The binary part of a GLB file does not count.
pub const MOST_BYTES: usize = 256 << 20;

/// Decodes UTF-8, or what a byte-order mark names, and ends every line with a line feed.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, ReadError> {
    let refusal = |message: &str| ReadError::new(file, message);
    if bytes.len() > MOST_BYTES {
        return Err(refusal(&format!("it is over the limit of {} MiB. Export a part of the scene.", MOST_BYTES >> 20)));
    }
    if matches!(bytes, [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..]) {
        return Err(refusal("it is compressed. Unpack it first."));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // Some tools pad a file with zeros, and old ones end it with Ctrl-Z, which in UTF-16 is half a character.
    let text = text.strip_suffix(REPLACEMENT_CHARACTER).unwrap_or(&text);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if let Some(offset) = text.find(|letter| letter == '\0' || malformed && letter == REPLACEMENT_CHARACTER) {
        let message = "this is not UTF-8 text, nor UTF-16 with a byte-order mark. Save the file as UTF-8.";
        return Err(refusal(message).after(&text[..offset]));
    }
    if text.trim().is_empty() {
        return Err(refusal("it is empty."));
    }
    if text.starts_with("version https://git-lfs") {
        return Err(refusal("it is a Git LFS pointer, not the file itself. Run `git lfs pull`."));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
