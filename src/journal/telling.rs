//! Steps in words, for progress lines, findings and replays.

use super::step::Step;
use crate::scene::flow::{Approach, Button, Flow, Input, Kind, Reach, Recipe, Stroke};
use crate::scene::inspection::Check;

impl Approach {
    fn pressing(self) -> String {
        let alone = Self { with: None, both: false, ..self };
        if let Some(button) = self.with {
            return format!(
                "{} while holding {}",
                alone.pressing(),
                Self { button: Some(button), ..alone }.button_in_words()
            );
        }
        if self.both {
            return format!("{}, and the same with the other hand", alone.pressing());
        }
        let hand = self.hand;
        match (self.input, self.button) {
            (Input::Gaze, None) => "keep looking".to_owned(),
            (Input::Gaze, Some(_)) => "select".to_owned(),
            (_, None) => "wait".to_owned(),
            (Input::Hands, Some(Button::Squeeze)) => format!("close the {hand} hand"),
            (Input::Hands, Some(_)) => format!("pinch with the {hand} hand"),
            (_, Some(Button::Trigger)) => format!("pull the {hand} trigger"),
            (_, Some(Button::Squeeze)) => format!("squeeze the {hand} grip"),
            (_, Some(Button::Primary)) => format!("press A or X on the {hand} controller"),
            (_, Some(Button::Secondary)) => format!("press B or Y on the {hand} controller"),
            (_, Some(Button::StickPress)) => format!("press the {hand} stick"),
            (_, Some(Button::StickForward)) => format!("push the {hand} stick forward"),
            (_, Some(Button::StickSideways)) => format!("push the {hand} stick sideways"),
            (_, Some(Button::StickBack)) => format!("pull the {hand} stick back"),
            (_, Some(Button::StickLeft)) => format!("push the {hand} stick left"),
        }
    }

    /// Such as "the right trigger".
    pub fn button_in_words(self) -> String {
        self.pressing()
            .split_once(' ')
            .map_or_else(String::new, |(_, button)| button.trim_start_matches("with ").to_owned())
    }

    /// Such as "Point at lamp and pull the right trigger".
    pub fn in_words(self, object: &str) -> String {
        match (self.input, self.reach, self.button) {
            (Input::Gaze, ..) => format!("Look at {object} and {}", self.pressing()),
            (_, Reach::Ray, _) => format!("Point at {object} and {}", self.pressing()),
            (_, Reach::Near, None) => format!("Touch {object} with the {} hand", self.hand),
            (_, Reach::Near, Some(_)) => format!("Reach for {object} and {}", self.pressing()),
        }
    }
}

impl Flow {
    pub fn in_words(&self) -> String {
        let object = self.object.as_deref().unwrap_or("the ground");
        let approach = self.recipe.map(|recipe| recipe.approach);
        match (self.kind, approach) {
            (Kind::Select | Kind::Poke, Some(approach)) => approach.in_words(object),
            (Kind::Select, None) => format!("Select {object}"),
            (Kind::Poke, None) => format!("Touch {object}"),
            (Kind::Manipulate, Some(approach)) => format!("{}, then carry it", approach.in_words(object)),
            (Kind::Manipulate, None) => format!("Pick up {object} and carry it"),
            (Kind::Fire, _) => {
                format!("Pick up {object} and {}", approach.map_or("fire it".to_owned(), Approach::pressing))
            }
            (Kind::Socket, _) => {
                format!("Pick up {object} and let it go at {}", self.target.as_deref().unwrap_or("its socket"))
            }
            (Kind::Use, _) => {
                let target = self.target.as_deref().unwrap_or("its target");
                match self.recipe.and_then(|recipe| recipe.stroke) {
                    Some(Stroke::Swing) => format!("Pick up {object} and strike {target} with it"),
                    Some(Stroke::Throw) => format!("Pick up {object} and throw it at {target}"),
                    Some(Stroke::Shot) => format!("Pick up {object} and fire it at {target}"),
                    None => format!("Pick up {object} and use it on {target}"),
                }
            }
            (Kind::Custom, _) if self.stretch().is_some() => {
                Step::Stretch { object: object.to_owned() }.in_words(|_| None)
            }
            (Kind::Custom, _) => format!("Take hold of {object} and move it through its range"),
            (Kind::Teleport, Some(approach)) => format!("{} to teleport", approach.in_words(object)),
            (Kind::Teleport, None) => format!("Teleport to {object}"),
            (Kind::Place, approach) => approach.unwrap_or_default().in_words("a surface of the real room"),
            (Kind::Global, approach) => approach.unwrap_or_default().in_words("nothing"),
        }
    }
}

impl Step {
    /// The object that it is aimed at, where the step itself names one.
    pub fn object(&self) -> Option<&str> {
        match self {
            Self::Probe { object, .. } | Self::Fire { object } | Self::Fit { object, .. } => Some(object),
            Self::Steer { object } | Self::Use { object, .. } | Self::Roam { surface: object } => Some(object),
            Self::Stretch { object } | Self::Meanwhile { object, .. } => Some(object),
            Self::Land { surface: object, .. } | Self::Agent { object, .. } => object.as_deref(),
            _ => None,
        }
    }

    /// `flow` looks up a flow by its id.
    pub fn in_words<'a>(&self, flow: impl Fn(&str) -> Option<&'a Flow>) -> String {
        match self {
            Self::Press { approach } => approach.in_words("nothing"),
            Self::Probe { object, approach } => approach.in_words(object),
            Self::Fire { object } => format!("Pick up {object} and press the other buttons"),
            Self::Fit { object, target } => Flow::new(Kind::Socket, Some(object), Some(target)).in_words(),
            Self::Steer { object } => format!("Pick up {object} and push the stick"),
            Self::Stretch { object } => format!("Take {object} in both hands and move them apart"),
            Self::Meanwhile { flow: id, object, approach } => {
                let held = flow(id).and_then(|flow| flow.object.as_ref()).unwrap_or(id);
                format!("{}, while the other hand holds {held} down", approach.in_words(object))
            }
            Self::Use { object, target, stroke } => {
                let recipe = Some(Recipe { stroke: Some(*stroke), ..Recipe::default() });
                Flow { recipe, ..Flow::new(Kind::Use, Some(object), Some(target)) }.in_words()
            }
            Self::Place { .. } => "Point at a surface of the real room and select".to_owned(),
            Self::Roam { surface } => format!("Teleport to the far parts of {surface}"),
            Self::Land { surface, approach } => approach.in_words(surface.as_deref().unwrap_or("the ground")),
            Self::Perform { flow: id, .. } => flow(id).map_or_else(|| format!("Perform {id}"), Flow::in_words),
            Self::Disturb { disturbance, .. } => {
                let words = disturbance.in_words();
                words[..1].to_uppercase() + &words[1..]
            }
            Self::Inspect { check, flow: id } => {
                let doing = id.as_ref().map_or("Leave VR and enter again".to_owned(), |id| {
                    flow(id).map_or_else(|| format!("Perform {id}"), Flow::in_words)
                });
                match check {
                    Check::View if id.is_none() => "Look all round".to_owned(),
                    Check::View | Check::LaterView => format!("{doing}, and look all round"),
                    Check::WindowFrames => format!("{doing}, with the window's animation frames held"),
                    Check::Rate => format!("{doing}, at 72 and at 120 frames a second"),
                    Check::Leak => format!("{doing}, many times over"),
                    Check::Jump => format!("{doing}, also after another item"),
                    Check::Landing | Check::OffCentre => {
                        format!("{doing}, from the middle of the play area and from its side")
                    }
                }
            }
            Self::Agent { agent, object: Some(object) } => format!("Run the agent \"{agent}\" on {object}"),
            Self::Agent { agent, object: None } => format!("Run the agent \"{agent}\""),
            Self::Wander { seconds, .. } => format!("Move and press at random for {seconds} s"),
        }
    }
}
