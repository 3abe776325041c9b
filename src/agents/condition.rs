//! What sensors notice and effectors assert. Any condition can serve as either.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::description::Point;

/// Where `object` is left out, it is the object that the agent is acting on. A `distance` left out is the agent's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Condition {
    /// The agent's action is over.
    Finished,
    /// A button has gone down, or a finger has touched, with the hand or its ray on the object.
    Pressed {
        object: Option<String>,
    },
    /// The hand has let the object go.
    Released {
        object: Option<String>,
    },
    /// The hand has carried the object to where it was to go.
    Delivered {
        object: Option<String>,
    },
    HandMoved {
        distance: Option<f32>,
    },
    /// The app has moved the player.
    Teleported,
    /// The object has moved, or turned so that its edge has.
    Moved {
        object: Option<String>,
        distance: Option<f32>,
    },
    /// The object has gone the way that the hand has.
    FollowsHand {
        object: Option<String>,
    },
    /// Anything about the object has changed: its pose, look, text or presence.
    Changed {
        object: Option<String>,
    },
    /// Something has changed or sounded that does not by itself.
    Answered,
    Sound,
    Visible {
        object: Option<String>,
    },
    /// The object's centre is near the target's surface. An object that has gone counts where it last was.
    Near {
        object: Option<String>,
        target: String,
        distance: Option<f32>,
    },
    /// The object's centre is near a position: by default, the one it was to be delivered to.
    At {
        object: Option<String>,
        position: Option<Point>,
        distance: Option<f32>,
    },
    AtRest {
        object: Option<String>,
    },
    /// The object has not fallen out of the world.
    AboveFloor {
        object: Option<String>,
    },
    /// The object has not come to rest under something that it fell through.
    Supported {
        object: Option<String>,
    },
    /// There is ground under the player, and it is one of the teleport surfaces if those are known to be the limit.
    OnGround,
    /// The player is not standing inside the object.
    Outside {
        object: Option<String>,
    },
    Not {
        condition: Box<Condition>,
    },
    All {
        conditions: Vec<Condition>,
    },
    Any {
        conditions: Vec<Condition>,
    },
}

impl Condition {
    /// The objects that it names.
    pub fn objects(&self) -> Vec<&str> {
        use Condition::*;
        match self {
            Finished | HandMoved { .. } | Teleported | Answered | Sound | OnGround => Vec::new(),
            Near { object, target, .. } => object.iter().chain([target]).map(String::as_str).collect(),
            Not { condition } => condition.objects(),
            All { conditions } | Any { conditions } => conditions.iter().flat_map(Self::objects).collect(),
            Pressed { object }
            | Released { object }
            | Delivered { object }
            | Moved { object, .. }
            | FollowsHand { object }
            | Changed { object }
            | Visible { object }
            | At { object, .. }
            | AtRest { object }
            | AboveFloor { object }
            | Supported { object }
            | Outside { object } => object.iter().map(String::as_str).collect(),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        use Condition::*;
        let it = self
            .objects()
            .first()
            .copied()
            .filter(|_| !matches!(self, Near { object: None, .. }))
            .unwrap_or("the object");
        let list = |conditions: &[Self], word| conditions.iter().map(Self::to_string).collect::<Vec<_>>().join(word);
        formatter.write_str(&match self {
            Finished => "the action is over".to_owned(),
            Pressed { .. } => format!("{it} is pressed"),
            Released { .. } => format!("{it} is let go"),
            Delivered { .. } => format!("{it} has been carried to its place"),
            HandMoved { .. } => "the hand moves".to_owned(),
            Teleported => "the player is moved".to_owned(),
            Moved { .. } => format!("{it} moves"),
            FollowsHand { .. } => format!("{it} follows the hand"),
            Changed { .. } => format!("{it} changes"),
            Answered => "something changes".to_owned(),
            Sound => "a sound plays".to_owned(),
            Visible { .. } => format!("{it} is visible"),
            Near { target, .. } => format!("{it} is at {target}"),
            At { position: Some([x, y, z]), .. } => format!("{it} is at ({x}, {y}, {z})"),
            At { .. } => format!("{it} is at its place"),
            AtRest { .. } => format!("{it} is at rest"),
            AboveFloor { .. } => format!("{it} is above the floor"),
            Supported { .. } => format!("{it} has not sunk through its support"),
            OnGround => "the player stands on the ground".to_owned(),
            Outside { .. } => format!("the player is outside {it}"),
            Not { condition } => format!("it is not so that {condition}"),
            All { conditions } => list(conditions, " and "),
            Any { conditions } => list(conditions, " or "),
        })
    }
}
