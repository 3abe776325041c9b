//! Cuts what a page sends down to size, since the page shares its realm with the core.

use crate::journal::entry::Entry;

const LONGEST_TEXT: usize = 2000;
const MOST_FRAMES: usize = 30;
const LARGEST_PICTURE: usize = 1 << 20;

fn shorten(text: &mut String) {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.replace_range(end.., "…");
    }
}

/// The entry cut down to size, or nothing if it cannot be trusted.
pub fn bounded(mut entry: Entry) -> Option<Entry> {
    match &mut entry {
        Entry::Symptom { symptom, .. } => {
            shorten(&mut symptom.message);
            symptom.stack = None;
            symptom.frames.truncate(MOST_FRAMES);
        }
        Entry::Notice { text } => shorten(text),
        Entry::Entered { page } => shorten(&mut page.title),
        Entry::FailedRequest { request } => shorten(&mut request.url),
        Entry::Picture { picture } => {
            let data =
                picture.data.strip_prefix("data:image/jpeg;base64,").filter(|data| data.len() <= LARGEST_PICTURE)?;
            data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)).then_some(())?;
        }
        _ => {}
    }
    Some(entry)
}
