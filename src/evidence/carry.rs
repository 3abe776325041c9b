//! Picking an item up, carrying it and letting it go.

use glam::Vec3;

use super::hold::{tugged, tugs};
use super::stance::Stance;
use super::tester::Tester;
use super::watch::{Sign, Watch};
use crate::motion::movement::level;
use crate::motion::player::Cue;
use crate::scene::catalog::Body;
use crate::scene::description::{Release, Rest, SceneObject, vector};
use crate::scene::flow::{Approach, Input, Kind};

/// An item this far under the floor is not coming back.
const LOST_METRES: f32 = 1.0;
/// The height from which an item is dropped to see how it comes to rest.
pub const DROP_METRES: f32 = 0.15;

/// A fingertip takes an item this far along as the pinch opens.
const OPENING_METRES: f32 = 0.045;

/// An item in the hand.
pub struct Held {
    pub body: Body,
    pub stance: Stance,
    /// It stays in the hand with the button up.
    pub toggled: bool,
}

impl Tester {
    /// How an item is known to be picked up.
    pub fn grab_approach(&self, item: &str) -> Option<Approach> {
        self.knowledge.flow_on(Kind::Manipulate, item)?.flow.recipe.map(|recipe| recipe.approach)
    }

    pub fn is_lost(&self, body: &Body) -> bool {
        let home = self.homes.get(&body.id).map_or(f32::INFINITY, |home| home.y);
        self.player.centre(body).y < self.player.floor_level().min(home) - LOST_METRES
    }

    /// The item sits in a receptacle that will not give it back.
    pub fn is_jammed(&self, item: &str) -> bool {
        self.seated.iter().any(|(seat, seated)| seated == item && self.jammed.contains(seat))
    }

    /// An item that lies straight under its known place may have fallen through its support as the scene began.
    /// That place stays its home, where dropping it will tell.
    pub fn note_fallen(&mut self, items: &[SceneObject]) {
        for object in items {
            let Some((body, home)) = self.player.body(&object.id).zip(object.position.map(vector)) else { continue };
            let fall = home - self.player.centre(&body);
            let is_supported =
                || self.player.support(&body, home).is_some_and(|top| home.y - top.point.y < fall.y / 2.0);
            if fall.y > DROP_METRES && fall.with_y(0.0).length() < DROP_METRES && is_supported() {
                self.homes.insert(body.id.clone(), home);
                self.revise(&body.id, |known| (known.position, known.size) = (object.position, object.size));
                if self.is_lost(&body) && self.player.support(&body, home - fall).is_none() {
                    self.fallen.insert(body.id);
                }
            }
        }
    }

    /// Tries once to pick an item up. Failing that, gives what the app did when the button went down.
    pub async fn try_take(&mut self, body: &Body, approach: Approach, used: &mut Vec<Vec3>) -> Result<Held, Vec<Sign>> {
        self.await_rest(body, 1, 60).await;
        self.homes.entry(body.id.clone()).or_insert(self.player.centre(body));
        let stance = self.come_to(body, approach, used).await;
        used.push(stance.aim.direction);
        self.engage(body, &stance).await;
        let (watch, mut others) = (Watch::start(self, approach), self.bystanders(body, approach));
        others.retain(|other| self.has_flow(Kind::Manipulate, &other.id));
        let toggled =
            self.player.catalog.object(&body.id).is_some_and(|object| object.release == Some(Release::Toggle));
        self.push(approach, true);
        self.player.wait(5).await;
        if toggled {
            self.push(approach, false);
        }
        self.await_rest(body, 3, 40).await;
        let reaction = watch.signs(self, &body.meshes);
        let caught = tugged(self, &[std::slice::from_ref(body), &others].concat(), &stance).await;
        if let Some(other) = caught.filter(|&index| index > 0).map(|index| others[index - 1].clone()) {
            self.set_aside(&Held { body: other, stance, toggled }).await;
            return Err(Vec::new());
        }
        if caught.is_none() && !self.lifts(body, &stance).await {
            self.push(approach, false);
            self.player.wait(3).await;
            self.disengage(&stance).await;
            return Err(reaction);
        }
        self.seated.retain(|_, item| *item != body.id);
        Ok(Held { body: body.clone(), stance, toggled })
    }

    /// Moves an item that came along instead of the wanted one out of the way.
    async fn set_aside(&mut self, held: &Held) {
        let (at, home) = (self.player.centre(&held.body), self.home_of(&held.body));
        let aside = at + level(held.stance.aim.direction).cross(Vec3::Y) * 0.4 + Vec3::Y * 0.05;
        self.seated.retain(|_, item| *item != held.body.id);
        self.carry(held, if home.distance(at) > 0.35 { home } else { aside }).await;
        self.let_go(held).await;
        self.withdraw(held).await;
    }

    /// A longer pull, for an item that lags or has a dead zone.
    async fn lifts(&mut self, body: &Body, stance: &Stance) -> bool {
        let (before, shift) = (self.snapshot(body), Vec3::Y * 0.1 - level(stance.aim.direction) * 0.12);
        self.player.shift(stance.approach.hand, shift, 8).await;
        self.player.wait(10).await;
        let followed = self.movement(before).shift.dot(shift) > shift.length_squared() * 0.3;
        self.player.glide(stance.approach.hand, stance.engaged, 6).await;
        followed
    }

    /// Picks up an item that is known to be grabbable.
    pub async fn take(&mut self, item: &str) -> Option<Held> {
        let approach = self.grab_approach(item)?;
        self.take_with(item, approach).await
    }

    pub async fn take_with(&mut self, item: &str, approach: Approach) -> Option<Held> {
        if self.is_jammed(item) {
            return None;
        }
        let mut used = Vec::new();
        for _ in 0..3 {
            let body = self.player.body(item)?;
            if self.is_lost(&body) {
                self.spoiled = true;
                return None;
            }
            if let Ok(held) = self.try_take(&body, approach, &mut used).await {
                return Some(held);
            }
        }
        None
    }

    /// Steers by where the item is, since toolkits differ in how it hangs from the hand.
    pub async fn carry(&mut self, held: &Held, to: Vec3) {
        let hand = held.stance.approach.hand;
        // Some rays reel an item in and out faster than the hand moves.
        let mut gain = 1.0;
        for round in 0..5 {
            let (from, (_, ray)) = (self.player.centre(&held.body), self.player.ray(hand));
            let error = to - from;
            if error.length() < 0.01 || !error.is_finite() {
                break;
            }
            let shift = error.reject_from_normalized(ray) + error.project_onto_normalized(ray) / gain;
            let pose = self.player.shifted(self.player.pose(hand), shift);
            if round == 0 && error.length() > 0.3 {
                self.player.travel(hand, pose, true).await;
            } else {
                self.player.glide(hand, pose, 5).await;
            }
            self.await_rest(&held.body, 2, 30).await;
            let went = self.player.centre(&held.body) - from;
            if went.length() < shift.length() * 0.2 {
                break;
            }
            if shift.dot(ray).abs() > 0.02 {
                gain = (went.dot(ray) / shift.dot(ray)).clamp(1.0, 20.0);
            }
        }
    }

    pub async fn let_go(&mut self, held: &Held) {
        // A hand that is still moving throws.
        self.player.wait(3).await;
        if held.toggled {
            self.tap(held.stance.approach, 5).await;
        }
        self.player.release_all(held.stance.approach.hand);
        self.player.cue(&held.body.id, Cue::Released(self.player.centre(&held.body)));
        self.player.wait(2).await;
    }

    /// Draws the hand back from an item that has been let go. Says whether the item came too.
    pub async fn withdraw(&mut self, held: &Held) -> bool {
        let (before, shift) =
            (self.snapshot(&held.body), Vec3::Y * 0.08 - level(self.player.ray(held.stance.approach.hand).1) * 0.2);
        // The pause lets an item on a spring catch up before an agent judges it.
        for (part, frames, gone) in [(0.6, 4, 0.55), (0.4, 3, 0.9)] {
            self.player.shift(held.stance.approach.hand, shift * part, frames).await;
            self.player.wait(1).await;
            self.await_laggards(&[before], shift, gone).await;
        }
        self.movement(before).follows(shift, 0.6) && tugs(self, &held.body, &held.stance).await
    }

    pub fn home_of(&self, body: &Body) -> Vec3 {
        self.homes.get(&body.id).copied().unwrap_or(self.player.centre(body))
    }

    /// Leaves an item where it was found, so that it is there for the next attempt.
    pub async fn put_down(&mut self, held: &Held) {
        let rest = self.player.catalog.object(&held.body.id).and_then(|object| object.rest);
        self.carry(held, self.home_of(&held.body) + Vec3::Y * if rest == Some(Rest::Stays) { 0.0 } else { 0.015 })
            .await;
        self.let_go(held).await;
        self.spoiled |= self.withdraw(held).await;
        self.await_rest(&held.body, 3, 90).await;
        self.spoiled |= self.is_lost(&held.body);
    }

    /// Takes an item home from wherever it lies. Says whether it could be picked up.
    pub async fn tidy(&mut self, item: &str) -> bool {
        let Some(held) = self.take(item).await else { return false };
        self.put_down(&held).await;
        true
    }

    /// Where to drop an item from. It is a little to one side, so that falling can be told from going home.
    pub fn drop_point(&self, held: &Held, height: f32) -> Vec3 {
        self.home_of(&held.body) + Vec3::Y * height + level(held.stance.aim.direction) * 0.03
    }

    /// Drops an item that has just been found to be grabbable, and notes how it lets go and comes to rest.
    pub async fn learn_letting_go(&mut self, mut held: Held) {
        let (id, to) = (held.body.id.clone(), self.drop_point(&held, DROP_METRES));
        self.carry(&held, to).await;
        let mut from = self.player.centre(&held.body);
        self.let_go(&held).await;
        let mut release = if held.toggled { Release::Toggle } else { Release::Hold };
        if self.withdraw(&held).await {
            held.toggled = true;
            self.carry(&held, to).await;
            from = self.player.centre(&held.body);
            self.let_go(&held).await;
            release = if self.withdraw(&held).await { Release::Never } else { Release::Toggle };
        }
        self.await_rest(&held.body, 15, 180).await;
        let at = self.player.centre(&held.body);
        if held.stance.approach.input == Input::Hands && at.distance(from) < OPENING_METRES {
            from = at;
        }
        let rest = (release != Release::Never).then(|| self.player.rest_of(&held.body, from, self.home_of(&held.body)));
        self.revise(&id, |object| {
            (object.release, object.rest) = (object.release.or(Some(release)), object.rest.or(rest))
        });
        match rest {
            None | Some(Rest::Falls) => self.spoiled = true,
            Some(Rest::Stays | Rest::Snaps) => _ = self.tidy(&id).await,
            _ => {}
        }
    }
}
