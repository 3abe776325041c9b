//! Why an exploration leaves something untried.

/// Past this many objects, those with the weakest hints are left untried.
pub const MOST_CANDIDATES: usize = 300;
/// Anything wider or farther away is scenery.
pub const SCENERY_METRES: f32 = 40.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Lookalike,
    Surplus,
    Unhinted,
    Budget,
    Scenery,
    Ground,
    Painted,
    Sign,
    Panel,
    Fruitless,
}

impl Omission {
    pub fn in_words(self) -> String {
        match self {
            Self::Lookalike => "they look like others that did nothing".to_owned(),
            Self::Surplus => format!("only the {MOST_CANDIDATES} likeliest objects are probed"),
            Self::Unhinted => "nothing suggests that these pairs fit, and there are too many to try".to_owned(),
            Self::Budget => "the budget ran out".to_owned(),
            Self::Scenery => format!("they are over {SCENERY_METRES} m wide or away, and so taken for scenery"),
            Self::Ground => "they are ground, of which only the likeliest is tried, for teleports".to_owned(),
            Self::Painted => "a button paints them wherever it is pressed".to_owned(),
            Self::Sign => "they are the words on a control, which was tried in their place".to_owned(),
            Self::Panel => "they are panels, whose controls were tried one by one".to_owned(),
            Self::Fruitless => "new tries had long found nothing; with --time or --budget, they go on".to_owned(),
        }
    }
}
