//! Gestures with an item in the hand, where it stays from one call to the next.

use glam::Vec3;

use super::Script;
use super::expectations::gap;
use super::names::find;
use super::protocol::{Place, Refusal, Way};
use crate::evidence::fire::{BRANDISH, second_buttons};
use crate::evidence::hold::is_in_hand;
use crate::evidence::items::{FALL, Held};
use crate::evidence::judges::sieve::Question;
use crate::evidence::perform::{Manner, Outcome, fire};
use crate::evidence::socket::{MOUTHS, seat};
use crate::evidence::strokes::{self, Wielding};
use crate::evidence::trials::{Act, PATIENCE_FRAMES, Trials};
use crate::journal::reason::Reason;
use crate::journal::symptom::FindingKind;
use crate::motion::gesture::Move;
use crate::motion::recording::effects;
use crate::oracles::collision::unresponsive;
use crate::run::steps::Cast;
use crate::scene::catalog::Body;
use crate::scene::description::vector;
use crate::scene::flow::{Effect, Kind, Stroke};

/// An item that comes to rest farther than this from a receptacle is not in it.
const SEATED_METRES: f32 = 0.1;

impl Script {
    pub(super) async fn grab(&mut self, name: &str, way: Way) -> Result<(), Refusal> {
        let body = self.reach(name).await?;
        if self.held.iter().any(|held| held.body.id == body.id) {
            return Err(Refusal::misuse(format!("{} is already in a hand. Call release() first.", body.id)));
        }
        let (flow, mut tries) = (self.flow(Kind::Manipulate, &body.id, None), 0);
        for recipe in self.recipes_for(&flow, way)? {
            self.spare_other_hand(recipe.approach.hand);
            if let Ok(held) =
                self.cast.items.try_take(&mut self.cast.player, &body, recipe.approach, &mut Vec::new()).await
            {
                let body = self.unite(name, body);
                self.remember(&self.flow(Kind::Manipulate, &body.id, None), recipe);
                self.held.push(Held { body, ..held });
                return Ok(());
            }
            self.withdraw_hand(recipe.approach.hand).await;
            tries += 1;
            if self.must_stop() {
                break;
            }
        }
        Err(unresponsive(&self.cast.player, &flow, tries).into())
    }

    /// What has been picked up as one is one object from now on.
    fn unite(&mut self, name: &str, body: Body) -> Body {
        let player = &mut self.cast.player;
        let root = find(player, name).and_then(|named| named.root).unwrap_or(body.lead());
        let whole = player.catalog.unite(&player.scene, root, &body.meshes);
        whole.and_then(|whole| player.body(&whole.id)).unwrap_or(body)
    }

    /// The item that was picked up last. The caller puts it back if it stays in the hand.
    fn take_held(&mut self) -> Result<Held, Refusal> {
        let held = self.held.pop().ok_or_else(|| Refusal::misuse("Nothing is in the hand. Call grab() first."))?;
        self.spare_other_hand(held.stance.approach.hand);
        Ok(held)
    }

    pub(super) async fn move_to(&mut self, place: &Place) -> Result<(), Refusal> {
        let to = match place {
            Place::Point(point) => vector(*point),
            Place::Object(name) => {
                let body = self.reach(name).await?;
                self.cast.player.centre(&body)
            }
        };
        let held = self.take_held()?;
        held.carry(&mut self.cast.player, to).await;
        let (short, item) = (self.cast.player.centre(&held.body).distance(to), held.body.id.clone());
        let left_behind = short > SEATED_METRES && self.cast.player.body(&item).is_some();
        self.held.push(held);
        if left_behind {
            let message = format!("{item} did not follow the hand: it stopped {short:.2} m short.");
            return Err(Refusal::finding(FindingKind::NoFollow, message));
        }
        Ok(())
    }

    pub(super) async fn release(&mut self) -> Result<(), Refusal> {
        let mut held = self.take_held()?;
        // Some apps let go only at a second press.
        for toggled in [held.toggled, true] {
            held.toggled = toggled;
            held.let_go(&mut self.cast.player).await;
            if !held.withdraw(&mut self.cast.player).await {
                self.withdraw_hand(held.stance.approach.hand).await;
                held.make(&mut self.cast.player, &[FALL]).await;
                return Ok(());
            }
        }
        Err(Refusal::finding(FindingKind::Stuck, format!("{} stays in the hand after it is let go.", held.body.id)))
    }

    pub(super) async fn fire(&mut self, way: Way) -> Result<Vec<Effect>, Refusal> {
        let mut held = self.take_held()?;
        let (flow, grab) = (self.flow(Kind::Fire, &held.body.id, None), held.stance.approach);
        let known = flow.recipe.and_then(|recipe| recipe.approach.button);
        let mut approaches: Vec<_> =
            second_buttons(grab).map(|free| Way { button: way.button, ..Way::default() }.applied_to(free)).collect();
        approaches.dedup();
        approaches.sort_by_key(|approach| approach.button != known);
        if known.is_none() {
            held.make(&mut self.cast.player, &BRANDISH).await;
        }
        let mut tries = 0;
        for approach in approaches {
            tries += 1;
            match fire(&mut self.cast.player, &flow, &held, approach, Manner::default()).await {
                Outcome::Worked { mut showings, .. } => {
                    self.remember(&flow, approach.into());
                    self.held.push(held);
                    return Ok(showings.remove(0).effects);
                }
                Outcome::Failed(reasons, _) if matches!(reasons[..], [Reason::NotHeld { .. }]) => {
                    // That button only made the hand let go.
                    self.cast.player.release_all(grab.hand);
                    let Some(again) = self.cast.items.take(&mut self.cast.player, &held.body.id).await else {
                        return Err(unresponsive(&self.cast.player, &flow, tries).into());
                    };
                    held = again;
                }
                _ => {}
            }
            if self.must_stop() {
                break;
            }
        }
        self.held.push(held);
        Err(unresponsive(&self.cast.player, &flow, tries).into())
    }

    /// A thrown item is out of the hand afterwards.
    pub(super) async fn use_on(&mut self, name: &str, stroke: Stroke) -> Result<Vec<Effect>, Refusal> {
        let (target, held) = (self.reach(name).await?, self.take_held()?);
        let (flow, player) = (self.flow(Kind::Use, &held.body.id, Some(&target.id)), &mut self.cast.player);
        let wielding = Wielding::new(player, &held, &target, stroke).await;
        let mut trials = Trials::new(player, Kind::Use, Act::AtTarget(wielding));
        let is_made = strokes::open(player, &mut trials, 0, &flow.effects, PATIENCE_FRAMES).await;
        let answer = trials.recordings.last().filter(|last| is_made && trials.question.may_be_answered(last, false));
        let (answer, recipe) = (answer.map(|last| effects(trials.question.sift(last).0, &[])), wielding.recipe());
        if stroke != Stroke::Throw {
            self.held.push(held);
        }
        answer.inspect(|_| self.remember(&flow, recipe)).ok_or_else(|| unresponsive(&self.cast.player, &flow, 1).into())
    }

    /// The hand is empty afterwards, whether or not the receptacle took the item.
    pub(super) async fn place_in(&mut self, name: &str) -> Result<Vec<Effect>, Refusal> {
        let receptacle = self.reach(name).await?;
        let held = self.take_held()?;
        let (hand, item) = (held.stance.approach.hand, held.body.id.clone());
        let result = self.try_each_mouth(held, &receptacle).await;
        self.withdraw_hand(hand).await;
        // The proof for a socket is the item meeting the receptacle, not the hand meeting the item.
        self.cast.player.attempt.contacts.retain(|contact| contact.object == receptacle.id);
        let flow = self.flow(Kind::Socket, &item, Some(&receptacle.id));
        result.map_err(|tries| unresponsive(&self.cast.player, &flow, tries).into())
    }

    /// Failing, gives the number of tries.
    async fn try_each_mouth(&mut self, mut held: Held, receptacle: &Body) -> Result<Vec<Effect>, usize> {
        let (item, stance) = (held.body.clone(), held.stance);
        let expected = self.flow(Kind::Socket, &item.id, Some(&receptacle.id)).effects;
        let Cast { player, items, .. } = &mut self.cast;
        held.make(player, &[Move::Shift(Vec3::Y * 0.05, 4)]).await;
        let (question, mut recording) =
            (Question::new(Kind::Socket, Some(&item.id)), player.begin(stance.approach, &[item.lead()]));
        for mouth in 0..MOUTHS {
            let seating = seat(player, items, held, receptacle, mouth, Some(&expected)).await.ok();
            held = Held { body: item.clone(), stance, toggled: true };
            let is_gone = player.body(&item.id).is_none();
            if !is_gone && is_in_hand(player, &item, &stance).await {
                // It is let go at a second press, which the next try makes.
                continue;
            }
            let scene = &player.scene;
            let is_there =
                is_gone || gap(&scene.bounds(&item.meshes), &scene.bounds(&receptacle.meshes)) < SEATED_METRES;
            player.update(&mut recording);
            let mut events = question.credible(&recording);
            events.retain(|event| event.node.is_some() && !question.is_about(event));
            match seating {
                Some(seating) if is_there => return Ok(seating.showing.effects),
                // With no scene file, no effect is known beforehand, so any that lasts will do.
                None if is_there && events.iter().any(|event| !event.effect.passing) => {
                    return Ok(effects(events, &[]));
                }
                _ if mouth + 1 == MOUTHS || self.mishaps.any() => return Err(mouth + 1),
                _ => {}
            }
            match items.take(player, &item.id).await {
                Some(again) => held = again,
                // The receptacle will not give it back.
                None if is_there => return Ok(Vec::new()),
                None => return Err(mouth + 1),
            }
        }
        Err(MOUTHS)
    }
}
