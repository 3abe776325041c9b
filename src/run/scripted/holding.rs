//! Gestures with an item in the hand, where it stays from one call to the next.

use glam::Vec3;

use super::Script;
use super::expectations::gap;
use super::names::find;
use super::protocol::{Place, Refusal, Way};
use crate::evidence::carry::Held;
use crate::evidence::fire::{brandish, second_buttons, shoot};
use crate::evidence::hold::tugs;
use crate::evidence::socket::seat;
use crate::evidence::watch::{Watch, effects, has_lasting, is_answer};
use crate::journal::symptom::FindingKind;
use crate::oracles::collision::unresponsive;
use crate::scene::catalog::Body;
use crate::scene::description::vector;
use crate::scene::flow::{Effect, Kind};

/// An item that comes to rest farther than this from a receptacle is not in it.
const SEATED_METRES: f32 = 0.1;
/// The ways into a receptacle that [`seat`] knows.
const MOUTHS: usize = 3;
const SHOT_PATIENCE_FRAMES: u32 = 120;

impl Script {
    pub(super) async fn grab(&mut self, name: &str, way: Way) -> Result<(), Refusal> {
        let body = self.reach(name).await?;
        if self.held.iter().any(|held| held.body.id == body.id) {
            return Err(Refusal::misuse(format!("{} is already in a hand. Call release() first.", body.id)));
        }
        let (flow, mut tries) = (self.flow(Kind::Manipulate, &body.id, None), 0);
        for recipe in self.recipes_for(&flow, way)? {
            self.spare_other_hand(recipe.approach.hand);
            if let Ok(held) = self.tester.try_take(&body, recipe.approach, &mut Vec::new()).await {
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
        Err(unresponsive(&self.tester, &flow, tries).into())
    }

    /// What has been picked up as one is one object from now on.
    fn unite(&mut self, name: &str, body: Body) -> Body {
        let player = &mut self.tester.player;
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
                self.tester.player.centre(&body)
            }
        };
        let held = self.take_held()?;
        self.tester.carry(&held, to).await;
        let (short, item) = (self.tester.player.centre(&held.body).distance(to), held.body.id.clone());
        let left_behind = short > SEATED_METRES && self.tester.player.body(&item).is_some();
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
            self.tester.let_go(&held).await;
            if !self.tester.withdraw(&held).await {
                self.withdraw_hand(held.stance.approach.hand).await;
                self.tester.await_rest(&held.body, 6, 180).await;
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
            brandish(&mut self.tester, &held).await;
        }
        let mut tries = 0;
        for approach in approaches {
            tries += 1;
            match shoot(&mut self.tester, &held, approach, SHOT_PATIENCE_FRAMES).await {
                Some(signs) if is_answer(&signs) => {
                    self.remember(&flow, approach.into());
                    self.held.push(held);
                    return Ok(effects(&signs));
                }
                Some(_) => {}
                None => {
                    // That button only made the hand let go.
                    self.tester.player.release_all(grab.hand);
                    let Some(again) = self.tester.take(&held.body.id).await else {
                        return Err(unresponsive(&self.tester, &flow, tries).into());
                    };
                    held = again;
                }
            }
            if self.must_stop() {
                break;
            }
        }
        self.held.push(held);
        Err(unresponsive(&self.tester, &flow, tries).into())
    }

    /// The hand is empty afterwards, whether or not the receptacle took the item.
    pub(super) async fn place_in(&mut self, name: &str) -> Result<Vec<Effect>, Refusal> {
        let receptacle = self.reach(name).await?;
        let held = self.take_held()?;
        let (hand, item) = (held.stance.approach.hand, held.body.id.clone());
        let result = self.try_each_mouth(held, &receptacle).await;
        self.withdraw_hand(hand).await;
        // The proof for a socket is the item meeting the receptacle, not the hand meeting the item.
        self.tester.contacts.retain(|contact| contact.object == receptacle.id);
        let flow = self.flow(Kind::Socket, &item, Some(&receptacle.id));
        result.map_err(|tries| unresponsive(&self.tester, &flow, tries).into())
    }

    /// Failing, gives the number of tries.
    async fn try_each_mouth(&mut self, mut held: Held, receptacle: &Body) -> Result<Vec<Effect>, usize> {
        let (item, stance) = (held.body.clone(), held.stance);
        let expected = self.flow(Kind::Socket, &item.id, Some(&receptacle.id)).effects;
        let tester = &mut self.tester;
        tester.player.shift(stance.approach.hand, Vec3::Y * 0.05, 4).await;
        let watch = Watch::start(tester, stance.approach);
        for mouth in 0..MOUTHS {
            let seating = seat(tester, held, receptacle, mouth, &expected).await.ok();
            held = Held { body: item.clone(), stance, toggled: true };
            let is_gone = tester.player.body(&item.id).is_none();
            if !is_gone && tugs(tester, &item, &stance).await {
                // It is let go at a second press, which the next try makes.
                continue;
            }
            let scene = &tester.player.scene;
            let is_there =
                is_gone || gap(&scene.bounds(&item.meshes), &scene.bounds(&receptacle.meshes)) < SEATED_METRES;
            let mut signs = watch.signs(tester, &item.meshes);
            signs.retain(|sign| sign.node.is_some() && sign.effect.object != item.id);
            match seating {
                Some(seating) if is_there => return Ok(seating.effects),
                // With no scene file, no effect is known beforehand, so any that lasts will do.
                None if is_there && has_lasting(&signs) => return Ok(effects(&signs)),
                _ if mouth + 1 == MOUTHS || self.mishaps.any() => return Err(mouth + 1),
                _ => {}
            }
            match tester.take(&item.id).await {
                Some(again) => held = again,
                // The receptacle will not give it back.
                None if is_there => return Ok(Vec::new()),
                None => return Err(mouth + 1),
            }
        }
        Err(MOUTHS)
    }
}
