//! The scene: each object's bounds, coloured by how it fared, with the player's path to scrub through.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3};
use maud::{Markup, html};

use super::projection::{CANVAS, Projection};
use super::{parts, timeline};
use crate::report::model::{Report, ReportedObject, Severity};
use crate::report::text;
use crate::scene::flow::{Kind, Status};

const MOST_OBJECTS: usize = 1500;
const PARTS: [&str; 3] = ["head", "left", "right"];
const EYE_HEIGHT: f64 = 1.6;
/// A label shows from the first of these at which it covers no other.
const ZOOMS: [u32; 4] = [1, 2, 4, 8];

/// From the least to the most in need of attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    #[default]
    Unprobed,
    Inert,
    Responded,
    Untried,
    Doubtful,
    Failed,
}

impl State {
    fn class_and_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unprobed => ("prop unprobed", "not probed"),
            Self::Inert => ("prop", "probed, does nothing"),
            Self::Responded => ("good", "responded"),
            Self::Untried => ("plain", "untried"),
            Self::Doubtful => ("wary", "warning or blocked"),
            Self::Failed => ("bad", "error"),
        }
    }
}

/// What the run learned about one object.
#[derive(Clone, Copy, Default)]
struct Fate<'report> {
    state: State,
    /// When its state came to be known.
    at: Option<f64>,
    flow: Option<&'report str>,
    /// The player teleports on it.
    ground: bool,
}

struct Item<'report> {
    object: &'report ReportedObject,
    centre: DVec3,
    size: DVec3,
    fate: Fate<'report>,
}

impl Item<'_> {
    fn stands_out(&self) -> bool {
        self.fate.state > State::Inert && !self.fate.ground
    }
}

fn fates(report: &Report) -> BTreeMap<&str, Fate<'_>> {
    let of_flows = report.flows.iter().flat_map(|flow| {
        let state = match flow.status {
            Status::Activated => State::Responded,
            Status::Untried => State::Untried,
            Status::Blocked | Status::Unresponsive => State::Doubtful,
        };
        let fate = Fate { state, at: flow.activated_at, flow: Some(&flow.id), ground: flow.kind == Kind::Teleport };
        flow.object.iter().chain(&flow.target).map(move |object| (object.as_str(), fate))
    });
    let of_findings = report.findings.iter().filter_map(|finding| {
        let state = if finding.severity == Severity::Error { State::Failed } else { State::Doubtful };
        Some((
            finding.object.as_deref()?,
            Fate { state, at: Some(finding.at), flow: finding.flow.as_deref(), ground: false },
        ))
    });
    let mut fates = BTreeMap::<&str, Fate>::new();
    for (object, fate) in of_flows.chain(of_findings) {
        let known = fates.entry(object).or_insert(fate);
        if fate.state > known.state || (fate.state == known.state && fate.at < known.at) {
            *known = Fate { flow: fate.flow.or(known.flow), ground: known.ground, ..fate };
        }
    }
    fates
}

/// Those most in need of attention come first.
fn items(report: &Report) -> Vec<Item<'_>> {
    let fates = fates(report);
    let mut items: Vec<Item> = (report.objects.iter())
        .filter_map(|object| {
            let state = if object.probed { State::Inert } else { State::Unprobed };
            let fate = fates.get(object.id.as_str()).copied().unwrap_or(Fate { state, ..Fate::default() });
            Some(Item { object, centre: object.position?.into(), size: object.size.unwrap_or([0.1; 3]).into(), fate })
        })
        .collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.fate.state));
    items
}

pub fn section(report: &Report) -> Option<Markup> {
    let mut items = items(report);
    let left_out = items.len().saturating_sub(MOST_OBJECTS);
    items.truncate(MOST_OBJECTS);
    let heads: Vec<DVec3> = report.paths.iter().flatten().map(|point| point.head.into()).collect();
    if items.is_empty() && heads.is_empty() {
        return None;
    }

    // The first view frames what can be used; the plan, all that the player reached as well.
    let corners = |item: &Item| {
        let half = (item.size / 2.0).min(DVec3::ONE);
        [item.centre - half, item.centre + half]
    };
    let mut near: Vec<DVec3> = items.iter().filter(|item| item.stands_out()).flat_map(corners).collect();
    if near.is_empty() {
        near = if heads.is_empty() {
            items.iter().flat_map(corners).collect()
        } else {
            report
                .paths
                .iter()
                .flatten()
                .flat_map(|point| [point.head, point.left, point.right])
                .map(DVec3::from)
                .collect()
        };
    }
    near.extend(heads.first());
    let all = [near.as_slice(), &heads].concat();
    let left_handed = report.run.engine == "babylon";
    let floor = heads.first().map_or(0.0, |head| head.y - EYE_HEIGHT);
    let views =
        [Projection::framing(&near, 18.0, 32.0, left_handed), Projection::framing(&all, 0.0, 90.0, left_handed)];

    let drawings = html! {
        @for (index, projection) in views.iter().enumerate() {
            div data-pane hidden[index > 0] { (drawing(&items, projection, floor)) }
        }
    };
    let drawn = items.iter().filter(|item| is_in_view(item, &views[0]) || is_in_view(item, &views[1]));
    let states: BTreeSet<State> = drawn.map(|item| item.fate.state).collect();
    Some(html! {
        p.lead {
            @if items.is_empty() {
                "No object could be seen, so this shows only where the player went."
            } @else {
                "Each box is an object’s bounds where it was first seen."
            }
            @if left_out > 0 { " " (text::count(left_out, "object")) " of less interest are not drawn." }
        }
        .panel.map {
            (parts::zoomable("scene", parts::switch("View", &["In 3D", "From above"]), drawings))
            @if !heads.is_empty() { (timeline::render(report)) }
            ul.legend {
                @for (class, words) in states.iter().rev().map(|state| state.class_and_words()) {
                    li { span.swatch.(class) {} (words) }
                }
                @if !heads.is_empty() {
                    @for (class, words) in PARTS.iter().zip(["head", "left hand", "right hand"]) {
                        li.scripted { span.swatch.round.(class) {} (words) }
                    }
                }
            }
        }
    })
}

fn is_in_view(item: &Item, projection: &Projection) -> bool {
    let offset = (projection.project(item.centre) - CANVAS / 2.0).abs() - projection.reach(item.size);
    // A sky or a sea would only tint the whole drawing.
    let encloses =
        item.size.min_element() > projection.width() / 2.0 || item.size.max_element() > 4.0 * projection.width();
    offset.cmplt(CANVAS / 2.0).all() && (item.stands_out() || !encloses)
}

fn drawing(items: &[Item], projection: &Projection, floor: f64) -> Markup {
    let mut shown: Vec<&Item> = items.iter().filter(|item| is_in_view(item, projection)).collect();
    let labels = labels(&shown, projection);
    // Props are faint and go under all that can be used, which therefore no wall hides.
    shown.sort_by(|one, other| {
        let rank = |item: &Item| !item.fate.ground;
        rank(one).cmp(&rank(other)).then(projection.nearness(one.centre).total_cmp(&projection.nearness(other.centre)))
    });
    let (grid, step) = projection.grid(floor);
    html! {
        svg role="img" aria-label="The scene’s objects and the player’s path" viewBox={ "0 0 " (CANVAS.x) " " (CANVAS.y) }
            data-matrix=(projection.matrix()) {
            path.grid d=(grid) {}
            @for item in shown.iter().filter(|item| !item.stands_out()) { (object(item, projection)) }
            @for part in PARTS { g.player.(part) { path.trail {} } }
            @for item in shown.iter().filter(|item| item.stands_out()) { (object(item, projection)) }
            @for part in PARTS { g.player.(part) { path.recent {} path.now {} } }
            (labels)
            text.scale x="12" y=(CANVAS.y - 12.0) { "Grid: " (format!("{}", step as f32)) " m" }
        }
    }
}

fn object(item: &Item, projection: &Projection) -> Markup {
    let (class, words) = item.fate.state.class_and_words();
    let vast = !item.stands_out() && item.size.max_element() > projection.width();
    html! {
        g.object.(class).ground[item.fate.ground].absent[item.object.absent].vast[vast] data-at=[item.fate.at]
            data-flow=[item.fate.flow.map(|id| text::block(id, usize::MAX))] {
            title { (text::name(&item.object.id)) ": " (words) ", at " (text::coordinates(item.centre.into())) }
            @for face in projection.faces(item.centre, item.size) { path d=(face) {} }
        }
    }
}

fn labels(items: &[&Item], projection: &Projection) -> Markup {
    struct Label {
        words: String,
        anchor: DVec2,
        width: f64,
        zoom: Option<u32>,
    }
    let label = |item: &&Item| {
        let words = text::line(item.object.label.as_ref().unwrap_or(&item.object.id), 22);
        let anchor = projection.project(item.centre) - DVec2::Y * projection.reach(item.size).y.min(90.0);
        Label { width: 8.5 * words.chars().count() as f64 + 8.0, words, anchor, zoom: None }
    };
    let mut labels: Vec<Label> = items.iter().filter(|item| item.stands_out()).map(label).collect();
    for zoom in ZOOMS {
        for index in 0..labels.len() {
            let covers = |other: &Label| {
                let apart = (other.anchor - labels[index].anchor).abs() * f64::from(zoom);
                other.zoom.is_some() && apart.y < 15.0 && apart.x < f64::midpoint(other.width, labels[index].width)
            };
            if !labels.iter().any(covers) {
                labels[index].zoom = Some(zoom);
            }
        }
    }
    html! {
        @for label in &labels {
            @if let Some(zoom) = label.zoom {
                text.label style=(format!("translate:{:.0}px {:.0}px;--from:{zoom}", label.anchor.x, label.anchor.y)) y="-5" {
                    (label.words)
                }
            }
        }
    }
}
