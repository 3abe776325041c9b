//! Compares the scene with how it was, and says what the app did in between.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};

use super::tester::Tester;
use crate::scene::flow::{Approach, Change, Effect, Kind};
use crate::scene::frame::{Handle, NodeState, flags};
use crate::scene::live::{NODE_CHANGES, Node, farthest_shift};
use crate::scene::naming::{family, plain_label};

/// A shorter movement is a physics engine settling.
const NOTICEABLE_METRES: f32 = 0.006;
/// What changed within this many frames before a watch began was changing anyway.
const RESTLESS_FRAMES: u32 = 3;
/// A pooled bullet is not made but put here, this near the hand.
const MUZZLE_METRES: f32 = 0.4;
const BILLBOARD_METRES: f32 = 0.3;
const MOST_EFFECTS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Mark {
    state: NodeState,
    pose: Affine3A,
    travelled: f32,
    restless: [bool; NODE_CHANGES.len()],
}

impl Mark {
    fn was_shown(&self) -> bool {
        self.state.flags & (flags::PRESENT | flags::VISIBLE) == flags::PRESENT | flags::VISIBLE
    }
}

/// An effect, and the node that showed it.
#[derive(Clone, Debug)]
pub struct Sign {
    pub node: Option<Handle>,
    pub effect: Effect,
    /// It began right as a button went down or up.
    pub prompt: bool,
}

pub struct Watch {
    pub frame: u32,
    marks: Vec<Mark>,
    viewer: Affine3A,
    viewer_restless: bool,
    pub approach: Approach,
}

impl Watch {
    pub fn start(tester: &mut Tester, approach: Approach) -> Self {
        let player = &tester.player;
        tester.noise.forget_the_still(&player.scene);
        let lately = player.now().saturating_sub(RESTLESS_FRAMES);
        let mark = |(_, node): (Handle, &Node)| Mark {
            state: node.state,
            pose: node.pose,
            travelled: node.travelled,
            restless: node.changed.map(|at| at > lately),
        };
        let marks = player.scene.nodes().map(mark).collect();
        Self {
            frame: player.now(),
            marks,
            viewer: player.world_from_tracking,
            viewer_restless: player.viewer_moved > lately,
            approach,
        }
    }

    fn mark(&self, handle: Handle) -> Mark {
        self.marks.get(handle as usize).copied().unwrap_or_default()
    }

    /// The node was moving by itself when the watch began.
    pub fn was_moving(&self, tester: &Tester, handle: Handle) -> bool {
        self.mark(handle).restless[Change::Transform as usize]
            || tester.noise.covers(&tester.player.scene, handle, Change::Transform)
    }

    /// How far the app has moved the player's head across the world.
    pub fn viewer_shift(&self, tester: &Tester) -> Vec3 {
        let player = &tester.player;
        if self.viewer_restless {
            Vec3::ZERO
        } else {
            player.head() - self.viewer.transform_point3(player.controls.head.position)
        }
    }

    /// All that has happened since the start and does not happen by itself, lasting things first.
    pub fn all_signs(&self, tester: &Tester) -> Vec<Sign> {
        let player = &tester.player;
        let mut signs = Vec::new();
        for (handle, node) in player
            .scene
            .nodes()
            .filter(|(_, node)| node.changed.iter().any(|&at| at > self.frame) && node.is_drawn() && !node.avatar)
        {
            for (change, passing) in self.changes_of(tester, handle, node) {
                // One from a pool is as nameless as one that is new.
                let made = change == Change::Spawn && (node.born > self.frame || self.mark(handle).was_shown());
                let object = if made { plain_label(node) } else { player.catalog.label(&player.scene, handle) };
                let prompt = node.prompted > self.frame;
                signs.push(Sign { node: Some(handle), effect: Effect { object, change, passing }, prompt });
            }
        }
        let heard = player
            .happenings
            .iter()
            .rev()
            .take_while(|(at, ..)| *at > self.frame)
            .filter(|(.., name)| !tester.noise.covers_sound(name));
        let other = |object: &str, change, prompt| Sign {
            node: None,
            prompt,
            effect: Effect {
                object: object.to_owned(),
                change,
                passing: matches!(change, Change::Sound | Change::Haptic),
            },
        };
        signs.extend(heard.map(|(at, change, name)| other(name, *change, player.scene.follows_button(*at))));
        if !self.viewer_restless && !self.viewer.abs_diff_eq(player.world_from_tracking, 0.03) {
            signs.push(other("player", Change::Viewer, true));
        }
        signs.retain(|sign| !tester.recurring.covers(&sign.effect));
        signs.sort_by_key(|sign| sign.effect.passing);
        signs
    }

    /// The signs that neither the button's effect in empty space nor the pointer's own cursor and highlight explain.
    pub fn signs(&self, tester: &Tester, target: &[Handle]) -> Vec<Sign> {
        let (scene, (origin, direction)) = (&tester.player.scene, tester.player.ray(self.approach.hand));
        let globals = tester.knowledge.flows.iter().map(|known| &known.flow).filter(|flow| flow.kind == Kind::Global);
        let anywhere: Vec<_> = globals
            .flat_map(|flow| {
                flow.effects.iter().map(|effect| (flow.recipe.and_then(|recipe| recipe.approach.button), effect))
            })
            .collect();
        let is_global = |sign: &Sign| {
            anywhere.iter().any(|&(button, effect)| {
                let debris = |node: &Node| {
                    effect.change == Change::Spawn
                        && node.born > tester.noise.since
                        && plain_label(node) == effect.object
                };
                let same = button == self.approach.button
                    && effect.change == sign.effect.change
                    && family(&effect.object) == family(&sign.effect.object);
                same || sign.node.is_some_and(|node| {
                    debris(scene.node(node)) && (button == self.approach.button || sign.effect.change != Change::Spawn)
                })
            })
        };
        let is_cursor = |sign: &Sign| {
            let on_ray = |node: Handle| {
                !target.contains(&node)
                    && (scene.node(node).centre - origin).reject_from_normalized(direction).length() < 0.07
            };
            sign.effect.passing
                && matches!(sign.effect.change, Change::Visibility | Change::Transform)
                && sign.node.is_some_and(on_ray)
        };
        let is_glow = |sign: &Sign| {
            let drifts_by = |node: Handle| {
                tester.noise.glows_in_passing(scene.node(node))
                    && (!target.contains(&node) || scene.cast_at(node, origin, direction).is_none())
            };
            sign.effect.change == Change::Material && sign.node.is_some_and(drifts_by)
        };
        let mut signs = self.all_signs(tester);
        signs.retain(|sign| !is_global(sign) && !is_cursor(sign) && !is_glow(sign));
        signs
    }

    /// Each change to one node, and whether it is over again.
    fn changes_of(&self, tester: &Tester, handle: Handle, node: &Node) -> Vec<(Change, bool)> {
        let (scene, mark) = (&tester.player.scene, self.mark(handle));
        let happened = |change: Change| {
            node.changed_since(change, self.frame)
                && !mark.restless[change as usize]
                && !tester.noise.covers(scene, handle, change)
        };
        if mark.state.flags & flags::PRESENT == 0 {
            return Vec::from_iter(
                (happened(Change::Spawn) || happened(Change::Visibility)).then_some((Change::Spawn, !node.is_shown())),
            );
        }
        if happened(Change::Removal) {
            return vec![(Change::Removal, node.is_shown())];
        }
        if happened(Change::Visibility) {
            return vec![(Change::Visibility, node.is_shown() == mark.was_shown())];
        }
        if !node.is_shown() {
            return Vec::new();
        }
        let tip = tester.player.tip(self.approach);
        if self.was_moving(tester, handle)
            && node.jump.is_some_and(|(at, to)| at > self.frame && to.distance(tip) < MUZZLE_METRES)
        {
            return vec![(Change::Spawn, true)];
        }
        let moved = node.state.geometry != 0
            && node.travelled - mark.travelled >= NOTICEABLE_METRES
            && !(tester.noise.faces_the_player(handle) && only_turned(&mark.pose, &node.pose));
        let shift = farthest_shift(&mark.pose, &node.pose, &scene.shapes.bounds(node.state.geometry));
        let changes = [
            (Change::Transform, moved, shift < NOTICEABLE_METRES),
            (Change::Parent, true, node.state.parent == mark.state.parent),
            (Change::Material, true, node.state.material == mark.state.material),
            (
                Change::Content,
                true,
                (node.state.content, node.state.geometry) == (mark.state.content, mark.state.geometry),
            ),
        ];
        changes
            .into_iter()
            .filter(|&(change, counts, _)| counts && happened(change))
            .map(|(change, _, passing)| (change, passing))
            .collect()
    }

    /// The objects that were moving when the watch began and have now stopped: how a second press switches a fan off.
    pub fn stopped(&self, tester: &Tester) -> Vec<Sign> {
        let (player, lately) = (&tester.player, tester.player.now().saturating_sub(2 * RESTLESS_FRAMES));
        let stopped = player.scene.tangible().filter(|&(handle, node)| {
            self.mark(handle).restless[Change::Transform as usize] && !node.changed_since(Change::Transform, lately)
        });
        stopped
            .map(|(handle, _)| Sign {
                node: Some(handle),
                prompt: false,
                effect: Effect {
                    object: player.catalog.label(&player.scene, handle),
                    change: Change::Transform,
                    passing: false,
                },
            })
            .collect()
    }
}

/// It has kept its size, and about its place: a part of a billboard swings a little round the middle.
fn only_turned(from: &Affine3A, to: &Affine3A) -> bool {
    let growth = to.matrix3.determinant() / from.matrix3.determinant();
    from.translation.distance(to.translation) < BILLBOARD_METRES && (growth - 1.0).abs() < 0.01
}

/// Engines pulse the controller on hover and on any press, so a pulse alone shows nothing.
pub fn is_answer(signs: &[Sign]) -> bool {
    signs.iter().any(|sign| sign.effect.change != Change::Haptic)
}

pub fn has_lasting(signs: &[Sign]) -> bool {
    signs.iter().any(|sign| !sign.effect.passing)
}

/// Something that had lasted is as it was before again.
pub fn has_undone(signs: &[Sign], effects: &[Effect]) -> bool {
    let is_over = |effect: &Effect| signs.iter().any(|sign| sign.effect.passing && same_effect(&sign.effect, effect));
    effects.iter().any(|effect| !effect.passing && is_over(effect))
}

pub fn same_effect(a: &Effect, b: &Effect) -> bool {
    a.change == b.change
        && a.change != Change::Haptic
        && (a.object == b.object || a.change == Change::Spawn && family(&a.object) == family(&b.object))
}

pub fn overlaps(signs: &[Sign], effects: &[Effect]) -> bool {
    signs.iter().any(|sign| effects.iter().any(|effect| same_effect(&sign.effect, effect)))
}

/// The signs as they are stored: each once, and not too many.
pub fn effects(signs: &[Sign]) -> Vec<Effect> {
    let mut seen = BTreeSet::new();
    signs
        .iter()
        .map(|sign| &sign.effect)
        .filter(|effect| seen.insert((&effect.object, effect.change)))
        .take(MOST_EFFECTS)
        .cloned()
        .collect()
}
