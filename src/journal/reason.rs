//! Why an attempt came out as it did.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::effect::Effect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "why", rename_all = "kebab-case")]
pub enum Reason {
    /// The change followed the input this many times, too well timed for chance.
    Answered {
        effect: Effect,
        times: u32,
    },
    /// The change came once, and a fresh scene must show it again.
    CameOnce {
        effect: Effect,
    },
    /// The change did not follow the input when that was made again.
    NotRepeated {
        effect: Effect,
    },
    /// The change also comes with no input.
    ByItself {
        effect: Effect,
    },
    /// The button does this wherever it is pressed.
    Anywhere {
        effect: Effect,
    },
    /// The change lasts only while the hand or its ray is there.
    Hover {
        effect: Effect,
    },
    /// The change was the doing of what the button fires.
    Shot {
        effect: Effect,
    },
    /// The change came, but none to what the item was used on.
    Elsewhere {
        effect: Effect,
    },
    /// The change was expected, and did not come.
    Lacking {
        effect: Effect,
    },
    /// The promised change was not checked, since its object did not start out as promised.
    Skipped {
        effect: Effect,
    },
    NoChange,
    /// The input never met this object.
    Missed {
        object: String,
    },
    /// The input reached this other object instead, or that is the one which the answer belongs to.
    Other {
        object: String,
    },
    /// It is a part of this object, whose flow is known.
    PartOf {
        object: String,
    },
    /// Its flow is known already.
    Known,
    Follows,
    /// It follows the hand along a rail or about a hinge.
    Constrained,
    StaysBehind,
    /// It stayed in the hand.
    Stuck,
    /// This item could not be picked up.
    NotHeld {
        object: String,
    },
    /// This receptacle has an item in it that will not come out.
    Occupied {
        object: String,
    },
    /// This receptacle took the item.
    Taken {
        object: String,
    },
    /// The item did what it does wherever it is let go.
    NotTaken,
    Landed,
    /// This object is not in the scene.
    Absent {
        object: String,
    },
    /// This flow had to be done first, or kept up meanwhile, and did not work.
    Unmet {
        flow: String,
    },
    /// The app moved the player away meanwhile.
    CarriedOff,
    /// The app threw, stopped drawing or left VR.
    BrokeDown,
    /// The step was carried out. What it is for is judged by the steps after it, or by a net.
    Done,
    /// The app offers no way to carry the step out.
    Impossible,
}
