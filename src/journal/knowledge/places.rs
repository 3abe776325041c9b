//! What is known of an app's places: which flows put objects on offer, and which take them away.

use std::collections::BTreeSet;

use super::Knowledge;
use crate::scene::description::SceneObject;
use crate::scene::flow::{Flow, Kind, Origin};

/// A flow that shows this many objects has opened a place, though it takes nothing away.
const FEWEST_IN_A_PLACE: usize = 3;

impl Knowledge {
    /// A press that leaves one place for another: it swaps what is on offer, or takes another flow's object away.
    pub fn is_passage(&self, flow: &Flow) -> bool {
        let is_used = |id: &String| flow.object.as_ref() != Some(id) && self.flows_of(id).next().is_some();
        matches!(flow.kind, Kind::Select | Kind::Poke | Kind::Global)
            && !flow.hides.is_empty()
            && (!flow.shows.is_empty() || flow.hides.iter().any(is_used))
    }

    /// It leads to a place.
    pub fn is_door(&self, flow: &Flow) -> bool {
        flow.shows.len() >= FEWEST_IN_A_PLACE || self.is_passage(flow)
    }

    /// The flow that leads to the place in which another is done.
    pub fn door_to(&self, id: &str) -> Option<String> {
        self.prerequisites(id).into_iter().rfind(|need| self.flow(need).is_some_and(|known| self.is_door(&known.flow)))
    }

    /// The flow that leads to the place where an object was first on offer.
    pub fn door_of(&self, object: &str) -> Option<String> {
        let revealer = self.flow(self.revealer(object)?)?;
        if self.is_door(&revealer.flow) { Some(revealer.flow.id.clone()) } else { self.door_to(&revealer.flow.id) }
    }

    /// One for each place but the first, in the order they were found.
    pub fn doors(&self) -> Vec<String> {
        let ids = || self.flows.iter().map(|known| &known.flow.id);
        let behind = self.revealers.keys().filter_map(|object| self.door_of(object));
        let doors: BTreeSet<_> = behind.chain(ids().filter_map(|id| self.door_to(id))).collect();
        ids().filter(|&id| doors.contains(id)).cloned().collect()
    }

    /// The objects that come and go as the player changes places.
    pub fn placed_objects(&self) -> BTreeSet<String> {
        let passages = self.flows.iter().map(|known| &known.flow).filter(|flow| self.is_passage(flow));
        passages.flat_map(|flow| flow.shows.iter().chain(&flow.hides)).cloned().collect()
    }

    /// The flow by which an object first came to be on offer.
    pub fn revealer(&self, object: &str) -> Option<&String> {
        self.revealers.get(object)
    }

    pub(super) fn reveal(&mut self, id: &str, shows: &[String], hides: &[String]) {
        let is_described = |object: &str| self.flows_of(object).any(|known| known.origin == Origin::Described);
        // A scene file's flows must come in the order that they were rehearsed in, which goes by these lists.
        let is_fixed = self.flow(id).is_some_and(|known| known.origin == Origin::Described);
        let [shows, hides] = [shows, hides]
            .map(|objects| Vec::from_iter(objects.iter().filter(|object| !is_fixed || !is_described(object)).cloned()));
        let was_on_offer = |object: &String| {
            self.revealers.contains_key(object)
                || self.flows_of(object).any(|known| known.activated_at.is_some())
                || self.flows.iter().any(|known| {
                    known.flow.hides.contains(object) || known.flow.id != id && known.flow.shows.contains(object)
                })
        };
        let firsts: Vec<_> = shows.iter().filter(|object| !was_on_offer(object)).cloned().collect();
        self.revealers.extend(firsts.into_iter().map(|object| (object, id.to_owned())));
        let Some(flow) = self.flow_mut(id).map(|known| &mut known.flow) else { return };
        let shown: BTreeSet<_> = flow.shows.drain(..).chain(shows).collect();
        // A switch brings back what it takes away.
        let hidden: BTreeSet<_> = flow.hides.drain(..).chain(hides).filter(|object| !shown.contains(object)).collect();
        (flow.shows, flow.hides) = (Vec::from_iter(shown), Vec::from_iter(hidden));
    }

    /// An object that is made of several comes and goes with them, and what was seen to happen to one happens to it.
    pub(super) fn adopt_parts(&mut self, whole: &SceneObject) {
        self.flows.iter_mut().filter(|_| !self.is_loose).for_each(|known| known.rename(&whole.parts, &whole.id));
        let revealer = whole.parts.iter().find_map(|part| self.revealers.get(part)).cloned();
        if let Some(revealer) = revealer.filter(|_| whole.shape.is_none()) {
            self.revealers.entry(whole.id.clone()).or_insert(revealer);
        }
        let flows = self.flows.iter_mut().filter(|_| whole.shape.is_none()).map(|known| &mut known.flow);
        for objects in flows.flat_map(|flow| [&mut flow.shows, &mut flow.hides]) {
            if objects.iter().any(|id| whole.parts.contains(id)) {
                objects.retain(|id| *id != whole.id && !whole.parts.contains(id));
                objects.push(whole.id.clone());
            }
        }
    }

    /// What a new flow needs for its objects to be there at all.
    pub(super) fn evident_needs(&self, flow: &Flow) -> Vec<String> {
        let revealers = flow.objects().filter_map(|object| self.revealer(object)).chain(&flow.needs);
        let revealers: BTreeSet<_> = revealers.filter(|&id| *id != flow.id).collect();
        let implied: BTreeSet<_> = revealers.iter().flat_map(|id| self.prerequisites(id)).collect();
        let is_circular = implied.contains(&flow.id);
        revealers.into_iter().filter(|&id| !is_circular && !implied.contains(id)).cloned().collect()
    }
}

/// Cuts each flow's lists down to the objects that take part in a flow. One stays in any case, to show that there are some.
pub fn keep_used(flows: &mut [Flow]) {
    let used: BTreeSet<_> = flows.iter().flat_map(Flow::objects).cloned().collect();
    for objects in flows.iter_mut().flat_map(|flow| [&mut flow.shows, &mut flow.hides]) {
        match objects.iter().any(|object| used.contains(object)) {
            true => objects.retain(|object| used.contains(object)),
            false => objects.truncate(1),
        }
    }
}
