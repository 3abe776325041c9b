//! Which objects are worth probing, in which ways, and which first.

use std::collections::{BTreeMap, BTreeSet};

use crate::journal::omission::{MOST_CANDIDATES, Omission, SCENERY_METRES};
use crate::motion::approaches::approaches;
use crate::motion::player::Player;
use crate::scene::catalog::Body;
use crate::scene::flow::Button::{Squeeze, StickSideways, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Change, Hand, Input, Kind};
use crate::scene::frame::{Role, flags};
use crate::scene::labels::topic;
use crate::scene::naming::{family, own_size};

/// After this many lookalikes have done nothing, the rest are taken to do nothing too.
const ENOUGH_LOOKALIKES: usize = 12;
const ENOUGH_MOVING_LOOKALIKES: usize = 3;
/// Anything longer is a wall or a roof.
pub const FURNITURE_METRES: f32 = 2.6;
/// A control that says one of these is tried after those beside it.
const PARTING_WORDS: [&str; 9] = ["quit", "exit", "leave", "back", "close", "end", "cancel", "reset", "restart"];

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
    /// The hand that it is tried with first.
    pub hand: Hand,
}

impl Candidate {
    pub fn of(player: &Player, body: Body) -> Result<Self, Omission> {
        let scene = &player.scene;
        let (bounds, lead) = (scene.bounds(&body.meshes), scene.node(body.lead()));
        let extent = bounds.extents().max_element();
        if player.is_ground(&body.meshes) {
            return Err(Omission::Ground);
        }
        if extent.max(bounds.center().distance(player.viewpoint())) > SCENERY_METRES {
            return Err(Omission::Scenery);
        }
        let mut anywhere = player
            .knowledge()
            .flows
            .iter()
            .filter(|known| known.flow.kind == Kind::Global && known.sure)
            .flat_map(|known| &known.flow.effects);
        // What a button paints, it paints over this too.
        if anywhere.any(|effect| effect.change == Change::Content && effect.object == family(&body.id))
            && lead.kind != "text"
        {
            return Err(Omission::Painted);
        }
        // A late answer counts while it awaits a fresh scene, or the sign on a slow door would claim it too.
        let is_pressed = |mesh| {
            let mut flows = player.catalog.owner(mesh).into_iter().flat_map(|id| player.knowledge().flows_of(id));
            flows.any(|known| known.flow.kind.is_press() && known.activated_at.is_some() && !known.is_refuted())
        };
        let bearer = player.catalog.bearer(body.lead()).filter(|_| lead.declares.is_empty());
        if bearer.is_some_and(|bearer| is_pressed(bearer) || !scene.node(bearer).declares.is_empty()) {
            return Err(Omission::Sign);
        }
        let drawn = scene.nodes().filter(|(_, node)| node.state.parent == body.lead() && node.is_drawn_control());
        let drawn: Vec<_> = if lead.has(flags::CANVAS) { drawn.collect() } else { Vec::new() };
        if drawn.iter().any(|&(control, _)| is_pressed(control)) {
            return Err(Omission::Panel);
        }
        let declared = scene.declarations(body.lead()).any(|declaration| declaration.role != Role::Blocker);
        let holder = scene.node(lead.state.parent);
        let is_flat = own_size(scene, body.lead()).min_element() < 0.004;
        let is_sticker = is_flat && holder.is_tangible() && holder.radius < 0.3 && holder.radius > lead.radius * 0.5;
        let is_sign = bearer.is_some_and(|bearer| scene.is_hinted(bearer));
        let rank = match extent {
            _ if lead.is_drawn_control() => Rank::Hinted,
            _ if (lead.kind == "text" || is_sticker) && lead.declares.is_empty() || is_sign => Rank::Label,
            _ if !drawn.is_empty() => Rank::Furniture,
            _ if declared || lead.has(flags::AIMED_AT) && extent < FURNITURE_METRES => Rank::Hinted,
            _ if lead.is_on_head() => Rank::Structure,
            ..1.3 => Rank::Handy,
            ..FURNITURE_METRES => Rank::Furniture,
            _ => Rank::Structure,
        };
        Ok(Self { body, rank, extent, hand: lead.wrist.filter(|_| lead.worn).map_or(Hand::Right, Hand::other) })
    }

    pub fn is_parting(&self, player: &Player) -> bool {
        topic(self.label(player)).split(' ').any(|word| PARTING_WORDS.contains(&word))
    }

    fn label<'a>(&self, player: &'a Player) -> &'a str {
        player.catalog.object(&self.body.id).and_then(|object| object.label.as_deref()).unwrap_or_default()
    }

    /// The right hand's approaches come first. A ray comes before a touch, since what answers both is a select,
    /// and a hand inside an object casts its ray from there too. A control that names the stick gets that first.
    pub fn approaches(&self, player: &Player, input: Input) -> Vec<Approach> {
        let lead = player.scene.node(self.body.lead());
        let ways: &[_] = match self.rank {
            _ if lead.worn || lead.is_drawn_control() => &[(Ray, None), (Ray, Some(Trigger)), (Near, None)],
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
        if [Kind::Manipulate, Kind::Custom, Kind::Teleport].iter().any(|&kind| player.knowledge().has_flow(kind, id)) {
            return Vec::new();
        }
        // What has answered a press can only turn out to be grabbable as well.
        let pressed = player.knowledge().has_flow(Kind::Select, id) || player.knowledge().has_flow(Kind::Poke, id);
        let declared_select = pressed
            && player.scene.declares(self.body.lead(), Role::Select)
            && !player.scene.declares(self.body.lead(), Role::Manipulate);
        let flashes =
            player.knowledge().flows_of(id).find(|known| known.only_flashes()).and_then(|known| known.flow.recipe);
        let is_open = |approach: &Approach| {
            !pressed
                || flashes.is_some_and(|recipe| recipe.approach == *approach)
                || !declared_select && approach.button == Some(Squeeze) && approach.hand == Hand::Right
        };
        let names_stick = self.rank == Rank::Hinted && self.label(player).to_lowercase().contains("stick");
        let stick = names_stick.then_some((Ray, Some(StickSideways)));
        approaches(input, &Vec::from_iter(stick.into_iter().chain(ways.iter().copied())))
            .into_iter()
            .filter(is_open)
            .filter(|approach| !lead.worn || approach.hand == self.hand)
            .collect()
    }
}

/// The candidates in the scene now, and the ids of those left out with the reason why.
pub struct Shortlist {
    pub chosen: Vec<Candidate>,
    pub left: BTreeMap<Omission, Vec<String>>,
}

pub fn shortlist(player: &Player, is_open: impl Fn(&str) -> bool, was_probed: impl Fn(&str) -> bool) -> Shortlist {
    let (mut all, mut list) = (Vec::new(), Shortlist { chosen: Vec::new(), left: BTreeMap::new() });
    let offer = player.offer();
    for body in player.catalog.bodies(&player.scene).filter(|body| is_open(&body.id) && offer.contains_key(&body.id)) {
        match (body.id.clone(), Candidate::of(player, body)) {
            (_, Ok(candidate)) => all.push(candidate),
            (id, Err(omission)) => list.left.entry(omission).or_default().push(id),
        }
    }
    let distance = |candidate: &Candidate| {
        player
            .catalog
            .object(&candidate.body.id)
            .and_then(|object| object.position)
            .map_or(0, |at| (crate::scene::description::vector(at).distance(player.viewpoint()) * 100.0) as u32)
    };
    all.sort_by_cached_key(|candidate| (!was_probed(&candidate.body.id), candidate.rank, distance(candidate)));
    // Those in a crowd are alike whatever their sizes, and so their ids, are.
    let likeness = |id: &str| {
        player.catalog.mesh_of(id).and_then(|mesh| player.crowd_of(mesh)).ok_or_else(|| family(id).to_owned())
    };
    let responsive: BTreeSet<_> = player
        .knowledge()
        .flows
        .iter()
        .filter(|known| known.sure)
        .filter_map(|known| known.flow.object.as_deref())
        .map(likeness)
        .collect();
    let mut counts = BTreeMap::<_, usize>::new();
    for candidate in all {
        let (id, lead) = (&candidate.body.id, candidate.body.lead());
        let count = counts.entry(likeness(id)).or_default();
        *count += 1;
        let enough = if player.moves_by_itself(lead) { ENOUGH_MOVING_LOOKALIKES } else { ENOUGH_LOOKALIKES };
        // Words of its own make a control unlike the rest.
        let is_promised = player.scene.declarations(lead).any(|declaration| declaration.role != Role::Listener)
            || candidate.rank == Rank::Hinted && player.catalog.object(id).is_some_and(|object| object.label.is_some());
        if *count > enough && !responsive.contains(&likeness(id)) && !is_promised {
            list.left.entry(Omission::Lookalike).or_default().push(candidate.body.id);
        } else if list.chosen.len() >= MOST_CANDIDATES {
            list.left.entry(Omission::Surplus).or_default().push(candidate.body.id);
        } else {
            list.chosen.push(candidate);
        }
    }
    list
}

/// Surfaces that might be landed on, likeliest first.
pub fn grounds(player: &Player) -> Vec<Body> {
    const MOST_GROUNDS: usize = 6;
    let mut grounds: Vec<_> =
        player.catalog.bodies(&player.scene).filter(|body| player.is_ground(&body.meshes)).collect();
    grounds.sort_by_cached_key(|body| {
        let (node, bounds) = (player.scene.node(body.lead()), player.scene.bounds(&body.meshes));
        let away = player.viewpoint().clamp(bounds.mins, bounds.maxs).distance(player.viewpoint());
        // A fence all round has the player within its bounds too.
        let is_underfoot = player.stands_on(Some(std::slice::from_ref(body)));
        (
            !player.scene.declares(body.lead(), Role::Teleport),
            !node.has(flags::AIMED_AT),
            !is_underfoot,
            (away * 100.0) as u32,
        )
    });
    grounds.truncate(MOST_GROUNDS);
    grounds
}
