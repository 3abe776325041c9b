//! The behaviour of buttons, items, levers and sockets.

use ghosthand::scene::flow::Button;
use ghosthand::scene::frame::{Handle, PageEvent};
use glam::Vec3;

use super::app::{App, Build, Fault, Rest, Role, Thing, Way, facing, spot};
use super::display::{Display, fly};
use super::stage::{Controller, Node, Stage};

const HEIGHT_METRES: f32 = 1.1;
const ITEM_METRES: f32 = 0.1;
const RAIL_METRES: f32 = 0.3;
const SNAP_METRES: f32 = 0.2;
const FLASH_FRAMES: u32 = 8;
const FLOAT_FRAMES: u32 = 200;

/// A thing in a running app.
struct Live {
    thing: Thing,
    /// What is pressed or held comes first, and an item's group last.
    nodes: Vec<Handle>,
    home: Vec3,
    display: Option<Display>,
    is_used: bool,
    was_touched: bool,
    /// The frame of the last press or release.
    since: Option<u32>,
    /// The frames in which its delayed actions are due.
    due: Vec<u32>,
    /// The hand that holds it, and where it is from there.
    hold: Option<(usize, Vec3)>,
    is_loose: bool,
    bullets: Vec<(Handle, u32)>,
}

pub struct Things {
    all: Vec<Live>,
    /// The empty groups that stand for the hands.
    grips: [Handle; 2],
    hovers: bool,
}

impl Way {
    fn button(self) -> Button {
        if self == Self::NearSqueeze { Button::Squeeze } else { Button::Trigger }
    }

    fn is_on(self, stage: &Stage, controller: &Controller, nodes: &[Handle]) -> bool {
        let is_on = |&node: &Handle| match self {
            Self::RayTrigger => controller.target == Some(node),
            _ => controller.touches(stage.node(node)),
        };
        nodes.iter().any(is_on)
    }

    /// The hand that has just pressed on one of some nodes in this way.
    fn presser(self, stage: &Stage, nodes: &[Handle]) -> Option<usize> {
        stage
            .controllers
            .iter()
            .position(|controller| controller.went_down(self.button()) && self.is_on(stage, controller, nodes))
    }
}

impl Live {
    fn new(stage: &mut Stage, thing: &Thing) -> Self {
        let (home, rotation) = (spot(thing.place, 1.6, HEIGHT_METRES), facing(thing.place));
        let pickable =
            matches!(thing.role, Role::Button { way: Way::RayTrigger, .. } | Role::Item { way: Way::RayTrigger, .. });
        let side = if matches!(thing.role, Role::Socket { .. }) { 0.16 } else { ITEM_METRES };
        let mesh = Node { pickable, ..Node::new(&thing.name, home, rotation, Vec3::splat(side)) };
        let mut nodes = vec![stage.add(mesh.clone())];
        if let Role::Item { build, rest, .. } = thing.role {
            if build == Build::Grouped {
                let group = stage.add(Node { size: Vec3::ZERO, pickable: false, ..mesh.clone() });
                stage.edit(nodes[0]).parent = group;
                for (name, side) in [("left", -1.0), ("right", 1.0)] {
                    let (name, at) = (format!("{}-{name}", thing.name), home + rotation * Vec3::X * 0.075 * side);
                    nodes.push(stage.add(Node { name, at, parent: group, size: Vec3::splat(0.05), ..mesh.clone() }));
                }
                nodes.push(group);
            }
            if build == Build::Boxed {
                stage.add(Node::new(&format!("{}-crate", thing.name), home, rotation, Vec3::splat(0.24)));
            }
            if rest == Rest::Falls {
                let top = HEIGHT_METRES - ITEM_METRES / 2.0;
                stage.add(Node::new(
                    &format!("{}-table", thing.name),
                    home.with_y(top / 2.0),
                    rotation,
                    Vec3::new(0.5, top, 0.5),
                ));
            }
        }
        Self {
            display: thing.role.action().map(|action| Display::new(stage, thing, action)),
            thing: thing.clone(),
            nodes,
            home,
            is_used: false,
            was_touched: false,
            since: None,
            due: Vec::new(),
            hold: None,
            is_loose: false,
            bullets: Vec::new(),
        }
    }

    fn at(&self, stage: &Stage) -> Vec3 {
        stage.node(self.nodes[0]).at
    }

    fn move_to(&self, stage: &mut Stage, to: Vec3) {
        let shift = to - self.at(stage);
        self.nodes.iter().filter(|_| shift != Vec3::ZERO).for_each(|&node| stage.edit(node).at += shift);
    }

    /// Says whether the handler goes on to do its work.
    fn answers(&self, stage: &mut Stage) -> bool {
        if self.thing.fault == Some(Fault::Throws) {
            stage
                .events
                .push(PageEvent::Exception { message: format!("{} broke", self.thing.name), stack: String::new() });
        }
        !matches!(self.thing.fault, Some(Fault::Dead | Fault::Throws))
    }

    fn act(&mut self, stage: &mut Stage) {
        self.is_used = true;
        self.display
            .iter_mut()
            .filter(|_| self.thing.fault != Some(Fault::OnlyFlashes))
            .for_each(|display| display.act(stage));
    }

    fn be_button(&mut self, stage: &mut Stage, is_unlocked: bool) {
        let Role::Button { way, delay, cooldown, flashes, .. } = self.thing.role else { return };
        let is_touched =
            way == Way::Touch && stage.controllers.iter().any(|controller| way.is_on(stage, controller, &self.nodes));
        let is_pressed =
            if way == Way::Touch { is_touched && !self.was_touched } else { way.presser(stage, &self.nodes).is_some() };
        self.was_touched = is_touched;
        if is_pressed
            && is_unlocked
            && self.since.is_none_or(|since| stage.frame > since + cooldown)
            && self.answers(stage)
        {
            self.since = Some(stage.frame);
            self.due.push(stage.frame + delay);
        }
        let colour = if flashes && self.since.is_some_and(|since| stage.frame < since + FLASH_FRAMES) {
            0xffffff
        } else {
            0x808080
        };
        if stage.node(self.nodes[0]).colour != colour {
            stage.edit(self.nodes[0]).colour = colour;
        }
        if self.due.contains(&stage.frame) {
            self.act(stage);
        }
    }

    /// Keeps track of a hold. Gives where the hand would have it now.
    fn follow_hand(&mut self, stage: &mut Stage, way: Way, is_unlocked: bool) -> Option<Vec3> {
        let turns =
            |controller: &Controller| if way == Way::RayTrigger { controller.rotation } else { glam::Quat::IDENTITY };
        if let Some(hand) = way.presser(stage, &self.nodes).filter(|_| is_unlocked && self.answers(stage)) {
            let controller = stage.controllers[hand];
            self.hold = Some((hand, turns(&controller).inverse() * (self.at(stage) - controller.at)));
        }
        self.hold.take_if(|&mut (hand, _)| !stage.controllers[hand].is_down(way.button()));
        self.hold.map(|(hand, offset)| stage.controllers[hand].at + turns(&stage.controllers[hand]) * offset)
    }

    fn be_lever(&mut self, stage: &mut Stage, is_unlocked: bool) {
        let Role::Lever { upright, .. } = self.thing.role else { return };
        let Some(wanted) = self.follow_hand(stage, Way::NearSqueeze, is_unlocked) else { return };
        let rail = if upright { Vec3::Y } else { facing(self.thing.place) * Vec3::X };
        let [was, now] = [self.at(stage), wanted].map(|at| (at - self.home).dot(rail).clamp(0.0, RAIL_METRES));
        self.move_to(stage, self.home + rail * now);
        if (was > RAIL_METRES * 0.8) != (now > RAIL_METRES * 0.8) {
            self.act(stage);
        }
    }

    /// Says whether it has just been let go.
    fn be_item(&mut self, stage: &mut Stage, is_unlocked: bool, grips: [Handle; 2]) -> bool {
        let Role::Item { way, rest, build, fires } = self.thing.role else { return false };
        let was_held = self.hold.is_some();
        if let Some(wanted) = self.follow_hand(stage, way, is_unlocked) {
            self.move_to(stage, wanted);
        }
        if was_held != self.hold.is_some() {
            (self.is_loose, self.since) = (was_held, Some(stage.frame));
            if build == Build::Grouped {
                stage.edit(self.nodes[3]).parent = self.hold.map_or(0, |(hand, _)| grips[hand]);
            }
        }
        if fires && self.hold.is_some_and(|(hand, _)| stage.controllers[hand].went_down(Button::Trigger)) {
            self.bullets
                .push((stage.add(Node::cube("bullet", self.at(stage) + Vec3::Y * 0.1, 0.02)), stage.frame + 45));
        }
        fly(stage, &mut self.bullets, Vec3::Y * 0.2);
        let (at, age) = (self.at(stage), stage.frame - self.since.unwrap_or(0));
        let ground = if (at - self.home).with_y(0.0).length() < 0.25 && at.y >= HEIGHT_METRES - 0.01 {
            HEIGHT_METRES
        } else {
            ITEM_METRES / 2.0
        };
        match rest {
            Rest::Falls if self.is_loose => self.move_to(stage, at.with_y((at.y - 0.0027 * age as f32).max(ground))),
            Rest::Floats if self.is_loose && age < FLOAT_FRAMES => {
                self.move_to(stage, at + Vec3::new(0.001, 0.003, 0.0))
            }
            _ => {}
        }
        was_held && self.hold.is_none()
    }
}

impl Things {
    pub fn new(stage: &mut Stage, app: &App) -> Self {
        let mut things: Vec<_> = app.things.iter().enumerate().collect();
        things.sort_by_key(|&(index, _)| if app.reversed { usize::MAX - index } else { index });
        let mut all: Vec<_> = things.into_iter().map(|(index, thing)| (index, Live::new(stage, thing))).collect();
        all.sort_by_key(|&(index, _)| index);
        let grips = [0, 1].map(|_| stage.add(Node::cube("", Vec3::ZERO, 0.0)));
        Self { all: all.into_iter().map(|(_, live)| live).collect(), grips, hovers: app.hovers }
    }

    pub fn step(&mut self, stage: &mut Stage) {
        for (grip, controller) in self.grips.into_iter().zip(stage.controllers) {
            if stage.node(grip).at != controller.at {
                stage.edit(grip).at = controller.at;
            }
        }
        for index in 0..self.all.len() {
            let is_unlocked = self.is_unlocked(index);
            let live = &mut self.all[index];
            live.display.iter_mut().for_each(|display| display.step(stage));
            live.be_button(stage, is_unlocked);
            live.be_lever(stage, is_unlocked);
            let is_hovered =
                self.hovers && stage.controllers.iter().any(|controller| controller.target == Some(live.nodes[0]));
            if stage.node(live.nodes[0]).glows != is_hovered {
                stage.edit(live.nodes[0]).glows = is_hovered;
            }
            if live.be_item(stage, is_unlocked, self.grips) {
                self.seat(stage, index);
            }
        }
    }

    fn is_unlocked(&self, index: usize) -> bool {
        self.all[index].thing.needs.is_none_or(|need| self.all[need].is_used)
    }

    fn seat(&mut self, stage: &mut Stage, item: usize) {
        let at = self.all[item].at(stage);
        let takes = |live: &Live| {
            matches!(live.thing.role, Role::Socket { takes, .. } if takes == item)
                && live.home.distance(at) < SNAP_METRES
        };
        if let Some(socket) = self
            .all
            .iter()
            .position(takes)
            .filter(|&socket| self.is_unlocked(socket) && self.all[socket].answers(stage))
        {
            self.all[item].move_to(stage, self.all[socket].home + Vec3::Y * 0.13);
            self.all[item].is_loose = false;
            self.all[socket].act(stage);
        }
    }
}
