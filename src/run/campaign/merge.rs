//! Checks that journals are the whole of one run, before they are joined.

use super::CampaignError;
use crate::journal::record::{FORMAT, Journal};
use crate::report::text;

const MOST_NAMED: usize = 8;

/// Reads a saved journal. The name is for messages.
pub fn read_journal(name: &str, text: &str) -> Result<Journal, CampaignError> {
    #[derive(serde::Deserialize)]
    struct Head {
        format: u32,
    }
    let name = text::line(name, 300);
    match serde_json::from_str(text) {
        Ok(Head { format }) if format > FORMAT => Err(CampaignError::NewerJournal(name, format)),
        Err(error) if error.is_eof() => Err(CampaignError::Truncated(name)),
        _ => serde_json::from_str(text).map_err(|error| CampaignError::Damaged(name, error)),
    }
}

/// A report of some shards would pass for that of the whole app.
pub fn check_whole(journals: &[(String, Journal)]) -> Result<(), CampaignError> {
    let (first_name, first) = journals.first().ok_or(CampaignError::NothingToMerge)?;
    let total = |journal: &Journal| journal.settings.shard.map(|shard| shard.total);
    let names = |one: &str, other: &str| format!("{} and {}", text::line(one, 300), text::line(other, 300));
    for (name, journal) in journals {
        if journal.settings.scene != first.settings.scene || journal.settings.seed() != first.settings.seed() {
            return Err(CampaignError::Unrelated(names(first_name, name), "scene files or seeds"));
        }
        if total(journal) != total(first) {
            return Err(CampaignError::Unrelated(names(first_name, name), "numbers of shards"));
        }
    }
    let Some(total) = total(first) else { return Ok(()) };
    let holders = |index: u32| {
        journals.iter().filter(move |(_, journal)| journal.settings.shard.is_some_and(|shard| shard.index == index))
    };
    let missing: Vec<_> = (1..=total).filter(|&index| holders(index).next().is_none()).take(MOST_NAMED + 1).collect();
    let mut words: Vec<_> = missing.iter().take(MOST_NAMED).map(|index| format!("{index}/{total}")).collect();
    words.extend((missing.len() > MOST_NAMED).then(|| "and more".to_owned()));
    match words.as_slice() {
        [] => {}
        [one] => return Err(CampaignError::Missing(format!("shard {one} is"))),
        _ => return Err(CampaignError::Missing(format!("shards {} are", words.join(", ")))),
    }
    let repeated = (1..=total).find_map(|index| Some((index, holders(index).next()?, holders(index).nth(1)?)));
    repeated.map_or(Ok(()), |(index, (one, _), (other, _))| {
        Err(CampaignError::Repeated(names(one, other), format!("{index}/{total}")))
    })
}
