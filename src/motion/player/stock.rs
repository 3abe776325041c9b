//! Taking stock of the scene, and writing what has been found in the journal.

use glam::Vec3;

use super::Player;
use crate::journal::entry::{Delay, Entry};
use crate::motion::baseline::Baseline;
use crate::motion::gesture::{AFTERMATH, FINISH, LATE_FRAMES, Move};
use crate::scene::catalog::Body;
use crate::scene::description::SceneObject;
use crate::scene::flow::{Approach, Change, Flow, Hand, Kind};
use crate::scene::frame::Role;

/// An app sets itself up in a session's first frames, and what it has dropped comes to rest.
const SETTING_UP: [Move; 2] = [Move::Wait(10), Move::Settle { quiet: 15, most: 110 }];
/// A game may bring its bonus only now and then. It is looked for at intervals of the second.
const COPY_FRAMES: u32 = 2700;
const GLANCE_FRAMES: u32 = 10;
/// A copy older than the first may be about to go, so a younger one is awaited for as long as the second.
const YOUNG_FRAMES: (u32, u32) = (50, 240);

impl Player {
    /// Lets the scene come to rest, gives the baseline its first look, and finds what shows the player.
    pub async fn arrive(&mut self) {
        self.make(Approach::default(), &[], &SETTING_UP).await;
        self.history.baseline = Baseline::starting_at(self.now());
        // What is on the move now never began, as far as the new baseline could tell.
        let lately = self.now() - 1;
        let moving = self.scene.tangible().filter(|(_, node)| node.changed_since(Change::Transform, lately));
        for (mesh, _) in moving {
            let channel = self.history.baseline.channel(&self.scene, mesh, Change::Transform);
            self.history.baseline.sight(channel, false);
        }
        self.wait(LATE_FRAMES).await;
        self.footing.viewpoint = self.head();
        let still = self.now();
        self.find_avatar(0).await;
        self.survey();
        self.find_readouts(still).await;
        self.mishaps.excuse_so_far();
    }

    /// Gives ids to whatever has appeared.
    pub fn survey(&mut self) {
        Hand::BOTH.into_iter().for_each(|hand| self.find_worn(hand));
        self.scene.remember_new();
        let (scene, baseline, knowledge) = (&self.scene, &self.history.baseline, &self.knowledge);
        let comes_by_itself = |mesh| {
            baseline.is_newborn(scene, mesh) && !baseline.rate(&baseline.channel(scene, mesh, Change::Spawn)).is_quiet
        };
        let is_used = |id: &str| knowledge.flows.iter().any(|known| known.flow.objects().any(|own| own == id));
        let mut objects = self.catalog.survey_recurring(scene, comes_by_itself, is_used);
        objects.extend(self.catalog.survey(scene));
        if !objects.is_empty() {
            self.record(Entry::Seen { objects });
        }
    }

    /// Waits for a copy of a recurring object, and lets the object be that one.
    pub async fn single_out(&mut self, id: &str) -> bool {
        for waited in (0..COPY_FRAMES).step_by(GLANCE_FRAMES as usize) {
            self.survey();
            let age = self.catalog.single_out(id).map(|mesh| self.now() - self.scene.node(mesh).born);
            if age.is_some_and(|age| age < YOUNG_FRAMES.0 || waited > YOUNG_FRAMES.1) {
                return true;
            }
            self.dwell(GLANCE_FRAMES).await;
        }
        false
    }

    /// It is not in the scene, and no copy will come in its place.
    pub fn is_gone(&self, id: &str) -> bool {
        self.body(id).is_none() && !self.catalog.is_recurring(id)
    }

    /// Waits out what a flow has set off, late effects too if `long`, and takes stock.
    pub async fn aftermath(&mut self, long: bool) {
        self.make(Approach::default(), &[], &[if long { AFTERMATH } else { FINISH }]).await;
        self.survey();
    }

    /// Where the player looks at things from: apps face their controls that way.
    pub fn viewpoint(&self) -> Vec3 {
        self.footing.viewpoint
    }

    /// A flow has moved or turned the player.
    pub fn is_displaced(&self) -> bool {
        self.footing.is_displaced
    }

    pub fn note_displacement(&mut self) {
        self.footing.is_displaced = true;
    }

    /// Takes the place that the player has been moved to for the start.
    pub fn accept_displacement(&mut self) {
        if std::mem::take(&mut self.footing.is_displaced) {
            self.footing.viewpoint = self.head();
        }
    }

    /// The last frame in which the app moved or turned the player.
    pub fn viewer_moved(&self) -> u32 {
        self.footing.moved
    }

    /// Notes a flow that the app has just shown, and what declared it if anything did. With `delays`, it is a claim
    /// that a fresh scene has yet to bear out.
    pub fn activate(&mut self, mut flow: Flow, delays: Option<Vec<Delay>>) {
        flow.conditions
            .extend(self.attempt.condition.clone().filter(|id| *id != flow.id && flow.conditions.is_empty()));
        if self.knowledge.flow(&flow.id).is_none()
            && let Some(by) = self.declarer(&flow)
        {
            self.record(Entry::Declared { flow: flow.clone(), by });
        }
        self.done.insert(flow.id.clone(), self.now());
        self.footing.is_displaced |= flow.moves_player();
        self.record(Entry::Activated {
            at: self.seconds(),
            flow,
            sure: delays.is_none(),
            delays: delays.unwrap_or_default(),
        });
    }

    pub fn last_done(&self, flow: &str) -> Option<u32> {
        self.done.get(flow).copied()
    }

    fn declarer(&self, flow: &Flow) -> Option<String> {
        let roles: &[Role] = match flow.kind {
            Kind::Select | Kind::Poke => &[Role::Select, Role::Poke],
            Kind::Manipulate | Kind::Custom => &[Role::Manipulate, Role::Custom],
            Kind::Socket => &[Role::Receptacle],
            Kind::Teleport => &[Role::Teleport],
            Kind::Fire | Kind::Use | Kind::Global | Kind::Place => &[],
        };
        let body = self.body(flow.target.as_ref().or(flow.object.as_ref())?)?;
        let mut declarations = body.meshes.iter().flat_map(|&mesh| self.scene.declarations(mesh));
        declarations.find(|declaration| roles.contains(&declaration.role)).map(|declaration| declaration.by.clone())
    }

    pub fn revise(&mut self, id: &str, change: impl FnOnce(&mut SceneObject)) {
        let Some(mut object) = self.catalog.object(id).cloned() else { return };
        change(&mut object);
        if self.knowledge.objects.get(id) != Some(&object) {
            self.catalog.update(object.clone());
            self.record(Entry::Seen { objects: vec![object] });
        }
    }

    /// Makes a body a part of another object.
    pub fn absorb(&mut self, whole: &str, part: &Body) {
        let parts: Vec<_> =
            part.meshes.iter().filter_map(|&mesh| self.catalog.id_of(mesh).map(str::to_owned)).collect();
        let label = self.catalog.object(&part.id).and_then(|part| part.label.clone());
        self.revise(whole, |whole| {
            whole.parts.extend(parts);
            whole.label = whole.label.take().or(label);
        });
    }
}
