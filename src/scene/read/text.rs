//! From the bytes that an editor saved to text.

use super::error::ReadError;

/// The most text that is read. The binary part of a GLB file does not count.
pub const MOST_BYTES: usize = 256 << 20;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with a line feed.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, ReadError> {
    if bytes.len() > MOST_BYTES {
        let message = format!("it is over the limit of {} MiB. Export a part of the scene.", MOST_BYTES >> 20);
        return Err(ReadError::new(file, message));
    }
    let text = match bytes {
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => Err(ReadError::new(file, "it is compressed. Unpack it first.")),
        // JSON and HTML start with an ASCII character, whose other byte in UTF-16 is zero.
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(file, bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(file, bytes, u16::from_be_bytes),
        _ => std::str::from_utf8(bytes)
            .map(str::to_owned)
            .map_err(|error| not_unicode(file).after(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]))),
    }?;
    // Some tools pad a file with zeros, and old ones end it with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(not_unicode(file));
    }
    if text.trim().is_empty() {
        return Err(ReadError::new(file, "it is empty."));
    }
    if text.starts_with("version https://git-lfs") {
        return Err(ReadError::new(file, "it is a Git LFS pointer, not the file itself. Run `git lfs pull`."));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(file: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ReadError> {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).collect::<Result<_, _>>().map_err(|_| not_unicode(file))
}

fn not_unicode(file: &str) -> ReadError {
    ReadError::new(file, "this is not UTF-8 or UTF-16 text. Save the file as UTF-8.")
}
