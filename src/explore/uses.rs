//! Which items to use on which targets, and how. As with sockets, there are too many pairs to try them all.

use super::agenda::Agenda;
use super::candidates::{Candidate, Rank};
use super::pairs;
use crate::evidence::items::Items;
use crate::journal::step::Step;
use crate::motion::player::Player;
use crate::scene::description::{Release, Rest, vector};
use crate::scene::flow::{Flow, Kind, Stroke};
use crate::scene::naming::{family, own_size};

/// So many uses that find nothing are tried for one item, and in all.
const MOST_MISSES: (usize, usize) = (7, 28);
/// Of lookalikes that answer, this many are tried.
const MOST_ALIKE: usize = 6;
const SMALLEST_TARGET_METRES: f32 = 0.08;
/// A tool is this many times as long as it is wide, and a missile no more than the second.
const SLENDERNESS: (f32, f32) = (2.5, 1.2);
const LARGEST_MISSILE_METRES: f32 = 0.35;
const TOOL_WORDS: [&str; 9] = ["hammer", "mallet", "sword", "saber", "axe", "stick", "racket", "paddle", "wand"];
const MISSILE_WORDS: [&str; 5] = ["ball", "dart", "stone", "rock", "grenade"];
const TARGET_WORDS: [&str; 10] =
    ["target", "enemy", "monster", "zombie", "goal", "hoop", "drum", "bell", "balloon", "dummy"];

fn is_called(player: &Player, id: &str, words: &[&str]) -> bool {
    let label = player.catalog.object(id).and_then(|object| object.label.as_deref()).unwrap_or_default();
    let called = format!("{id} {label}").to_lowercase();
    words.iter().any(|word| called.contains(word))
}

fn stroke_for(player: &Player, item: &str) -> Option<Stroke> {
    let (knowledge, object) = (player.knowledge(), player.catalog.object(item)?);
    let mut sides = vector(object.size?).to_array();
    sides.sort_by(f32::total_cmp);
    let flies = object.release == Some(Release::Hold) && matches!(object.rest, Some(Rest::Lands | Rest::Sinks));
    let is_round =
        object.shape.as_deref().is_some_and(|shape| !shape.starts_with("box")) && sides[2] < sides[0] * SLENDERNESS.1;
    let button = knowledge
        .flow_on(Kind::Fire, item)
        .filter(|known| known.works())
        .and_then(|known| known.flow.recipe?.approach.button);
    match () {
        () if button.is_some_and(|button| !button.is_stick()) => Some(Stroke::Shot),
        () if flies && (is_called(player, item, &MISSILE_WORDS) || is_round && sides[2] < LARGEST_MISSILE_METRES) => {
            Some(Stroke::Throw)
        }
        () if is_called(player, item, &TOOL_WORDS) || sides[2] > sides[1] * SLENDERNESS.0 => Some(Stroke::Swing),
        () => None,
    }
}

/// What has no use of its own, likeliest first: by its name, by an upright face, and by being near.
fn targets<'a>(player: &Player, candidates: &'a [Candidate], item: &str) -> Vec<&'a str> {
    let flows = || player.knowledge().flows.iter().filter(|known| known.is_believed()).map(|known| &known.flow);
    let fired_by = player.knowledge().flow_on(Kind::Fire, item).and_then(|known| known.flow.recipe);
    // Another item can be shot at, unless the same button would pick it up.
    let is_in_the_way = |flow: &&Flow| match (flow.kind, fired_by.zip(flow.recipe)) {
        (Kind::Use, _) => false,
        (Kind::Manipulate, Some((shot, grab))) => shot.approach.button == grab.approach.button,
        _ => true,
    };
    let is_idle = |candidate: &&Candidate| {
        candidate.rank < Rank::Label
            && candidate.extent > SMALLEST_TARGET_METRES
            && !player.scene.node(candidate.body.lead()).worn
            && !flows().filter(is_in_the_way).any(|flow| flow.objects().any(|id| *id == candidate.body.id))
    };
    let mut idle: Vec<_> = candidates.iter().filter(is_idle).collect();
    idle.sort_by_cached_key(|Candidate { body, .. }| {
        let (own, upright) = (own_size(&player.scene, body.lead()), player.scene.bounds(&body.meshes).extents().y);
        let width = own.element_sum() - own.max_element() - own.min_element();
        let has_face = own.min_element() * 4.0 < width && upright > width / 2.0 && width * 2.0 > own.max_element();
        (
            !is_called(player, &body.id, &TARGET_WORDS),
            !has_face,
            (player.centre(body).distance(player.viewpoint()) * 10.0) as u32,
        )
    });
    idle.into_iter().map(|candidate| candidate.body.id.as_str()).collect()
}

impl Agenda {
    pub(super) fn uses(&mut self, player: &Player, items: &Items, candidates: &[Candidate]) -> Vec<Step> {
        let knowledge = player.knowledge();
        let tools = pairs::items(player).into_iter().filter_map(|item| Some((stroke_for(player, &item)?, item)));
        let tools: Vec<_> = tools.collect();
        let hits = |item: &str| -> Vec<_> {
            knowledge
                .flows_of(item)
                .filter(|known| known.flow.kind == Kind::Use)
                .filter_map(|known| known.flow.target.clone())
                .collect()
        };
        let misses = |item: &str| {
            let tries =
                knowledge.tried.keys().filter(|step| matches!(step, Step::Use { object, .. } if object == item));
            tries.count().saturating_sub(hits(item).len())
        };
        let all_misses: usize = tools.iter().map(|(_, item)| misses(item)).sum();
        let next = |(stroke, item): &(Stroke, String)| {
            let (hits, may_miss) = (hits(item), misses(item) < MOST_MISSES.0 && all_misses < MOST_MISSES.1);
            let alike = |target: &str| hits.iter().filter(|hit| family(hit) == family(target)).count();
            // What changes wherever the item is fired is no target of it.
            let fired = knowledge.flow_on(Kind::Fire, item).into_iter().flat_map(|known| known.flow.states().flatten());
            let is_wanted = |target: &&str| {
                alike(target) < MOST_ALIKE
                    && (may_miss || alike(target) > 0)
                    && !fired.clone().any(|effect| effect.object == *target)
            };
            let steps = targets(player, candidates, item).into_iter().filter(is_wanted).map(|target| Step::Use {
                object: item.clone(),
                target: target.to_owned(),
                stroke: *stroke,
            });
            self.open(player, items, steps, true).into_iter().next().map(|step| (misses(item), step))
        };
        Vec::from_iter(tools.iter().filter_map(next).min().map(|(_, step)| step))
    }
}
