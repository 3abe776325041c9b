//! A small app made of cubes, standing in for a browser behind the `World` trait.

use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use ghosthand::journal::entry::{Entry, PageFacts};
use ghosthand::motion::posture::{Command, Posture};
use ghosthand::motion::world::World;
use ghosthand::run::episode::play;
use ghosthand::scene::flow::{Button, Hand};
use ghosthand::scene::frame::{Frame, GeometryInfo, NodeInfo, NodeState, PageEvent, flags};
use ghosthand::scene::live::Scene;
use ghosthand::scene::shapes::Triangles;
use glam::{Affine3A, Vec3};

#[derive(Clone, Copy)]
pub struct Cube {
    pub name: &'static str,
    pub pose: Affine3A,
    pub colour: u32,
}

impl Cube {
    pub fn new(name: &'static str, at: [f32; 3], size: f32) -> Self {
        Self { name, pose: Affine3A::from_translation(at.into()) * Affine3A::from_scale(Vec3::splat(size)), colour: 0 }
    }
}

fn empty_scene() -> Scene {
    Scene::new(Box::new(|_| {
        let (corners, faces) = parry3d::shape::Cuboid::new(Vec3::splat(0.5)).to_trimesh();
        Some(Triangles { positions: corners.iter().flat_map(Vec3::to_array).collect(), indices: Some(faces.concat()) })
    }))
}

fn frame_of(cubes: &[Cube], first: bool) -> Frame {
    let mut frame = Frame { app_ran: true, ..Frame::default() };
    if first {
        frame.introductions.geometries.push(GeometryInfo { id: 1, min: [-0.5; 3], max: [0.5; 3], vertices: 8 });
    }
    for (handle, cube) in (1..).zip(cubes) {
        frame.introductions.nodes.extend(first.then(|| NodeInfo {
            handle,
            name: cube.name.into(),
            kind: "box".into(),
            declares: Vec::new(),
        }));
        frame.states.push((
            handle,
            NodeState {
                flags: flags::PRESENT | flags::VISIBLE,
                geometry: 1,
                material: cube.colour,
                ..NodeState::default()
            },
        ));
        frame.poses.push((handle, cube.pose));
    }
    frame
}

/// The first cube has handle 1.
pub fn scene_of(cubes: &[Cube]) -> Scene {
    let mut scene = empty_scene();
    scene.apply(&mut frame_of(cubes, true));
    scene
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    DeadSwitch,
    /// Picking up the gem throws, but only once the lamp has been switched too.
    CursedGem,
}

/// A switch unlocks a gem. A lamp and a statue have nothing to do with it.
struct Vault {
    cubes: [Cube; 4],
    fault: Fault,
    controls: Option<Posture>,
    carrying: Option<Vec3>,
    entries: Rc<RefCell<Vec<Entry>>>,
}

const SWITCH: usize = 0;
const LAMP: usize = 1;
const GEM: usize = 2;

impl World for Vault {
    fn poll_frame(&mut self, controls: &Posture) -> Poll<Frame> {
        let before = self.controls.replace(*controls);
        let pressed = |button| {
            controls.is_down(Hand::Right, button) && !before.is_some_and(|before| before.is_down(Hand::Right, button))
        };
        let hand = controls.hands[Hand::Right as usize].pose;
        let offset = |cube: &Cube| Vec3::from(cube.pose.translation) - hand.position;
        for index in [SWITCH, LAMP].into_iter().filter(|&index| index != SWITCH || self.fault != Fault::DeadSwitch) {
            let (offset, forward) = (offset(&self.cubes[index]), hand.rotation * Vec3::NEG_Z);
            self.cubes[index].colour += u32::from(
                pressed(Button::Trigger) && offset.dot(forward) > 0.0 && offset.reject_from(forward).length() < 0.06,
            );
        }
        let grabs =
            pressed(Button::Squeeze) && self.cubes[SWITCH].colour > 0 && offset(&self.cubes[GEM]).length() < 0.1;
        self.carrying = if grabs {
            Some(offset(&self.cubes[GEM]))
        } else {
            self.carrying.filter(|_| controls.is_down(Hand::Right, Button::Squeeze))
        };
        if let Some(offset) = self.carrying {
            self.cubes[GEM].pose.translation = (hand.position + offset).into();
        }
        let mut frame = frame_of(&self.cubes, before.is_none());
        let cursed = grabs && self.fault == Fault::CursedGem && self.cubes[LAMP].colour > 0;
        frame.events.extend(cursed.then(|| PageEvent::Exception { message: "cursed".into(), stack: String::new() }));
        Poll::Ready(frame)
    }

    fn command(&mut self, _: Command) {}

    fn record(&mut self, entry: Entry) {
        self.entries.borrow_mut().push(entry);
    }
}

/// Plays one episode in a fresh vault, and gives its entries.
pub fn episode(brief: &str, fault: Fault) -> Vec<Entry> {
    let cube = |name, x| Cube::new(name, [x, 1.2, -1.0], 0.12);
    let entries = Rc::<RefCell<Vec<Entry>>>::default();
    let cubes = [cube("switch", 1.5), cube("lamp", 0.7), cube("gem", 0.0), cube("statue", -1.0)];
    let vault = Vault { cubes, fault, controls: None, carrying: None, entries: entries.clone() };
    let facts = PageFacts { engine: "cubes".into(), ..PageFacts::default() };
    let future = std::pin::pin!(play(serde_json::from_str(brief).unwrap(), facts, Box::new(vault), empty_scene()));
    assert!(future.poll(&mut Context::from_waker(Waker::noop())).is_ready());
    entries.take()
}
