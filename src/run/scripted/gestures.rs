//! Gestures that begin and end with an empty hand.

use super::Script;
use super::protocol::{Refusal, Way};
use crate::evidence::perform::{Manner, Outcome, perform};
use crate::motion::approaches::is_possible;
use crate::motion::gesture::STEADY;
use crate::oracles::collision::unresponsive;
use crate::oracles::recipes::recipes;
use crate::scene::flow::{Approach, Effect, Flow, Hand, Kind, Recipe};

/// Which mesh of a group is its handle is not known, so the largest few are tried.
const MOST_PARTS: usize = 3;

impl Script {
    /// Tries one recipe after another until the app answers.
    pub(super) async fn perform(&mut self, kind: Kind, name: Option<&str>, way: Way) -> Result<Vec<Effect>, Refusal> {
        let mut tries = 0;
        let flows = self.flows_on(kind, name).await?;
        for flow in &flows {
            for recipe in self.recipes_for(flow, way)? {
                if tries > 0 && self.must_stop() {
                    break;
                }
                self.spare_other_hand(recipe.approach.hand);
                let outcome = perform(
                    &mut self.cast.player,
                    &mut self.cast.items,
                    flow,
                    recipe,
                    &mut Vec::new(),
                    Manner::default(),
                )
                .await;
                self.withdraw_hand(recipe.approach.hand).await;
                tries += 1;
                if let Outcome::Worked { recipe, mut showings, .. } = outcome {
                    self.remember(flow, recipe);
                    self.cast.player.accept_displacement();
                    return Ok(showings.remove(0).effects);
                }
            }
        }
        let flow = flows.into_iter().next().unwrap_or(Flow::new(kind, name, None));
        Err(unresponsive(&self.cast.player, &flow, tries).into())
    }

    async fn flows_on(&mut self, kind: Kind, name: Option<&str>) -> Result<Vec<Flow>, Refusal> {
        let Some(name) = name else { return Ok(vec![Flow::new(kind, None, None)]) };
        let body = self.reach(name).await?;
        let mut flows = Vec::new();
        for part in body.meshes.iter().filter_map(|&mesh| self.cast.player.catalog.owner(mesh)) {
            let flow = self.flow(kind, part, None);
            if !flows.contains(&flow) {
                flows.push(flow);
            }
        }
        flows.sort_by_key(|flow| flow.recipe.is_none());
        flows.truncate(MOST_PARTS);
        Ok(flows)
    }

    /// The flow as the scene file or an earlier call left it, or else a bare one.
    pub(super) fn flow(&self, kind: Kind, object: &str, target: Option<&str>) -> Flow {
        let bare = Flow::new(kind, Some(object), target);
        self.cast.player.knowledge().flow(&bare.id).map_or(bare, |known| known.flow.clone())
    }

    /// The next call on this flow starts with the recipe that worked.
    pub(super) fn remember(&mut self, flow: &Flow, recipe: Recipe) {
        self.cast.player.activate(Flow { recipe: Some(recipe), ..flow.clone() }, None);
    }

    /// The flow's recipes, each once, bent to what the test insists on and to the hand that is free.
    pub(super) fn recipes_for(&self, flow: &Flow, way: Way) -> Result<Vec<Recipe>, Refusal> {
        let way = Way { hand: self.free_hand(way.hand)?, ..way };
        let mut chosen = Vec::new();
        for recipe in recipes(&self.cast.player, flow, true) {
            let approach = way.applied_to(Approach { input: self.cast.player.input(), ..recipe.approach });
            let recipe = Recipe { approach, ..recipe };
            if is_possible(approach) && !chosen.contains(&recipe) {
                chosen.push(recipe);
            }
        }
        if chosen.is_empty() {
            let input = self.cast.player.input();
            return Err(Refusal::misuse(format!("With the input \"{input}\" this gesture cannot be made that way.")));
        }
        Ok(chosen)
    }

    /// Gives none where either hand will do.
    fn free_hand(&self, wanted: Option<Hand>) -> Result<Option<Hand>, Refusal> {
        let in_hand = |hand: Hand| self.held.iter().find(|held| held.stance.approach.hand == hand);
        let hand = wanted.or(self.held.first().map(|held| held.stance.approach.hand.other()));
        match hand.and_then(|hand| Some((hand, in_hand(hand)?))) {
            Some((hand, held)) => {
                Err(Refusal::misuse(format!("The {hand} hand is holding {}. Call release() first.", held.body.id)))
            }
            None => Ok(hand),
        }
    }

    /// A hand that holds something must not be put out of the way.
    pub(super) fn spare_other_hand(&mut self, acting: Hand) {
        self.cast.player.busy_hand =
            self.held.iter().map(|held| held.stance.approach.hand).find(|&hand| hand != acting);
    }

    /// Ends any hover, so that what an expectation then sees is the gesture's own effect.
    pub(super) async fn withdraw_hand(&mut self, hand: Hand) {
        self.cast.player.release_all(hand);
        self.cast.player.park(hand).await;
        self.cast.player.make(Approach::default(), &[], &[STEADY]).await;
    }
}
