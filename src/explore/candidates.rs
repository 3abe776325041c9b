//! Which objects are worth probing, in which ways, and which first.

use std::collections::{BTreeMap, BTreeSet};

use crate::evidence::tester::Tester;
use crate::oracles::recipes::approaches;
use crate::scene::catalog::Body;
use crate::scene::flow::Button::{Squeeze, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Change, Hand, Input, Kind};
use crate::scene::frame::{Role, flags};
use crate::scene::naming::{family, own_size};

/// Past this many objects, those with the weakest hints are left untried.
pub const MOST_CANDIDATES: usize = 300;
/// After this many lookalikes have done nothing, the rest are taken to do nothing too.
const ENOUGH_LOOKALIKES: usize = 12;
const ENOUGH_MOVING_LOOKALIKES: usize = 3;
/// Anything wider or farther away is scenery.
const SCENERY_METRES: f32 = 40.0;

/// How likely an object is to be interactive, likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The toolkit declares it, or the app casts rays against it.
    Hinted,
    Handy,
    Furniture,
    /// Text or a sticker mostly lies on the thing that it labels, which should get the credit.
    Label,
    Structure,
}

pub struct Candidate {
    pub body: Body,
    pub rank: Rank,
    /// Its longest side.
    pub extent: f32,
}

impl Candidate {
    pub fn of(tester: &Tester, body: Body) -> Option<Self> {
        let scene = &tester.player.scene;
        let (bounds, lead) = (scene.bounds(&body.meshes), scene.node(body.lead()));
        let extent = bounds.extents().max_element();
        if extent > SCENERY_METRES
            || bounds.center().distance(tester.viewpoint) > SCENERY_METRES
            || tester.player.is_ground(&body.meshes)
        {
            return None;
        }
        let mut anywhere = tester
            .knowledge
            .flows
            .iter()
            .filter(|known| known.flow.kind == Kind::Global)
            .flat_map(|known| &known.flow.effects);
        // What a button paints, it paints over this too.
        if anywhere.any(|effect| effect.change == Change::Content && effect.object == family(&body.id))
            && lead.kind != "text"
        {
            return None;
        }
        let declared = scene.declarations(body.lead()).any(|declaration| declaration.role != Role::Blocker);
        let holder = scene.node(lead.state.parent);
        let is_flat = own_size(scene, body.lead()).min_element() < 0.004;
        let is_sticker = is_flat && holder.is_tangible() && holder.radius < 0.3 && holder.radius > lead.radius * 0.5;
        let rank = match extent {
            _ if (lead.kind == "text" || is_sticker) && lead.declares.is_empty() => Rank::Label,
            _ if declared || lead.has(flags::AIMED_AT) && extent < 2.6 => Rank::Hinted,
            ..1.3 => Rank::Handy,
            ..2.6 => Rank::Furniture,
            _ => Rank::Structure,
        };
        Some(Self { body, rank, extent })
    }

    /// The right hand's approaches come first. A ray comes before a touch, since what answers both is a select,
    /// and a hand inside an object casts its ray from there too.
    pub fn approaches(&self, tester: &Tester, input: Input) -> Vec<Approach> {
        let worn = tester.player.scene.node(self.body.lead()).worn;
        let ways: &[_] = match self.rank {
            _ if worn => &[(Ray, Some(Trigger)), (Near, None)],
            Rank::Structure | Rank::Label => &[(Ray, None), (Ray, Some(Trigger))],
            Rank::Furniture => &[(Ray, None), (Ray, Some(Trigger)), (Ray, Some(Squeeze)), (Near, Some(Squeeze))],
            _ => &[
                (Ray, None),
                (Ray, Some(Trigger)),
                (Ray, Some(Squeeze)),
                (Near, None),
                (Near, Some(Squeeze)),
                (Near, Some(Trigger)),
            ],
        };
        let id = &self.body.id;
        if [Kind::Manipulate, Kind::Custom, Kind::Teleport].iter().any(|&kind| tester.has_flow(kind, id)) {
            return Vec::new();
        }
        // What has answered a press can only turn out to be grabbable as well.
        let pressed = tester.has_flow(Kind::Select, id) || tester.has_flow(Kind::Poke, id);
        let declared_select = pressed
            && tester.player.scene.declares(self.body.lead(), Role::Select)
            && !tester.player.scene.declares(self.body.lead(), Role::Manipulate);
        let is_open = |approach: &Approach| {
            !pressed || !declared_select && approach.button == Some(Squeeze) && approach.hand == Hand::Right
        };
        approaches(input, ways)
            .into_iter()
            .filter(is_open)
            .filter(|approach| !worn || approach.hand == Hand::Right)
            .collect()
    }
}

/// The candidates in the scene now, and the ids of those left out with the reason why.
pub struct Shortlist {
    pub chosen: Vec<Candidate>,
    pub lookalikes: Vec<String>,
    pub surplus: Vec<String>,
}

pub fn shortlist(tester: &Tester, is_open: impl Fn(&str) -> bool, was_probed: impl Fn(&str) -> bool) -> Shortlist {
    let player = &tester.player;
    let mut all: Vec<_> = player
        .catalog
        .bodies(&player.scene)
        .filter(|body| is_open(&body.id))
        .filter_map(|body| Candidate::of(tester, body))
        .collect();
    let distance = |candidate: &Candidate| {
        player
            .catalog
            .object(&candidate.body.id)
            .and_then(|object| object.position)
            .map_or(0, |at| (crate::scene::description::vector(at).distance(tester.viewpoint) * 100.0) as u32)
    };
    all.sort_by_cached_key(|candidate| (!was_probed(&candidate.body.id), candidate.rank, distance(candidate)));
    // Those in a swarm are alike whatever their sizes, and so their ids, are.
    let likeness = |id: &str| {
        let swarm = player.catalog.mesh_of(id).and_then(|mesh| tester.noise.swarm_of(player.scene.node(mesh)));
        swarm.ok_or_else(|| family(id).to_owned())
    };
    let responsive: BTreeSet<_> =
        tester.knowledge.flows.iter().filter_map(|known| known.flow.object.as_deref()).map(likeness).collect();
    let mut list = Shortlist { chosen: Vec::new(), lookalikes: Vec::new(), surplus: Vec::new() };
    let mut counts = BTreeMap::<_, usize>::new();
    for candidate in all {
        let (id, lead) = (&candidate.body.id, candidate.body.lead());
        let count = counts.entry(likeness(id)).or_default();
        *count += 1;
        let enough = if tester.noise.covers(&player.scene, lead, Change::Transform) {
            ENOUGH_MOVING_LOOKALIKES
        } else {
            ENOUGH_LOOKALIKES
        };
        let is_promised = player.scene.declarations(lead).any(|declaration| declaration.role != Role::Listener);
        if *count > enough && !responsive.contains(&likeness(id)) && !is_promised {
            list.lookalikes.push(candidate.body.id);
        } else if list.chosen.len() >= MOST_CANDIDATES {
            list.surplus.push(candidate.body.id);
        } else {
            list.chosen.push(candidate);
        }
    }
    list
}

/// Surfaces that might be landed on, likeliest first.
pub fn grounds(tester: &Tester) -> Vec<Body> {
    const MOST_GROUNDS: usize = 6;
    let player = &tester.player;
    let mut grounds: Vec<_> =
        player.catalog.bodies(&player.scene).filter(|body| tester.player.is_ground(&body.meshes)).collect();
    grounds.sort_by_cached_key(|body| {
        let (node, bounds) = (player.scene.node(body.lead()), player.scene.bounds(&body.meshes));
        let away = tester.viewpoint.clamp(bounds.mins, bounds.maxs).distance(tester.viewpoint);
        (!player.scene.declares(body.lead(), Role::Teleport), !node.has(flags::AIMED_AT), (away * 100.0) as u32)
    });
    grounds.truncate(MOST_GROUNDS);
    grounds
}
