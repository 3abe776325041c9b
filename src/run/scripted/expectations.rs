//! Claims about the scene, which are given simulated time to come true.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;

use super::names::{find, quoted, unknown};
use super::protocol::{Claim, Place, Refusal};
use super::{Script, frames};
use crate::journal::symptom::{FindingKind, Symptom};
use crate::report::text;
use crate::scene::description::vector;
use crate::scene::frame::Handle;
use crate::scene::live::{Node, Scene};

const DEFAULT_SECONDS: f32 = 5.0;
const NEAR_METRES: f32 = 0.1;
/// A shorter way is a physics engine settling.
const MOVED_METRES: f32 = 0.01;
/// Finding a name goes through the whole scene, which is too slow for every frame.
const FRAMES_PER_LOOK: u32 = 3;

#[derive(Clone, Copy, Default, PartialEq)]
struct Looks {
    shown: bool,
    material: u32,
    content: u32,
    geometry: u32,
}

impl Looks {
    fn of(node: &Node) -> Self {
        let state = node.state;
        let looks = Self { shown: true, material: state.material, content: state.content, geometry: state.geometry };
        if node.is_shown() { looks } else { Self::default() }
    }
}

/// How each node looked, and how far it had travelled, when the last gesture began.
pub struct Start {
    pub frame: u32,
    nodes: Vec<(Looks, f32)>,
}

impl Start {
    pub fn of(scene: &Scene) -> Self {
        Self { frame: scene.frame, nodes: scene.nodes().map(|(_, node)| (Looks::of(node), node.travelled)).collect() }
    }

    fn get(&self, node: Handle) -> (Looks, f32) {
        self.nodes.get(node as usize).copied().unwrap_or_default()
    }
}

/// Whether a claim holds now, and what is the case, in words that follow "but".
struct Observation {
    holds: bool,
    fact: String,
}

fn observed(holds: bool, if_so: &str, if_not: &str) -> Observation {
    Observation { holds, fact: if holds { if_so } else { if_not }.to_owned() }
}

/// The distance between two boxes, which is 0 where they touch.
pub fn gap(a: &Aabb, b: &Aabb) -> f32 {
    (a.mins - b.maxs).max(b.mins - a.maxs).max(Vec3::ZERO).length()
}

impl Script {
    /// A state is waited for. That something does not move or change is watched for the whole time.
    pub(super) async fn expect(
        &mut self,
        name: &str,
        claim: &Claim,
        negated: bool,
        within: Option<f32>,
    ) -> Result<(), Refusal> {
        let seconds = within.unwrap_or(DEFAULT_SECONDS);
        let deadline = self.cast.player.now() + frames(seconds)?;
        let awaited = !negated || matches!(claim, Claim::Move | Claim::Change);
        let Observation { holds, fact } = loop {
            let observation = self.observe(name, claim);
            let is_settled = observation
                .as_ref()
                .map_or_else(|refusal| refusal.kind.is_none(), |observation| observation.holds == awaited);
            if is_settled || self.cast.player.now() >= deadline || self.mishaps.any() {
                break observation?;
            }
            self.cast.player.wait(FRAMES_PER_LOOK).await;
            self.cast.player.survey();
        };
        if holds != negated {
            return Ok(());
        }
        let (not, limit) = (if negated { "not " } else { "" }, text::duration(seconds.into()));
        let message = format!("Expected {} {not}to {} within {limit}, but {fact}.", quoted(name), in_words(claim));
        let object = self.read(name).ok().map(|seen| seen.id);
        Err(Symptom::new(FindingKind::Assertion, object.as_deref(), message).into())
    }

    fn nodes_of(&self, name: &str) -> Result<Vec<Handle>, Refusal> {
        let player = &self.cast.player;
        find(player, name).map(|named| named.nodes).ok_or_else(|| unknown(player, name))
    }

    /// The box around what is there of a place.
    fn bounds_of(&self, place: &Place) -> Result<Option<Aabb>, Refusal> {
        let scene = &self.cast.player.scene;
        Ok(match place {
            Place::Point(point) => Some(Aabb::new(vector(*point), vector(*point))),
            Place::Object(name) => {
                let mut nodes = self.nodes_of(name)?;
                nodes.retain(|&node| scene.node(node).is_shown() || scene.node(node).is_tangible());
                (!nodes.is_empty()).then(|| scene.bounds(&nodes))
            }
        })
    }

    fn observe(&self, name: &str, claim: &Claim) -> Result<Observation, Refusal> {
        let (scene, nodes) = (&self.cast.player.scene, self.nodes_of(name)?);
        let is_shown = nodes.iter().any(|&node| scene.node(node).is_shown());
        Ok(match claim {
            Claim::Move => {
                let ways = nodes.iter().map(|&node| scene.node(node).travelled - self.start.get(node).1);
                let metres = ways.fold(0.0, f32::max);
                let moved = format!("it has moved {metres:.2} m since the last gesture began");
                observed(metres >= MOVED_METRES, &moved, "it has not moved since the last gesture began")
            }
            Claim::Change => observed(
                nodes.iter().any(|&node| Looks::of(scene.node(node)) != self.start.get(node).0),
                "it looks different from when the last gesture began",
                "it looks as it did when the last gesture began",
            ),
            Claim::BeVisible => observed(is_shown, "it is visible", "it is hidden or not in the scene"),
            Claim::BeGone => observed(!is_shown, "it is hidden or not in the scene", "it is still visible"),
            Claim::HaveText { text: wanted } | Claim::ContainText { text: wanted } => {
                let (text, wanted) = (self.read(name)?.text, wanted.split_whitespace().collect::<Vec<_>>().join(" "));
                let words = text.as_deref().unwrap_or_default();
                let holds =
                    if matches!(claim, Claim::HaveText { .. }) { words == wanted } else { words.contains(&wanted) };
                Observation {
                    holds,
                    fact: text.map_or("it has no text".to_owned(), |text| format!("it reads {text:?}")),
                }
            }
            Claim::HaveColor { colour: wanted } => {
                let digits =
                    wanted.strip_prefix('#').filter(|digits| digits.chars().all(|digit| digit.is_ascii_hexdigit()));
                if digits.is_none_or(|digits| digits.len() != 6) {
                    return Err(Refusal::misuse(format!(
                        "A colour is written as \"#rrggbb\", not {}.",
                        quoted(wanted)
                    )));
                }
                let colour = self.read(name)?.color;
                let holds = colour.as_ref().is_some_and(|colour| colour.eq_ignore_ascii_case(wanted));
                Observation {
                    holds,
                    fact: colour.map_or("it shows no colour".to_owned(), |colour| format!("it is {colour}")),
                }
            }
            Claim::BeNear { place, metres } => {
                match self.bounds_of(&Place::Object(name.to_owned()))?.zip(self.bounds_of(place)?) {
                    Some((own, other)) => {
                        let apart = gap(&own, &other);
                        let fact = format!("they are {apart:.2} m apart");
                        Observation { holds: apart <= metres.unwrap_or(NEAR_METRES), fact }
                    }
                    None => Observation { holds: false, fact: "one of them is hidden or not in the scene".to_owned() },
                }
            }
        })
    }
}

fn in_words(claim: &Claim) -> String {
    match claim {
        Claim::Move => "move".to_owned(),
        Claim::Change => "change".to_owned(),
        Claim::BeVisible => "be visible".to_owned(),
        Claim::BeGone => "be gone".to_owned(),
        Claim::HaveText { text } => format!("have the text {text:?}"),
        Claim::ContainText { text } => format!("contain the text {text:?}"),
        Claim::HaveColor { colour } => format!("have the colour {colour}"),
        Claim::BeNear { place: Place::Object(name), .. } => format!("be near {}", quoted(name)),
        Claim::BeNear { place: Place::Point(point), .. } => format!("be near {}", text::coordinates(*point)),
    }
}
