//! With a button down on an object: does it follow the hand, move under a constraint, or neither?

use glam::{Affine3A, Quat, Vec3};

use super::stance::Stance;
use super::tester::Tester;
use crate::motion::movement::level;
use crate::scene::catalog::Body;
use crate::scene::description::{point, vector};
use crate::scene::flow::{Change, Motion, Reach};
use crate::scene::frame::Handle;

/// How far the hand goes to see whether an object comes along, and how far the object then must.
const TRIAL_METRES: f32 = 0.22;
pub const FOLLOW_METRES: f32 = 0.15;
const TRIAL_RADIANS: f32 = 0.9;
const LAG_FRAMES: u32 = 15;
/// No push button goes in farther.
const KEY_TRAVEL_METRES: f32 = 0.05;

/// How an object's pose has changed. Growing and shrinking are left out, since hovering does that.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    pub shift: Vec3,
    pub turn: f32,
}

impl Movement {
    /// One number for both, counting a radian as a hand's breadth.
    pub fn size(&self) -> f32 {
        self.shift.length() + self.turn * 0.1
    }

    /// It went at least this share of the way that the hand did, in much the same direction.
    pub fn follows(&self, hand: Vec3, share: f32) -> bool {
        self.shift.length() >= hand.length() * share && self.shift.angle_between(hand) < 0.55
    }
}

/// A body's pose at one moment.
#[derive(Clone, Copy)]
pub struct Snapshot {
    mesh: Handle,
    /// In the mesh's own space, so that geometry which grows is not taken to move.
    centre: Vec3,
    pose: Affine3A,
}

impl Tester {
    pub fn snapshot(&self, body: &Body) -> Snapshot {
        let node = self.player.scene.node(body.lead());
        Snapshot {
            mesh: body.lead(),
            centre: self.player.scene.shapes.bounds(node.state.geometry).center(),
            pose: node.pose,
        }
    }

    pub fn movement(&self, Snapshot { mesh, centre, pose }: Snapshot) -> Movement {
        let node = self.player.scene.node(mesh);
        let rotation = |pose: &Affine3A| {
            Some(pose.to_scale_rotation_translation().1)
                .filter(|rotation| rotation.is_finite())
                .map_or(Quat::IDENTITY, Quat::normalize)
        };
        let difference = rotation(&pose).inverse() * rotation(&node.pose);
        let turn = 2.0 * difference.xyz().length().min(1.0).asin();
        Some(Movement { shift: node.pose.transform_point3(centre) - pose.transform_point3(centre), turn })
            .filter(|movement| movement.size().is_finite())
            .unwrap_or_default()
    }

    /// An item on a spring trails the hand. Waits while one has set out its way, until one has gone a share of it.
    pub async fn await_laggards(&mut self, snapshots: &[Snapshot], way: Vec3, share: f32) {
        for _ in 0..LAG_FRAMES {
            let gone = |snapshot: &Snapshot| self.movement(*snapshot).shift.dot(way) / way.length_squared();
            let is_on_its_way = |snapshot: &Snapshot| {
                let node = self.player.scene.node(snapshot.mesh);
                node.changed_since(Change::Transform, self.player.now() - 1) && gone(snapshot) > -share
            };
            if snapshots.iter().any(|snapshot| gone(snapshot) > share) || !snapshots.iter().any(is_on_its_way) {
                return;
            }
            self.player.frame().await;
        }
    }
}

pub enum Wiggle {
    Still,
    Moved,
    /// Something else went along with the hand.
    CaughtAnother,
}

/// Shakes the hand a little, then more, to see whether anything is attached to it.
pub async fn wiggle(tester: &mut Tester, body: &Body, stance: &Stance, moving: bool) -> Wiggle {
    let (approach, others) = (stance.approach, tester.bystanders(body, stance.approach));
    let twist = Motion::Turn(point(
        stance.aim.direction + if approach.reach == Reach::Near { Vec3::Y * 0.7 } else { Vec3::ZERO },
    ));
    // No two of the numbers are alike, so that no rail is at right angles to it.
    let way = Vec3::new(0.62, 0.53, 0.58);
    for (metres, frames) in [(0.03, 3), (0.11, 4)] {
        let mut legs = Vec::new();
        for side in [1.0, -1.0] {
            let snapshots: Vec<_> = std::iter::once(body).chain(&others).map(|body| tester.snapshot(body)).collect();
            let pose = tester.player.moved(approach, stance.engaged, twist, side * metres * 4.0);
            tester.player.glide(approach.hand, tester.player.shifted(pose, way * side * metres), frames).await;
            tester.player.wait(2).await;
            legs.push(snapshots.into_iter().map(|snapshot| tester.movement(snapshot)).collect::<Vec<_>>());
        }
        tester.player.glide(approach.hand, stance.engaged, frames).await;
        let to_and_fro = |index: usize| {
            legs[0][index].shift.dot(way) > metres * 0.3 && legs[1][index].shift.dot(way) < -metres * 0.3
        };
        if if moving { to_and_fro(0) } else { legs.iter().any(|leg| leg[0].size() > 0.004) } {
            return Wiggle::Moved;
        }
        if (1..=others.len()).any(to_and_fro) {
            return Wiggle::CaughtAnother;
        }
    }
    Wiggle::Still
}

/// Moves the hand a little way and back, and says whether the body came along.
pub async fn tugs(tester: &mut Tester, body: &Body, stance: &Stance) -> bool {
    tugged(tester, std::slice::from_ref(body), stance).await.is_some()
}

/// The same for several bodies: gives the index of the first that came along.
pub async fn tugged(tester: &mut Tester, bodies: &[Body], stance: &Stance) -> Option<usize> {
    let (hand, shift) = (stance.approach.hand, Vec3::Y * 0.03 - level(stance.aim.direction) * 0.03);
    let (from, mut followed) = (tester.player.pose(hand), vec![true; bodies.len()]);
    for (to, way) in [(tester.player.shifted(from, shift), shift), (from, -shift)] {
        let before: Vec<_> = bodies.iter().map(|body| tester.snapshot(body)).collect();
        tester.player.glide(hand, to, 3).await;
        tester.player.wait(2).await;
        tester.await_laggards(&before, way, 0.6).await;
        for (followed, before) in followed.iter_mut().zip(before) {
            *followed &= tester.movement(before).shift.dot(way) > way.length_squared() * 0.25;
        }
    }
    followed.iter().position(|&followed| followed)
}

pub enum Freedom {
    Free,
    Constrained(Motion),
}

/// The way a held body moves, and the node that holds all that moved with it.
pub struct Study {
    pub freedom: Freedom,
    pub root: Handle,
}

/// Up, toward the player and sideways, along the world's axes since rails mostly are.
pub fn axes(stance: &Stance) -> [Vec3; 3] {
    let back = -level(stance.aim.direction);
    let back = if back.x.abs() > back.z.abs() { Vec3::X * back.x.signum() } else { Vec3::Z * back.z.signum() };
    [Vec3::Y, back, Vec3::Y.cross(back)]
}

/// Makes one motion and undoes it. Gives the body's movement, if that ended when the hand's did.
async fn trial(tester: &mut Tester, body: &Body, stance: &Stance, motion: Motion, moving: bool) -> (Movement, Handle) {
    let hand = stance.approach.hand;
    let (from, before, since) = (tester.player.pose(hand), tester.snapshot(body), tester.player.now());
    let amount = if matches!(motion, Motion::Turn(_)) { TRIAL_RADIANS } else { TRIAL_METRES };
    tester.player.glide(hand, tester.player.moved(stance.approach, from, motion, amount), 10).await;
    let stopped = tester.await_rest(body, 3, if moving { 8 } else { 30 }).await;
    let (movement, scene) = (tester.movement(before), &tester.player.scene);
    let moved_too =
        |&node: &Handle| !scene.node(node).avatar && scene.node(node).changed_since(Change::Transform, since);
    let root = scene.lineage(body.lead()).take_while(moved_too).last().unwrap_or(body.lead());
    tester.player.glide(hand, from, 8).await;
    tester.await_rest(body, 3, if moving { 8 } else { 30 }).await;
    let came_back = tester.movement(before).shift.length() < movement.shift.length() * 0.35;
    (if stopped || came_back { movement } else { Movement::default() }, root)
}

/// Lets go and takes hold afresh. Some controls drop a hand that strays, and others measure from where it began.
pub(super) async fn regrip(tester: &mut Tester, body: &Body, stance: &mut Stance) {
    tester.push(stance.approach, false);
    tester.await_rest(body, 3, 40).await;
    *stance = tester.come_to(body, stance.approach, &[]).await;
    tester.engage(body, stance).await;
    tester.push(stance.approach, true);
    tester.await_rest(body, 8, 90).await;
}

/// Finds how a held body moves. `moving` is for one that moves by itself too, and `pressed` for a hold that lasts only
/// while the button is down.
pub async fn study(
    tester: &mut Tester,
    body: &Body,
    stance: &mut Stance,
    moving: bool,
    pressed: bool,
) -> Option<Study> {
    if !moving {
        tester.await_rest(body, 4, 120).await;
    }
    let axes = axes(stance);
    let turns = if stance.approach.reach == Reach::Near { axes.to_vec() } else { vec![stance.aim.direction] };
    let shifts = [1.0, -1.0]
        .into_iter()
        .flat_map(|side| (0..3).map(move |axis| (Motion::Shift(point(axes[axis] * side)), Some(axis))));
    let turns = turns.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| (Motion::Turn(point(axis)), None));
    let (mut followed, mut followed_rigidly) = ([false; 3], [false; 3]);
    let mut best: Option<(f32, Study)> = None;
    for (motion, axis) in shifts.chain(turns) {
        let (movement, root) = trial(tester, body, stance, motion, moving).await;
        let (Motion::Shift(direction) | Motion::Turn(direction)) = motion;
        let follows = axis.filter(|_| movement.follows(vector(direction) * TRIAL_METRES, FOLLOW_METRES / TRIAL_METRES));
        if let Some(axis) = follows {
            followed[axis] = true;
            // A joystick also goes two ways, but it tilts as it does.
            followed_rigidly[axis] |= moving || movement.turn < 0.25;
        }
        if followed == [true; 3] || followed_rigidly.iter().filter(|&&rigidly| rigidly).count() >= 2 {
            return Some(Study { freedom: Freedom::Free, root });
        }
        if !moving && movement.size() > best.as_ref().map_or(0.012, |(size, _)| size * 1.05) {
            best = Some((movement.size(), Study { freedom: Freedom::Constrained(motion), root }));
        }
        if moving && axis == Some(2) && followed == [false; 3]
            || tester.player.is_cut_off()
            || tester.player.body(&body.id).is_none()
        {
            break;
        }
        if pressed && !moving && follows.is_none() {
            regrip(tester, body, stance).await;
        }
    }
    let (size, study) = best?;
    let Freedom::Constrained(motion) = study.freedom else { return None };
    // The control: an object that rises under the pointer moves just as much with no button down.
    tester.push(stance.approach, false);
    tester.await_rest(body, 6, 90).await;
    let needs_button = trial(tester, body, stance, motion, false).await.0.size() < size * 0.5;
    (needs_button && !(pressed && size < KEY_TRAVEL_METRES && sinks(tester, body, stance, size).await)).then_some(study)
}

/// A key that is down only while it is pressed and pointed at also moves as the hand leaves it. The press alone moves
/// it as far, though. If so, the button is left down.
async fn sinks(tester: &mut Tester, body: &Body, stance: &Stance, travel: f32) -> bool {
    let before = tester.snapshot(body);
    tester.push(stance.approach, true);
    tester.await_rest(body, 8, 60).await;
    let sank = tester.movement(before).size() > travel * 0.7;
    tester.push(stance.approach, sank);
    sank
}
