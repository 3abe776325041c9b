//! Plays gestures.

use glam::{Quat, Vec3};

use super::Player;
use super::notice::DASH_FRAMES;
use crate::motion::gesture::{FINISH, Gesture, Move};
use crate::motion::posture::{Command, Posture};
use crate::motion::recording::{Edge, Mark, Movement, Placing, Recording};
use crate::scene::flow::{Approach, Change, Hand};
use crate::scene::frame::Handle;

/// No spring takes longer to bring an item along.
const LAG_FRAMES: u32 = 15;
/// A dash has ended when the player has been still for this long.
const ARRIVAL_FRAMES: u32 = 20;
/// An item this near its goal is there.
const DELIVERED_METRES: f32 = 0.01;
/// A longer way is walked, and a shorter one is made with the arm.
const ARM_METRES: f32 = 0.3;
const MOST_CORRECTIONS: u32 = 5;
/// An item that goes less than this share of the hand's way is not coming.
const COMING_SHARE: f32 = 0.2;
/// A shorter move along the ray says too little about how fast the ray reels.
const REEL_METRES: f32 = 0.02;
const FASTEST_REEL: f32 = 20.0;
/// The frames that the page needs to draw and hand over a picture.
const PICTURE_FRAMES: u32 = 4;
const GLANCE_FRAMES: u32 = 8;
/// The first button of a chord is down for this long before the second.
const CHORD_FRAMES: u32 = 4;

impl Player {
    pub async fn play(&mut self, gesture: Gesture<'_>) -> Recording {
        let mut recording = self.begin(gesture.approach, gesture.watched);
        self.play_on(&mut recording, gesture.moves).await;
        recording
    }

    /// Makes moves whose recording nobody needs.
    pub async fn make(&mut self, approach: Approach, watched: &[Handle], moves: &[Move]) {
        let mut recording = self.begin(approach, watched);
        for &each in moves {
            self.make_move(&mut recording, each).await;
        }
    }

    /// Starts a recording of whatever is played from now on.
    pub fn begin(&self, approach: Approach, watched: &[Handle]) -> Recording {
        let start = self.mark(approach, watched);
        let (marks, watched) = (vec![start.clone()], watched.to_vec());
        Recording { approach, watched, marks, end: start, edges: Vec::new(), before: Vec::new(), events: Vec::new() }
    }

    /// Plays more moves, and brings a recording up to date.
    pub async fn play_on(&mut self, recording: &mut Recording, moves: &[Move]) {
        for &each in moves {
            self.make_move(recording, each).await;
        }
        self.update(recording);
    }

    pub(super) fn mark(&self, approach: Approach, watched: &[Handle]) -> Mark {
        Mark {
            frame: self.now(),
            hand: self.pose(approach.hand),
            tip: self.tip(approach),
            world_from_tracking: self.footing.world_from_tracking,
            head: self.footing.in_tracking(self.posture).head.position,
            placings: watched.iter().map(|&mesh| self.placing(mesh)).collect(),
        }
    }

    pub fn placing(&self, mesh: Handle) -> Placing {
        let node = self.scene.node(mesh);
        // By the geometry that it first had, so that a stroke which grows is not taken to move.
        let geometry =
            node.first.map(|first| first.state.geometry).filter(|&id| id != 0).unwrap_or(node.state.geometry);
        let rotation = Some(node.pose.to_scale_rotation_translation().1).filter(|rotation| rotation.is_finite());
        // What hangs from a ray by a joint swings, and follows only with the point that it hangs by.
        let grip = self.attempt.grip.filter(|&(held, _)| held == mesh).map_or(Vec3::ZERO, |(_, way)| way);
        let rotation = rotation.map_or(Quat::IDENTITY, Quat::normalize);
        Placing {
            centre: node.pose.transform_point3(self.scene.shapes.bounds(geometry).center()) + rotation * grip,
            rotation,
            radius: node.radius,
            moved: node.changed[Change::Transform as usize],
        }
    }

    async fn make_move(&mut self, recording: &mut Recording, each: Move) {
        let (approach, lead) = (recording.approach, recording.watched.first().copied().unwrap_or_default());
        match each {
            Move::Glide(to, frames) => self.glide(approach.hand, to, frames).await,
            Move::Shift(by, frames) => {
                self.glide(approach.hand, self.shifted(self.pose(approach.hand), by), frames).await
            }
            Move::Travel { to, walk } => self.travel(approach.hand, to, walk).await,
            Move::Carry { to, offset } => self.carry(approach.hand, lead, to - offset).await,
            Move::Coast(by, frames) => {
                for _ in 0..frames {
                    self.glide(approach.hand, self.shifted(self.pose(approach.hand), by / frames as f32), 1).await;
                }
            }
            Move::Press => {
                if approach.with.is_some() {
                    self.push(Approach { button: approach.with, ..approach }, true);
                    self.wait(CHORD_FRAMES).await;
                }
                self.push(approach, true);
            }
            Move::Release => {
                self.push(approach, false);
                approach
                    .with
                    .into_iter()
                    .for_each(|held| self.push(Approach { button: Some(held), ..approach }, false));
            }
            Move::Wait(frames) => self.wait(frames).await,
            Move::Settle { quiet, most } => self.settle(quiet, most).await,
            Move::AwaitNews(patience) => {
                let since = self.now();
                if self.wait_until(patience, |player| player.history.stirred > since).await {
                    Box::pin(self.make_move(recording, FINISH)).await;
                }
            }
            Move::AwaitRest { quiet, most } => self.await_rest(lead, quiet, most).await,
            Move::AwaitFollower { way, share } => {
                let from = &recording.marks[recording.marks.len() - 1].placings;
                let is_settled = |player: &Self| {
                    let now = recording.watched.iter().map(|&mesh| player.placing(mesh));
                    let mut gone = from
                        .iter()
                        .zip(now)
                        .map(|(from, now)| (Movement::between(from, &now).share_of(way), now.moved));
                    gone.clone().any(|(gone, _)| gone > share)
                        || !gone.any(|(gone, moved)| moved == player.now() && gone > -share)
                };
                self.wait_until(LAG_FRAMES, is_settled).await;
            }
            Move::AwaitArrival(patience) => {
                let since = recording.began();
                let has_set_off =
                    |player: &Self| player.history.since(since).any(|begun| begun.change == Change::Viewer);
                if self.wait_until(patience, has_set_off).await {
                    self.wait_until(DASH_FRAMES + ARRIVAL_FRAMES, |player| {
                        player.now() > player.footing.moved + ARRIVAL_FRAMES
                    })
                    .await;
                }
            }
            Move::Mark => recording.marks.push(self.mark(approach, &recording.watched)),
        }
    }

    fn push(&mut self, approach: Approach, down: bool) {
        let buttons = &mut self.posture.hands[approach.hand as usize].buttons;
        if approach.button.is_none_or(|button| std::mem::replace(&mut buttons[button as usize], down) != down) {
            self.history.note_edge(Edge { frame: self.now(), released: !down }, approach.button.is_some());
        }
    }

    pub fn release_all(&mut self, hand: Hand) {
        if std::mem::take(&mut self.posture.hands[hand as usize].buttons).contains(&true) {
            self.history.note_edge(Edge { frame: self.now(), released: true }, true);
        }
    }

    async fn settle(&mut self, quiet: u32, most: u32) {
        let start = self.now();
        self.wait_until(most, |player| player.now() >= player.history.stirred.max(start) + quiet).await;
    }

    async fn await_rest(&mut self, mesh: Handle, quiet: u32, most: u32) {
        let start = self.now();
        self.wait_until(most, |player| player.now() >= player.placing(mesh).moved.max(start) + quiet).await;
    }

    /// Steers by where the item is, since toolkits differ in how it hangs from the hand.
    async fn carry(&mut self, hand: Hand, item: Handle, to: Vec3) {
        // Some rays reel an item in and out faster than the hand moves.
        let mut gain = 1.0;
        for round in 0..MOST_CORRECTIONS {
            let (from, (_, ray)) = (self.scene.node(item).centre, self.ray(hand));
            let error = to - from;
            if error.length() < DELIVERED_METRES || !error.is_finite() {
                break;
            }
            let shift = error.reject_from_normalized(ray) + error.project_onto_normalized(ray) / gain;
            let pose = self.shifted(self.pose(hand), shift);
            if round == 0 && error.length() > ARM_METRES {
                self.travel(hand, pose, true).await;
            } else {
                self.glide(hand, pose, 5).await;
            }
            self.await_rest(item, 2, 2 * LAG_FRAMES).await;
            let went = self.scene.node(item).centre - from;
            if went.length() < shift.length() * COMING_SHARE {
                break;
            }
            if shift.dot(ray).abs() > REEL_METRES {
                gain = (went.dot(ray) / shift.dot(ray)).clamp(1.0, FASTEST_REEL);
            }
        }
    }

    /// Takes a posture and comes back, and gives the view from there if `draw` is set. The head moves either way, so
    /// that a replay without pictures keeps the same time.
    pub async fn glance(&mut self, from: &Posture, draw: bool) -> Option<String> {
        let home = self.posture;
        self.glide_all(from, GLANCE_FRAMES).await;
        if draw {
            self.command(Command::Picture);
        }
        self.wait(PICTURE_FRAMES).await;
        self.glide_all(&home, GLANCE_FRAMES).await;
        self.picture.take()
    }
}
