//! Telling an answer from what the app does by the clock: a slideshow's next picture, or the end of a cooldown.
//!
//! The first measurement of noise is too short to see these, and a longer one would slow every run. So the longer look
//! is taken only when an answer's timing leaves a doubt.

use std::collections::BTreeSet;

use super::tester::Tester;
use super::watch::{Sign, Watch, overlaps, same_effect};
use crate::journal::knowledge::KnownFlow;
use crate::scene::flow::{Approach, Change, Effect, Flow};
use crate::scene::frame::Handle;
use crate::scene::naming::{family, plain_label};

/// A change that shows in two looks comes by itself. Half of them go by before the scene is taken to be still.
const LOOKS: u32 = 8;
const LOOK_FRAMES: u32 = 4 * 60;
/// Long enough for a timer of ten seconds to run out.
const TIMER_FRAMES: u32 = 630;

/// The changes that come now and then with no input.
#[derive(Default)]
pub struct Recurring {
    effects: Vec<Effect>,
    changes: BTreeSet<(Handle, Change)>,
    /// What has been seen to change by itself, if only once.
    unasked: Vec<Effect>,
}

impl Recurring {
    pub fn covers(&self, effect: &Effect) -> bool {
        self.effects.iter().any(|known| is_alike(known, effect))
    }

    pub fn covers_change(&self, node: Handle, change: Change) -> bool {
        self.changes.contains(&(node, change))
    }

    fn add(&mut self, effect: Effect) {
        if !self.covers(&effect) {
            self.effects.push(effect);
        }
    }
}

/// What comes and goes is another object each time.
fn is_alike(a: &Effect, b: &Effect) -> bool {
    same_effect(a, b) || [a.change, b.change] == [Change::Removal; 2] && family(&a.object) == family(&b.object)
}

/// Something began right as a button went down or up, which a timer hardly ever does twice.
pub fn is_prompt(signs: &[Sign]) -> bool {
    signs.iter().any(|sign| sign.prompt && sign.effect.change != Change::Haptic)
}

impl Tester {
    /// Judges a button's `first` answer and its `second`, if one came. Leaves only the effects that are no timer's.
    pub async fn rules_out_timers(
        &mut self,
        approach: Approach,
        first: &[Sign],
        second: Option<&[Sign]>,
        effects: &mut Vec<Effect>,
    ) -> bool {
        is_prompt(first) && second.is_none_or(is_prompt)
            || self.discount_recurring(approach, effects).await && (second.is_some() || !self.is_echo(effects))
    }

    /// Takes the longer look, and leaves only the effects that do not come by themselves. Says whether any is left.
    pub async fn discount_recurring(&mut self, approach: Approach, effects: &mut Vec<Effect>) -> bool {
        self.learn_recurring(approach).await;
        effects.retain(|effect| !self.recurring.covers(effect));
        effects.iter().any(|effect| effect.change != Change::Haptic)
    }

    /// Keeps still and watches. What changes only once was set off by something done before.
    async fn learn_recurring(&mut self, approach: Approach) {
        let mut seen = Vec::<Effect>::new();
        for look in 0..LOOKS {
            if look == LOOKS / 2 && seen.is_empty() {
                break;
            }
            let (again, new): (Vec<_>, Vec<_>) = (self.look_on(approach).await.into_iter())
                .partition(|sign| seen.iter().any(|seen| is_alike(seen, &sign.effect)));
            seen.extend(new.into_iter().map(|sign| sign.effect));
            for sign in again {
                self.recurring.changes.extend(sign.node.map(|node| (node, sign.effect.change)));
                self.recurring.add(sign.effect);
            }
        }
        self.recurring.unasked.extend(seen);
        // What has come and gone within one look shows only as a spawn.
        let scene = &self.player.scene;
        for (handle, node) in scene.nodes().filter(|(_, node)| node.changed_since(Change::Removal, 0)) {
            if self.recurring.covers(&Effect { object: plain_label(node), change: Change::Spawn, passing: true }) {
                let object = self.player.catalog.label(scene, handle);
                self.recurring.add(Effect { object, change: Change::Removal, passing: false });
            }
        }
    }

    async fn look_on(&mut self, approach: Approach) -> Vec<Sign> {
        let watch = Watch::start(self, approach);
        self.player.wait_until(LOOK_FRAMES, |player| player.is_cut_off()).await;
        // One movement must not be split between two looks.
        self.settle(30, 180).await;
        self.survey();
        watch.all_signs(self).into_iter().filter(|sign| sign.effect.change != Change::Viewer).collect()
    }

    /// All that lasts of these effects is what known flows change, and so may be the doing of their timers.
    pub fn is_echo(&self, effects: &[Effect]) -> bool {
        is_echo_of(self.knowledge.flows.iter(), effects)
    }

    /// All of these effects have also come by themselves, as a hint does that shows while the player is idle.
    pub fn has_come_unasked(&self, effects: &[Effect]) -> bool {
        effects.iter().all(|effect| self.recurring.unasked.iter().any(|seen| is_alike(seen, effect)))
    }

    /// The flow has worked only once, and nothing about that rules out a timer.
    fn is_doubtful(&self, known: &KnownFlow) -> bool {
        let Flow { id, object, effects, .. } = &known.flow;
        let earlier = self.knowledge.flows.iter().take_while(|other| other.flow.id != *id);
        let shows_on_itself = || effects.iter().any(|effect| Some(&effect.object) == object.as_ref());
        known.activated_at.is_some()
            && !known.sure
            && !known.flow.ends_scene()
            && (!shows_on_itself() || is_echo_of(earlier, effects))
    }

    /// Before a doubtful flow is put to the proof, waits until any short timer has run out.
    /// Says whether all its effects came meanwhile, with no input.
    pub async fn comes_unasked(&mut self, known: &KnownFlow) -> bool {
        if !self.is_doubtful(known) {
            return false;
        }
        let since = self.timers_started;
        let watch = Watch::start(self, known.flow.recipe.unwrap_or_default().approach);
        self.player.wait_until(TIMER_FRAMES, |player| player.now() > since + TIMER_FRAMES || player.is_cut_off()).await;
        self.survey();
        let signs = watch.all_signs(self);
        !signs.is_empty() && known.flow.effects.iter().all(|effect| overlaps(&signs, std::slice::from_ref(effect)))
    }

    /// Whether what was `seen` as a known flow was performed is that flow's doing. `watch` began before it.
    pub async fn is_answer_to(&mut self, known: &KnownFlow, watch: &Watch, seen: &[Effect], prompt: bool) -> bool {
        let (expected, is_doubtful) = (&known.flow.effects, self.is_doubtful(known));
        if expected.is_empty() || prompt && !is_doubtful {
            return true;
        }
        // What has only now appeared is known by its id after a survey.
        self.survey();
        let shown_so_far = |tester: &Self| -> Vec<Effect> {
            let signs = [watch.all_signs(tester), watch.stopped(tester)].concat();
            let all = || seen.iter().chain(signs.iter().map(|sign| &sign.effect));
            expected.iter().filter(|effect| all().any(|seen| same_effect(seen, effect))).cloned().collect()
        };
        let mut shown = shown_so_far(self);
        if is_doubtful {
            return !shown.is_empty() && (prompt || self.discount_recurring(watch.approach, &mut shown).await);
        }
        if !shown.is_empty() {
            return true;
        }
        // Something else came, and late: the app has been edited, or a timer has ended the wait for the real answer.
        let mut others = seen.to_vec();
        self.discount_recurring(watch.approach, &mut others).await && !self.is_echo(&others)
            || !shown_so_far(self).is_empty()
    }
}

fn is_echo_of<'a>(flows: impl Iterator<Item = &'a KnownFlow> + Clone, effects: &[Effect]) -> bool {
    let known = flows.filter(|known| known.activated_at.is_some()).flat_map(|known| &known.flow.effects);
    let mut lasting = effects.iter().filter(|effect| !effect.passing).peekable();
    lasting.peek().is_some() && lasting.all(|effect| known.clone().any(|known| is_alike(known, effect)))
}
