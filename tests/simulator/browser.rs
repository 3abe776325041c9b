//! Stands in for the driver and the browser: plays each episode of a campaign in a fresh copy of an app.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use ghosthand::journal::entry::{Entry, PageFacts};
use ghosthand::journal::record::Journal;
use ghosthand::journal::settings::{Phase, Settings};
use ghosthand::motion::posture::{Command, Posture};
use ghosthand::motion::world::World;
use ghosthand::report::model::{Finding, Report, Severity};
use ghosthand::run::campaign::Campaign;
use ghosthand::run::episode::play;
use ghosthand::run::protocol::{Assignment, Closing};
use ghosthand::scene::description::Description;
use ghosthand::scene::flow::Status;
use ghosthand::scene::frame::{Frame, PageEvent};
use ghosthand::scene::live::Scene;
use ghosthand::scene::shapes::Triangles;
use glam::{Quat, Vec3};

use super::app::App;
use super::distractions::start;
use super::stage::{Node, Stage};
use super::things::Things;

pub type Script = Box<dyn FnMut(&mut Stage)>;

struct Page {
    stage: Rc<RefCell<Stage>>,
    things: Things,
    scripts: Vec<Script>,
    connected: [bool; 2],
    entries: Rc<RefCell<Vec<Entry>>>,
}

impl World for Page {
    fn poll_frame(&mut self, posture: &Posture) -> Poll<Frame> {
        let stage = &mut self.stage.borrow_mut();
        stage.begin_frame(posture, self.connected);
        self.things.step(stage);
        self.scripts.iter_mut().for_each(|script| script(stage));
        Poll::Ready(stage.end_frame())
    }

    fn command(&mut self, command: Command) {
        let stage = &mut self.stage.borrow_mut();
        match command {
            Command::Connect { hand, connected } => self.connected[hand as usize] = connected,
            Command::EndSession => stage.events.push(PageEvent::SessionEnded),
            Command::EnterSession => stage.events.push(PageEvent::SessionStarted),
            Command::Reseed { seed } => stage.reseed(seed),
            _ => {}
        }
    }

    fn record(&mut self, entry: Entry) {
        self.entries.borrow_mut().push(entry);
    }
}

fn episode(app: &App, assignment: &Assignment) -> Vec<Entry> {
    let mut stage = Stage::new(app.turn, app.hints, assignment.seed);
    stage.add(Node::new("floor", Vec3::NEG_Y * 0.05, Quat::IDENTITY, Vec3::new(14.0, 0.1, 14.0)));
    let things = Things::new(&mut stage, app);
    let mut scripts: Vec<Script> =
        app.distractions.iter().enumerate().map(|(index, &each)| start(&mut stage, each, index)).collect();
    scripts.extend(app.house.clone().map(|house| house.start(&mut stage)));
    scripts.extend(app.yard.map(|yard| yard.start(&mut stage)));
    scripts.extend(app.script.map(|start| start(&mut stage)));
    let (stage, entries) = (Rc::new(RefCell::new(stage)), Rc::<RefCell<Vec<Entry>>>::default());
    let page = Page { stage: stage.clone(), things, scripts, connected: [true; 2], entries: entries.clone() };
    let scene = Scene::new(Box::new(|_| {
        let (corners, faces) = parry3d::shape::Cuboid::new(Vec3::splat(0.5)).to_trimesh();
        Some(Triangles { positions: corners.iter().flat_map(Vec3::to_array).collect(), indices: Some(faces.concat()) })
    }));
    let scene = scene.with_looks(Box::new(move |handle| stage.borrow().look(handle)));
    let facts = PageFacts { engine: "boxes".into(), ..PageFacts::default() };
    let future = std::pin::pin!(play(serde_json::from_str(&assignment.brief).unwrap(), facts, Box::new(page), scene));
    assert!(future.poll(&mut Context::from_waker(Waker::noop())).is_ready());
    entries.take()
}

pub struct Run {
    pub report: Report,
    pub journal: Journal,
    /// The text of `scene.json`.
    pub scene: String,
}

pub fn run_with(app: &App, settings: Settings) -> Run {
    let mut campaign = Campaign::new(settings);
    while let assignments = campaign.assign()
        && !assignments.is_empty()
    {
        for assignment in assignments {
            for entry in episode(app, &assignment) {
                campaign.record(assignment.episode as usize, entry).unwrap();
            }
        }
    }
    let results = campaign.finish(Closing::default());
    Run { report: results.report, journal: campaign.journal().clone(), scene: results.scene }
}

/// Leaves out the agents and the disturbances.
pub fn flows_only() -> Settings {
    Settings { only: Some(vec![Phase::Flows]), ..Settings::default() }
}

pub fn explore(app: &App) -> Run {
    run_with(app, flows_only())
}

impl Run {
    pub fn description(&self) -> Description {
        serde_json::from_str(&self.scene).unwrap()
    }

    /// Runs an app against this run's scene file.
    pub fn check(&self, app: &App) -> Self {
        run_with(app, Settings { scene: Some(self.description()), ..flows_only() })
    }

    /// Each activated flow, with what it needs.
    pub fn flows(&self) -> BTreeMap<String, Vec<String>> {
        let activated = self.report.flows.iter().filter(|reported| reported.status == Status::Activated);
        activated.map(|reported| (reported.id.clone(), reported.needs.clone())).collect()
    }

    pub fn errors(&self) -> Vec<&Finding> {
        self.report.findings.iter().filter(|finding| finding.severity == Severity::Error).collect()
    }
}
