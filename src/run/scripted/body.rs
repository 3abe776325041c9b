//! What the player does with the whole body: sticks, both hands, walking, and leaving and entering VR.

use super::Script;
use super::protocol::{Place, Refusal, Way};
use crate::agents::disturbances::{come_back, leave};
use crate::evidence::judges::sieve::Question;
use crate::evidence::stretch::stretch;
use crate::journal::entry::Verdict;
use crate::journal::step::Step;
use crate::journal::symptom::FindingKind;
use crate::motion::gesture::{FINISH, Gesture, Move};
use crate::motion::posture::{FRAMES_PER_SECOND, Posture, facing, level};
use crate::motion::recording::effects;
use crate::scene::flow::{Approach, Effect, Kind};
use crate::scene::point::vector;

impl Script {
    /// Unlike a press, it is made where the hand is, and need not be answered.
    pub(super) async fn hold(&mut self, way: Way, frames: u32) -> Result<Vec<Effect>, Refusal> {
        let player = &mut self.cast.player;
        let approach = way.applied_to(Approach { input: player.input(), ..Approach::default() });
        let moves = &[Move::Press, Move::Wait(frames), Move::Release, FINISH];
        let recording = player.play(Gesture { approach, watched: &[], moves }).await;
        player.note_displacement();
        player.accept_displacement();
        Ok(effects(Question::new(Kind::Global, None).credible(&recording), &[]))
    }

    pub(super) async fn stretch(&mut self, name: &str) -> Result<(), Refusal> {
        if !self.held.is_empty() {
            return Err(Refusal::misuse("stretch() takes both hands. Call release() first."));
        }
        // That finds out how it is held.
        self.grab(name, Way::default()).await?;
        let item = self.held.last().map(|held| held.body.id.clone()).unwrap_or_default();
        self.release().await?;
        match stretch(&mut self.cast.player, &mut self.cast.items, &item).await {
            Ok(Some(_)) => Ok(()),
            _ => Err(Refusal::finding(
                FindingKind::Unresponsive,
                format!("{item} neither grows nor turns between two hands."),
            )),
        }
    }

    /// Head and hands go together: to a point, or to a step before an object. The player then stands there.
    pub(super) async fn walk_to(&mut self, place: &Place) -> Result<(), Refusal> {
        let (goal, short) = match place {
            Place::Point(point) => (vector(*point), 0.0),
            Place::Object(name) => (vector(self.read(name)?.position), 1.0),
        };
        let player = &mut self.cast.player;
        let (head, goal) = (player.posture().head.position, player.tracking_point(goal));
        let heading = level(goal - head);
        let (turn, feet) = (facing(heading), (goal - heading * short).with_y(0.0));
        player.standing = Posture::default();
        for pose in player.standing.poses_mut() {
            (pose.position, pose.rotation) = (turn * pose.position + feet, turn * pose.rotation);
        }
        let seconds = head.with_y(0.0).distance(feet).clamp(0.25, 30.0);
        player.glide_all(&player.standing.clone(), (seconds * FRAMES_PER_SECOND as f32) as u32).await;
        player.note_displacement();
        player.accept_displacement();
        Ok(())
    }

    pub(super) async fn leave_vr(&mut self) {
        self.held.clear();
        self.cast.player.busy_hand = None;
        crate::scene::flow::Hand::BOTH.into_iter().for_each(|hand| self.cast.player.release_all(hand));
        leave(&mut self.cast.player).await;
    }

    pub(super) async fn enter_vr(&mut self) -> Result<(), Refusal> {
        let (player, since) = (&mut self.cast.player, self.start.frame);
        if player.is_in_session() {
            return Err(Refusal::misuse("The app is in VR already. Call leaveVr() first."));
        }
        if !come_back(player).await {
            return Err(Refusal::finding(
                FindingKind::StopsWorking,
                "The app does not get back into VR, or draws nothing there.",
            ));
        }
        player.find_avatar(since).await;
        Ok(())
    }

    /// Time passes outside VR too.
    pub(super) async fn wait(&mut self, frames: u32) {
        let player = &mut self.cast.player;
        if player.is_in_session() { player.dwell(frames).await } else { player.wait(frames).await }
    }

    /// A step fails by its symptoms, as in a replay. One that cannot be taken would pass for ever, so that fails too.
    pub(super) async fn take(&mut self, step: &Step) -> Result<(), Refusal> {
        if self.cast.take(step).await == Verdict::Absent {
            let words = step.in_words(|id| self.cast.player.knowledge().flow(id).map(|known| &known.flow));
            return Err(Refusal::finding(
                FindingKind::Missing,
                format!("This step's object is not in the scene: {words}."),
            ));
        }
        Ok(())
    }
}
