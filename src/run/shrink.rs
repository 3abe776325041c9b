//! Looks for the shortest list of steps that still brings something about, one fresh scene at a time.

use crate::journal::record::Episode;
use crate::journal::step::Step;

/// Each try costs a page load.
const MOST_TRIES: usize = 9;

/// The next steps to try. `openings` are tried in turn until one succeeds; after that, parts of `best` are left out,
/// large parts first. The last step always stays, as do those that `keep` picks.
pub fn next_try(
    tried: &[&Episode],
    openings: Vec<Vec<Step>>,
    best: Option<&[Step]>,
    keep: impl Fn(&Step) -> bool,
) -> Option<Vec<Step>> {
    let is_new =
        |steps: &Vec<Step>| tried.len() < MOST_TRIES && tried.iter().all(|episode| episode.job.steps() != steps);
    let Some(best) = best else { return openings.into_iter().find(is_new) };
    let optional: Vec<_> = (0..best.len().saturating_sub(1)).filter(|&index| !keep(&best[index])).collect();
    let sizes = std::iter::successors(Some(optional.len().div_ceil(2)), |&size| (size > 1).then(|| size.div_ceil(2)))
        .filter(|&size| size > 0);
    let without = |cut: &[usize]| {
        best.iter().enumerate().filter(|(index, _)| !cut.contains(index)).map(|(_, step)| step.clone()).collect()
    };
    sizes.flat_map(|size| optional.chunks(size)).map(without).find(is_new)
}
