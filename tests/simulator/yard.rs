//! An app of things that are used on other things, with sticks that move the player.

use ghosthand::scene::flow::Button;
use ghosthand::scene::frame::Handle;
use glam::{Quat, Vec3};

use super::app::{PLACES, facing, spot};
use super::browser::Script;
use super::stage::{Node, Stage};

/// Each of the first three is for the target of the same rank. The last takes both hands.
const ITEMS: [(&str, Vec3); 4] = [
    ("beater", Vec3::new(0.04, 0.04, 0.3)),
    ("ball", Vec3::splat(0.1)),
    ("gun", Vec3::splat(0.12)),
    ("trunk", Vec3::splat(0.5)),
];
const TARGETS: [&str; 3] = ["cymbal", "wall", "disc"];
const GLOW_FRAMES: u32 = 40;
const STEP_METRES: f32 = 0.03;

#[derive(Clone, Copy, Debug, Default)]
pub struct Yard {
    /// The place of the first item.
    pub start: usize,
    /// By how many radians the gun's barrel points beside the hand's ray.
    pub skew: f32,
    /// The share of the hand's speed that a thrown ball loses.
    pub drag: f32,
    /// This target notices nothing.
    pub deaf: Option<usize>,
    /// This direction of the left stick does nothing.
    pub stuck: Option<Button>,
}

struct Item {
    node: Handle,
    home: Vec3,
    hold: Option<(usize, Vec3)>,
    velocity: Vec3,
}

impl Yard {
    fn place(self, index: usize) -> usize {
        (self.start + index) % PLACES
    }

    pub fn start(self, stage: &mut Stage) -> Script {
        let mut items: Vec<_> = (ITEMS.iter().zip(0..))
            .map(|(&(name, size), index)| {
                let home = spot(self.place(2 * index), 1.6, 1.1);
                Item {
                    node: stage.add(Node::new(name, home, Quat::IDENTITY, size)),
                    home,
                    hold: None,
                    velocity: Vec3::ZERO,
                }
            })
            .collect();
        let targets = [0, 1, 2].map(|index| {
            let place = self.place(7 + 2 * index);
            stage.add(Node::new(TARGETS[index], spot(place, 4.0, 1.4), facing(place), Vec3::new(0.4, 0.4, 0.08)))
        });
        let (mut bullets, mut glows_until) = (Vec::<(Handle, Vec3, u32)>::new(), [0; 3]);
        let mut was_touching = [false; 3];
        Box::new(move |stage| {
            items.iter_mut().enumerate().for_each(|(index, item)| self.move_item(stage, item, index));
            if let Some((hand, _)) =
                items[2].hold.filter(|&(hand, _)| stage.controllers[hand].went_down(Button::Trigger))
            {
                let way = stage.controllers[hand].rotation * Quat::from_rotation_y(self.skew) * Vec3::NEG_Z * 0.08;
                bullets.push((
                    stage.add(Node::cube("bullet", stage.node(items[2].node).at, 0.02)),
                    way,
                    stage.frame + 20,
                ));
            }
            bullets.retain(|&(bullet, way, until)| {
                let is_over = stage.frame >= until;
                stage.edit(bullet).at += way;
                stage.edit(bullet).removed = is_over;
                !is_over
            });
            for (index, target) in targets.into_iter().enumerate() {
                let strikers = match index {
                    2 => bullets.iter().map(|&(bullet, ..)| bullet).collect(),
                    _ => Vec::from_iter((index == 0 || items[1].hold.is_none()).then_some(items[index].node)),
                };
                let is_touching = strikers.iter().any(|&node| stage.node(target).is_within(stage.node(node).at, 0.05));
                if !std::mem::replace(&mut was_touching[index], is_touching) && is_touching && self.deaf != Some(index)
                {
                    glows_until[index] = stage.frame + GLOW_FRAMES;
                }
                if stage.node(target).glows != (stage.frame < glows_until[index]) {
                    stage.edit(target).glows ^= true;
                }
            }
            self.walk(stage);
        })
    }

    fn move_item(self, stage: &mut Stage, item: &mut Item, index: usize) {
        let (at, hands) = (stage.node(item.node).at, stage.controllers);
        let grips = |hand: usize| hands[hand].is_down(Button::Squeeze) && hands[hand].touches(stage.node(item.node));
        let takes =
            |&hand: &usize| hands[hand].went_down(Button::Squeeze) && grips(hand) && (index != 3 || grips(1 - hand));
        item.hold = item.hold.filter(|&(hand, _)| hands[hand].is_down(Button::Squeeze));
        item.hold = item.hold.or([0, 1].into_iter().find(takes).map(|hand| (hand, at - hands[hand].at)));
        let to = match item.hold {
            Some((hand, offset)) => {
                item.velocity = (hands[hand].at + offset - at) * (1.0 - self.drag);
                hands[hand].at + offset
            }
            // The ball falls, to its stand or to the floor.
            None if index == 1 => {
                let ground =
                    if (at - item.home).with_y(0.0).length() < 0.2 && at.y >= item.home.y { item.home.y } else { 0.05 };
                item.velocity = if at.y <= ground { Vec3::ZERO } else { item.velocity - Vec3::Y * 9.8 / 3600.0 };
                (at + item.velocity).with_y((at.y + item.velocity.y).max(ground))
            }
            None => at,
        };
        if to != at {
            stage.edit(item.node).at = to;
        }
    }

    /// The left stick walks, and with the grip held, forward is up.
    fn walk(self, stage: &mut Stage) {
        let left = stage.controllers[0];
        let forward = if left.is_down(Button::Squeeze) { Vec3::Y } else { Vec3::NEG_Z };
        let ways = [
            (Button::StickForward, forward),
            (Button::StickBack, Vec3::Z),
            (Button::StickSideways, Vec3::X),
            (Button::StickLeft, Vec3::NEG_X),
        ];
        for (_, way) in ways.into_iter().filter(|&(button, _)| left.is_down(button) && self.stuck != Some(button)) {
            stage.rig += way * STEP_METRES;
        }
    }
}
