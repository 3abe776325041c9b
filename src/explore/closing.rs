//! The end of an exploration: what was declared and never answered, what moves the player, and what is left over.

use super::candidates::{MOST_CANDIDATES, Shortlist, grounds};
use super::{described, pairs};
use crate::evidence::tester::Tester;
use crate::journal::entry::{Entry, Untried};
use crate::journal::step::Step;
use crate::oracles::recipes::{LANDING_WAYS, approaches};
use crate::scene::flow::Button::{StickSideways, Trigger};
use crate::scene::flow::Reach::Ray;
use crate::scene::flow::{Approach, Flow, Hand, Input, Kind};
use crate::scene::frame::Role;

use super::agenda::{Agenda, is_deadly, probed};

impl Agenda {
    /// A flow that the toolkit declares and probing did not bring about. Performing it gives the proof.
    pub(super) fn unanswered_declaration(&self, tester: &mut Tester) -> Option<Step> {
        // Gaze comes next, and what does not answer controllers may be meant for it.
        if self.is_input_free
            && self.input == Input::Controllers
            && tester.knowledge.other_inputs().contains(&Input::Gaze)
        {
            return None;
        }
        let (player, probed) = (&tester.player, probed(tester));
        let declared = player
            .scene
            .nodes()
            .flat_map(|(node, info)| info.declares.iter().map(move |declaration| (node, declaration)));
        let (flow, by) = declared.into_iter().find_map(|(node, declaration)| {
            let kind = match declaration.role {
                Role::Select => Kind::Select,
                Role::Poke => Kind::Poke,
                Role::Manipulate => Kind::Manipulate,
                Role::Custom => Kind::Custom,
                _ => return None,
            };
            let owners: Vec<_> = player
                .catalog
                .meshes_under(&player.scene, node)
                .into_iter()
                .filter_map(|mesh| player.catalog.owner(mesh))
                .collect();
            let is_used = |id: &&str| {
                tester.knowledge.flows.iter().any(|known| {
                    [&known.flow.object, &known.flow.target].iter().any(|used| used.as_deref() == Some(*id))
                })
            };
            let object = owners.iter().find(|id| probed.contains(**id)).filter(|_| !owners.iter().any(is_used))?;
            let fatal = tester.knowledge.tried.iter().any(|(step, tried)| tried.fatal && step.object() == Some(object));
            (!fatal).then(|| (Flow::new(kind, Some(object), None), declaration.by.clone()))
        })?;
        let step = described::step_for(&flow);
        tester.record(Entry::Declared { flow, by });
        Some(step)
    }

    /// The next of the steps that may move the player, and so come last.
    pub fn next_moving(&self, tester: &Tester) -> Option<Step> {
        let grounds = grounds(tester);
        let mut surfaces: Vec<_> = grounds
            .iter()
            .map(|ground| Some(ground.id.clone()))
            .filter(|id| id.as_ref().is_none_or(|id| !self.explored.contains(id)))
            .collect();
        if grounds.is_empty() && self.explored.is_empty() {
            surfaces.push(None);
        }
        let teleports =
            || tester.knowledge.flows.iter().map(|known| &known.flow).filter(|flow| flow.kind == Kind::Teleport);
        // Once one way of teleporting is known, other surfaces are tried in that way alone.
        let known_way = teleports().find_map(|flow| flow.recipe).map(|recipe| recipe.approach);
        let ways = known_way.map_or_else(|| approaches(self.input, &LANDING_WAYS), |way| vec![way]);
        let open = surfaces.into_iter().filter(|surface| teleports().all(|flow| flow.object != *surface));
        let landings = open.enumerate().flat_map(|(rank, surface)| {
            let likely = move |way: &&Approach| {
                rank < 2 || known_way.is_some() || way.hand == Hand::Right && way.button == Some(Trigger)
            };
            ways.iter().filter(likely).map(move |&approach| Step::Land { surface: surface.clone(), approach })
        });
        let sticks = approaches(
            self.input,
            &[(Ray, Some(StickSideways)), (Ray, Some(crate::scene::flow::Button::StickForward))],
        );
        let sticks = sticks
            .into_iter()
            .filter(|way| self.explored.is_empty() && known_way.is_none_or(|known| known.button != way.button))
            .map(|approach| Step::Press { approach });
        let new = landings
            .chain(sticks)
            .find(|step| self.discovers && !tester.knowledge.tried.contains_key(step) && !is_deadly(tester, step));
        described::next(tester, &self.share, true).or(new)
    }

    /// Something that this scene no longer has, or never got to, might be tried in a fresh one.
    pub fn wants_fresh_scene(&self, tester: &Tester) -> bool {
        let knowledge = &tester.knowledge;
        let due =
            self.share.iter().filter_map(|id| knowledge.flow(id)).any(|known| described::is_due(knowledge, known));
        due || self.discovers && self.has_unfinished_business(tester)
    }

    pub(super) fn has_unfinished_business(&self, tester: &Tester) -> bool {
        let (player, probed) = (&tester.player, probed(tester));
        let is_gone = |id: &str| player.body(id).is_none() && !self.explored.contains(id);
        let mut receptacles = pairs::receptacles(tester, &self.shortlist(tester).chosen);
        // Debris is not worth a page load.
        receptacles.retain(|(id, hinted)| *hinted || player.catalog.object(id).is_some_and(|object| !object.spawned));
        let items = pairs::items(tester);
        let out_of_reach = |item: &&String| {
            is_gone(item)
                || !self.is_unlocked(tester, item)
                || tester.jammed.iter().any(|jammed| tester.seated.contains_key(jammed))
        };
        player.catalog.objects().any(|object| {
            is_gone(&object.id)
                && !probed.contains(object.id.as_str())
                && object.size.is_some_and(|size| size.iter().all(|&side| side < 2.6))
        }) || items.iter().filter(out_of_reach).any(|item| {
            !self.explored.contains(item) && !pairs::pairs_of(tester, item, items.len(), &receptacles).0.is_empty()
        })
    }

    /// Says what has been left out, and why.
    pub fn account(&self, tester: &mut Tester, out_of_budget: bool) {
        let Shortlist { chosen, lookalikes, surplus } = self.shortlist(tester);
        let (items, receptacles, probed) = (pairs::items(tester), pairs::receptacles(tester, &chosen), probed(tester));
        let new_items = items.iter().filter(|item| !self.explored.contains(*item));
        let pairs = new_items.flat_map(|item| pairs::pairs_of(tester, item, items.len(), &receptacles).1).collect();
        let unreached = chosen.iter().map(|candidate| &candidate.body.id).filter(|id| {
            out_of_budget && !probed.contains(id.as_str()) && tester.knowledge.flows_of(id).next().is_none()
        });
        let left: [(String, Vec<String>, bool); 4] = [
            ("they look like others that did nothing".to_owned(), lookalikes, false),
            (format!("only the {MOST_CANDIDATES} likeliest objects are probed"), surplus, true),
            ("nothing suggests that these pairs fit, and there are too many to try".to_owned(), pairs, false),
            ("the budget ran out".to_owned(), unreached.cloned().collect(), false),
        ];
        for (reason, ids, likely) in left.into_iter().filter(|(_, ids, _)| self.discovers && !ids.is_empty()) {
            tester.record(Entry::Untried {
                untried: Untried {
                    reason,
                    likely,
                    count: ids.len() as u32,
                    examples: ids.into_iter().take(10).collect(),
                },
            });
        }
    }
}
