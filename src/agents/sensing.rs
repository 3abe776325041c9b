//! Whether a condition holds in the current frame.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::condition::Condition;
use super::definition::Parameters;
use crate::evidence::judges::sieve::Question;
use crate::motion::player::{Cue, Player};
use crate::motion::posture::JUMP_METRES;
use crate::motion::recording::{Movement, Recording};
use crate::scene::catalog::Body;
use crate::scene::description::{Rest, vector};
use crate::scene::flow::{Approach, Button, Change, Hand, Kind};
use crate::scene::live::{NODE_CHANGES, farthest_shift};

/// The state that changes are measured from.
#[derive(Clone)]
pub struct Moment {
    pub frame: u32,
    /// The lead mesh's pose and centre, for each object that the net names.
    poses: BTreeMap<String, (Affine3A, Vec3)>,
    hands: [Vec3; 2],
    viewer: Affine3A,
    /// Of nothing so far.
    recording: Recording,
}

/// What a net knows besides the scene.
pub struct Senses {
    pub subject: Option<String>,
    pub parameters: Parameters,
    /// The objects that the net names, as they last were in the scene.
    pub bodies: BTreeMap<String, Option<Body>>,
    pub home: Option<Vec3>,
    /// The teleport surfaces, if landing anywhere else is known to be refused.
    pub limits: Option<Vec<Body>>,
    pub finished: bool,
}

impl Senses {
    pub fn moment(&mut self, player: &Player) -> Moment {
        for (id, body) in &mut self.bodies {
            *body = player.body(id).or(body.take());
        }
        let pose = |body: &Body| (player.scene.node(body.lead()).pose, player.scene.node(body.lead()).centre);
        Moment {
            frame: player.now(),
            poses: self.bodies.iter().filter_map(|(id, body)| Some((id.clone(), pose(body.as_ref()?)))).collect(),
            hands: [Hand::Left, Hand::Right]
                .map(|hand| player.world_from_tracking().transform_point3(player.pose(hand).position)),
            viewer: player.world_from_tracking(),
            recording: player.begin(Approach { button: Some(Button::Trigger), ..Approach::default() }, &[]),
        }
    }

    fn body(&self, object: &Option<String>) -> Option<(&String, &Body)> {
        let (id, body) = self.bodies.get_key_value(object.as_ref().or(self.subject.as_ref())?)?;
        Some((id, body.as_ref()?))
    }

    /// `enabled` is when the transition got its tokens, and `since` when its sensor fired; for a sensor they are one.
    pub fn holds(
        &self,
        condition: &Condition,
        player: &Player,
        now: &Moment,
        since: &Moment,
        enabled: &Moment,
    ) -> bool {
        use Condition::*;
        let scene = &player.scene;
        let threshold = |distance: &Option<f32>| distance.unwrap_or(self.parameters.distance());
        let cue = |object, wanted: fn(&Cue) -> bool| {
            let cues = player.attempt.cues.iter().rev().take_while(|(at, ..)| *at >= since.frame);
            self.body(object)
                .is_some_and(|(_, body)| cues.into_iter().any(|(_, id, cue)| *id == body.id && wanted(cue)))
        };
        let last_place = |body: &Body, wanted: fn(&Cue) -> Option<Vec3>| {
            player.attempt.cues.iter().rev().filter(|(_, id, _)| *id == body.id).find_map(|(.., cue)| wanted(cue))
        };
        let rest = |body: &Body| {
            let from = last_place(body, |cue| if let Cue::Released(from) = cue { Some(*from) } else { None });
            player.rest_of(body, from.unwrap_or(player.centre(body)), self.home.unwrap_or(player.centre(body)))
        };
        let hand_shift = |from: &Moment| {
            [0, 1]
                .map(|side| now.hands[side] - from.hands[side])
                .into_iter()
                .max_by(|a, b| a.length().total_cmp(&b.length()))
                .unwrap_or_default()
        };
        let on =
            |object, test: &dyn Fn(&String, &Body) -> bool| self.body(object).is_some_and(|(id, body)| test(id, body));
        let feet = player.head().with_y(player.floor_level());
        match condition {
            Finished => self.finished,
            Pressed { object } => {
                let reached = |body: &Body| {
                    Hand::BOTH.iter().map(|&hand| player.ray(hand)).any(|(origin, direction)| {
                        scene.gap(&body.meshes, origin) <= self.parameters.hand_radius()
                            || scene.cast_among(&body.meshes, origin, direction).is_some()
                    })
                };
                cue(object, |cue| matches!(cue, Cue::Pressed)) && on(object, &|_, body| reached(body))
            }
            Released { object } => cue(object, |cue| matches!(cue, Cue::Released(_))),
            Delivered { object } => cue(object, |cue| matches!(cue, Cue::Delivered(_))),
            HandMoved { distance } => hand_shift(since).length() >= threshold(distance),
            Teleported => {
                player.viewer_moved() + 10 == now.frame
                    && now.viewer.translation.distance(since.viewer.translation) > JUMP_METRES
            }
            Moved { object, distance } => on(object, &|id, body| {
                let node = scene.node(body.lead());
                since.poses.get(id).is_some_and(|(pose, _)| {
                    farthest_shift(pose, &node.pose, &scene.shapes.bounds(node.state.geometry)) >= threshold(distance)
                })
            }),
            FollowsHand { object } => on(object, &|id, body| {
                let (hand, shift) = (
                    hand_shift(enabled),
                    enabled.poses.get(id).map_or(Vec3::ZERO, |&(_, centre)| scene.node(body.lead()).centre - centre),
                );
                Movement { shift, turn: 0.0 }.follows(hand, 0.6)
            }),
            Changed { object } => on(object, &|_, body| {
                body.meshes
                    .iter()
                    .any(|&mesh| NODE_CHANGES.iter().any(|&change| scene.node(mesh).changed_since(change, since.frame)))
            }),
            Answered => {
                let mut recording = since.recording.clone();
                player.update(&mut recording);
                Question::new(Kind::Global, None).credible(&recording).iter().any(|event| event.effect.is_evidence())
            }
            Sound => player.has_begun(Change::Sound, since.frame),
            Visible { object } => on(object, &|_, body| body.meshes.iter().any(|&mesh| scene.node(mesh).is_shown())),
            Near { object, target, distance } => on(object, &|_, body| {
                self.body(&Some(target.clone()))
                    .is_some_and(|(_, target)| scene.gap(&target.meshes, player.centre(body)) <= threshold(distance))
            }),
            At { object, position, distance } => on(object, &|_, body| {
                let place = position
                    .map(vector)
                    .or_else(|| last_place(body, |cue| if let Cue::Delivered(to) = cue { Some(*to) } else { None }));
                place.is_some_and(|place| player.centre(body).distance(place) <= threshold(distance))
            }),
            AtRest { object } => on(object, &|_, body| {
                !scene.node(body.lead()).changed_since(Change::Transform, now.frame.saturating_sub(6))
            }),
            AboveFloor { object } => on(object, &|_, body| rest(body) != Rest::Falls),
            Supported { object } => on(object, &|_, body| rest(body) != Rest::Sinks),
            OnGround => player.stands_on(self.limits.as_deref()),
            Outside { object } => on(object, &|_, body| !scene.encloses(&body.meshes, feet + Vec3::Y * 0.5)),
            Not { condition } => !self.holds(condition, player, now, since, enabled),
            All { conditions } => conditions.iter().all(|condition| self.holds(condition, player, now, since, enabled)),
            Any { conditions } => conditions.iter().any(|condition| self.holds(condition, player, now, since, enabled)),
        }
    }
}
