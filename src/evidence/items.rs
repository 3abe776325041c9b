//! Picking items up, carrying them and letting them go, and where that has left them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::hold::{CATCH_UP, CAUGHT_UP, COME_TO_REST, is_in_hand, tug};
use super::judges::hold::follower;
use super::judges::sieve::Question;
use crate::motion::gesture::{BLINK, Gesture, Move, TAP};
use crate::motion::player::stance::Stance;
use crate::motion::player::{Cue, Player};
use crate::motion::posture::level;
use crate::scene::catalog::Body;
use crate::scene::description::{Release, Rest, SceneObject, vector};
use crate::scene::flow::{Approach, Change, Effect, Flow, Input, Kind};
use crate::scene::frame::{NodeState, flags};

/// An item this far under the floor is not coming back.
const LOST_METRES: f32 = 1.0;
/// The height from which an item is dropped to see how it comes to rest.
pub const DROP_METRES: f32 = 0.15;
/// It is dropped this far to one side, so that falling can be told from going home.
const DROP_ASIDE_METRES: f32 = 0.03;
/// An item is put down from this height, lest it start inside its support.
const CLEARANCE_METRES: f32 = 0.015;
/// A fingertip takes an item this far along as the pinch opens.
const OPENING_METRES: f32 = 0.045;
/// An item that is this far from another is out of its way.
const ASIDE_METRES: f32 = 0.4;
const MOST_GRABS: usize = 3;
/// Until a dropped item has come to rest, or has floated off.
pub const FALL: Move = Move::AwaitRest { quiet: 15, most: 360 };

/// An item in the hand.
#[derive(Clone)]
pub struct Held {
    pub body: Body,
    pub stance: Stance,
    /// It stays in the hand with the button up.
    pub toggled: bool,
}

impl Held {
    pub async fn make(&self, player: &mut Player, moves: &[Move]) {
        player.make(self.stance.approach, &[self.body.lead()], moves).await;
    }

    pub async fn carry(&self, player: &mut Player, to: Vec3) {
        let offset = player.centre(&self.body) - player.scene.node(self.body.lead()).centre;
        self.make(player, &[Move::Carry { to, offset }]).await;
    }

    pub async fn let_go(&self, player: &mut Player) {
        // A hand that is still moving throws.
        self.make(player, &[Move::Wait(3)]).await;
        self.make(player, if self.toggled { &TAP } else { &[] }).await;
        player.release_all(self.stance.approach.hand);
        player.cue(&self.body.id, Cue::Released(player.centre(&self.body)));
        self.make(player, &[BLINK]).await;
    }

    /// Draws the hand back from the item, which has been let go. Says whether it came too.
    pub async fn withdraw(&self, player: &mut Player) -> bool {
        let (approach, way) =
            (self.stance.approach, Vec3::Y * 0.08 - level(player.ray(self.stance.approach.hand).1) * 0.2);
        // The pause lets an item on a spring catch up before an agent judges it.
        let leg = |part: f32, frames, share| {
            [Move::Shift(way * part, frames), Move::Wait(1), Move::AwaitFollower { way, share }]
        };
        let moves = &[&leg(0.6, 4, 0.55)[..], &leg(0.4, 3, 0.9), &[Move::Mark]].concat();
        let recording = player.play(Gesture { approach, watched: &[self.body.lead()], moves }).await;
        super::judges::hold::legs_followed(&recording, CAUGHT_UP) > 0
            && is_in_hand(player, &self.body, &self.stance).await
    }
}

/// Why an item is not in the hand.
#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    Ignored,
    /// It answered the grab, and then stayed behind.
    StayedBehind,
}

/// What has become of the items in this scene.
#[derive(Default)]
pub struct Items {
    /// Where each was when it was first picked up.
    homes: BTreeMap<String, Vec3>,
    /// Those that had left the world by the time the player first looked.
    fallen: BTreeSet<String>,
    /// From a receptacle to the item that sits in it.
    seated: BTreeMap<String, String>,
    /// Receptacles whose item will not come out again.
    jammed: BTreeSet<String>,
    /// One that was left lying at a receptacle which did not take it.
    left_out: Option<String>,
    /// One is lost or stuck, so later attempts would not be fair.
    is_spoiled: bool,
}

impl Items {
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled
    }

    pub fn spoil_if(&mut self, is_spoiled: bool) {
        self.is_spoiled |= is_spoiled;
    }

    pub fn has_fallen(&self, item: &str) -> bool {
        self.fallen.contains(item)
    }

    pub fn occupant(&self, receptacle: &str) -> Option<&String> {
        self.seated.get(receptacle)
    }

    /// It will not give its item back.
    pub fn is_jammed_receptacle(&self, id: &str) -> bool {
        self.jammed.contains(id)
    }

    pub fn is_locked_in(&self, item: &str) -> bool {
        self.seated.iter().any(|(seat, seated)| seated == item && self.jammed.contains(seat))
    }

    pub fn has_jam(&self) -> bool {
        self.jammed.iter().any(|jammed| self.seated.contains_key(jammed))
    }

    pub fn note_home(&mut self, item: &str, home: Vec3) {
        self.homes.entry(item.to_owned()).or_insert(home);
    }

    pub fn home_of(&self, player: &Player, body: &Body) -> Vec3 {
        self.homes.get(&body.id).copied().unwrap_or(player.centre(body))
    }

    pub fn is_lost(&self, player: &Player, body: &Body) -> bool {
        let home = self.homes.get(&body.id).map_or(f32::INFINITY, |home| home.y);
        player.centre(body).y < player.floor_level().min(home) - LOST_METRES
    }

    /// Notes where an item has been left: in a receptacle, which may have `kept` it, or with none, lying about.
    pub fn note_left(&mut self, item: &str, receptacle: Option<&str>, kept: bool) {
        self.left_out = receptacle.is_none().then(|| item.to_owned());
        self.seated.extend(receptacle.map(|receptacle| (receptacle.to_owned(), item.to_owned())));
        self.jammed.extend(receptacle.filter(|_| kept).map(str::to_owned));
    }

    /// An item that has vanished takes up no room in its receptacle.
    pub fn note_gone(&mut self, item: &str) {
        self.jammed.retain(|seat| self.seated.get(seat).is_none_or(|seated| seated != item));
        self.seated.retain(|_, seated| seated != item);
    }

    /// An item that lies straight under its known place may have fallen through its support as the scene began.
    /// That place stays its home, where dropping it will tell.
    pub fn note_fallen(&mut self, player: &mut Player, described: &[SceneObject]) {
        for object in described {
            let Some((body, home)) = player.body(&object.id).zip(object.position.map(vector)) else { continue };
            let fall = home - player.centre(&body);
            let is_supported = || player.support(&body, home).is_some_and(|top| home.y - top.point.y < fall.y / 2.0);
            if fall.y > DROP_METRES && fall.with_y(0.0).length() < DROP_METRES && is_supported() {
                self.homes.insert(body.id.clone(), home);
                player.revise(&body.id, |known| (known.position, known.size) = (object.position, object.size));
                if self.is_lost(player, &body) && player.support(&body, home - fall).is_none() {
                    self.fallen.insert(body.id);
                }
            }
        }
    }

    /// The flow has been done in this scene, and not undone by another press or by taking its item out again.
    pub fn is_in_effect(&self, player: &Player, flow: &Flow) -> bool {
        let holds = |item: &String| {
            flow.target.as_ref().and_then(|target| self.seated.get(target)) == Some(item) || player.body(item).is_none()
        };
        player.knowledge().done_in_scene(&flow.id)
            && !is_switched_off(player, flow)
            && (flow.kind != Kind::Socket || flow.object.as_ref().is_some_and(holds))
    }

    /// Tries once to pick an item up, from a side unlike those `used`.
    pub async fn try_take(
        &mut self,
        player: &mut Player,
        body: &Body,
        approach: Approach,
        used: &mut Vec<Vec3>,
    ) -> Result<Held, Slip> {
        let watched = &[body.lead()];
        player.make(approach, watched, &[Move::AwaitRest { quiet: 1, most: 60 }]).await;
        self.note_home(&body.id, player.centre(body));
        let stance = player.come_to(body, approach, used).await;
        used.push(stance.aim.direction);
        player.engage(body, &stance).await;
        let mut others = player.bystanders(body, approach);
        others.retain(|other| player.knowledge().has_flow(Kind::Manipulate, &other.id));
        let toggled = player.catalog.object(&body.id).is_some_and(|object| object.release == Some(Release::Toggle));
        let moves = &[if toggled { &TAP[..] } else { &TAP[..2] }, &[CATCH_UP]].concat();
        let grab = player.play(Gesture { approach, watched, moves }).await;
        match tug(player, body, &others, &stance).await {
            Some(0) => {}
            Some(other) => {
                self.set_aside(player, &Held { body: others[other - 1].clone(), stance, toggled }).await;
                return Err(Slip::Ignored);
            }
            // A longer pull, for an item that lags or has a dead zone.
            None => {
                let pull = Move::Shift(Vec3::Y * 0.1 - level(stance.aim.direction) * 0.12, 8);
                let moves = &[pull, Move::Wait(10), Move::Mark, Move::Glide(stance.engaged, 6)];
                if follower(&player.play(Gesture { approach, watched, moves }).await).is_none() {
                    player.make(approach, watched, &[Move::Release, BLINK]).await;
                    player.disengage(&stance).await;
                    let question = Question::new(Kind::Manipulate, Some(&body.id));
                    let has_reacted = question.credible(&grab).iter().any(|event| question.is_about(event));
                    return Err(if has_reacted { Slip::StayedBehind } else { Slip::Ignored });
                }
            }
        }
        self.seated.retain(|_, item| *item != body.id);
        Ok(Held { body: body.clone(), stance, toggled })
    }

    /// Moves an item that came along instead of the wanted one out of the way.
    async fn set_aside(&mut self, player: &mut Player, held: &Held) {
        let (at, home) = (player.centre(&held.body), self.home_of(player, &held.body));
        let aside = at + level(held.stance.aim.direction).cross(Vec3::Y) * ASIDE_METRES + Vec3::Y * CLEARANCE_METRES;
        self.seated.retain(|_, item| *item != held.body.id);
        held.carry(player, if home.distance(at) > ASIDE_METRES { home } else { aside }).await;
        held.let_go(player).await;
        held.withdraw(player).await;
    }

    /// Picks up an item that is known to be grabbable.
    pub async fn take(&mut self, player: &mut Player, item: &str) -> Option<Held> {
        let approach = player.knowledge().grab_approach(item)?;
        self.take_with(player, item, approach).await
    }

    pub async fn take_with(&mut self, player: &mut Player, item: &str, approach: Approach) -> Option<Held> {
        let mut used = Vec::new();
        while used.len() < MOST_GRABS && !self.is_locked_in(item) {
            let body = player.body(item)?;
            if self.is_lost(player, &body) {
                self.is_spoiled = true;
                break;
            }
            if let Ok(held) = self.try_take(player, &body, approach, &mut used).await {
                return Some(held);
            }
        }
        None
    }

    /// Leaves an item where it was found, so that it is there for the next attempt. Says whether it left the hand.
    pub async fn put_down(&mut self, player: &mut Player, held: &Held) -> bool {
        let stays = player.catalog.object(&held.body.id).is_some_and(|object| object.rest == Some(Rest::Stays));
        held.carry(player, self.home_of(player, &held.body) + Vec3::Y * if stays { 0.0 } else { CLEARANCE_METRES })
            .await;
        held.let_go(player).await;
        let is_stuck = held.withdraw(player).await;
        held.make(player, &[COME_TO_REST]).await;
        self.is_spoiled |= is_stuck || self.is_lost(player, &held.body);
        !is_stuck
    }

    /// Takes an item home from wherever it lies. Says whether it could be picked up.
    pub async fn tidy(&mut self, player: &mut Player, item: &str) -> bool {
        let Some(held) = self.take(player, item).await else { return false };
        self.put_down(player, &held).await;
        true
    }

    /// Takes home what the last attempt left lying about, unless that is to be used next.
    pub async fn tidy_up(&mut self, player: &mut Player, except: Option<&str>) {
        if let Some(item) = self.left_out.take_if(|item| except != Some(item)) {
            self.tidy(player, &item).await;
            player.attempt.contacts.clear();
        }
    }

    /// Empties a receptacle of anything but one item. Says whether it is free.
    pub async fn vacate(&mut self, player: &mut Player, receptacle: &str, item: &str) -> bool {
        let Some(occupant) = self.seated.get(receptacle).filter(|occupant| *occupant != item).cloned() else {
            return true;
        };
        let is_free = !self.jammed.contains(receptacle) && self.tidy(player, &occupant).await;
        self.jammed.extend((!is_free).then(|| receptacle.to_owned()));
        is_free
    }

    /// Where to drop an item from.
    pub fn drop_point(&self, player: &Player, held: &Held, height: f32) -> Vec3 {
        self.home_of(player, &held.body) + Vec3::Y * height + level(held.stance.aim.direction) * DROP_ASIDE_METRES
    }

    /// Drops an item that has just been found to be grabbable, and notes how it lets go and comes to rest.
    pub async fn learn_letting_go(&mut self, player: &mut Player, mut held: Held) {
        let (id, to) = (held.body.id.clone(), self.drop_point(player, &held, DROP_METRES));
        let (mut release, mut from) = (Release::Never, to);
        for toggled in [held.toggled, true] {
            held.toggled = toggled;
            held.carry(player, to).await;
            from = player.centre(&held.body);
            held.let_go(player).await;
            if !held.withdraw(player).await {
                release = if toggled { Release::Toggle } else { Release::Hold };
                break;
            }
        }
        held.make(player, &[FALL]).await;
        let at = player.centre(&held.body);
        if held.stance.approach.input == Input::Hands && at.distance(from) < OPENING_METRES {
            from = at;
        }
        let rest =
            (release != Release::Never).then(|| player.rest_of(&held.body, from, self.home_of(player, &held.body)));
        player.revise(&id, |object| {
            (object.release, object.rest) = (object.release.or(Some(release)), object.rest.or(rest))
        });
        match rest {
            None | Some(Rest::Falls) => self.is_spoiled = true,
            Some(Rest::Stays | Rest::Snaps) => _ = self.tidy(player, &id).await,
            _ => {}
        }
    }
}

/// All that a press changed looks as it did at the start again, as when a switch is pressed twice.
pub fn is_switched_off(player: &Player, flow: &Flow) -> bool {
    let is_look = |effect: &&Effect| {
        !effect.passing && matches!(effect.change, Change::Material | Change::Content | Change::Visibility)
    };
    let look = |state: NodeState| (state.flags & flags::VISIBLE, state.material, state.content);
    let nodes = flow
        .effects
        .iter()
        .filter(is_look)
        .filter_map(|effect| player.catalog.mesh_of(&effect.object))
        .map(|mesh| player.scene.node(mesh))
        // What has been built anew since starts out as the press left it.
        .filter(|node| player.last_done(&flow.id).is_none_or(|frame| node.born <= frame));
    let mut unchanged = nodes.filter_map(|node| Some(look(node.first?.state) == look(node.state))).peekable();
    matches!(flow.kind, Kind::Select | Kind::Poke | Kind::Global)
        && !flow.once
        && unchanged.peek().is_some()
        && unchanged.all(|unchanged| unchanged)
}
