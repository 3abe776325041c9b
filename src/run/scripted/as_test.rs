//! Prints a replay as a test for the library.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::journal::step::Step;
use crate::journal::symptom::FindingKind;
use crate::report::{text, wording};
use crate::run::replay::Replay;
use crate::scene::description::Description;
use crate::scene::flow::{Flow, Kind};

/// JSON is JavaScript, and keeps an app's text from becoming code.
fn literal(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The gestures that a person would write for a flow.
fn gestures(flow: &Flow) -> Option<Vec<String>> {
    let (object, target) = (literal(flow.object.as_ref()?), literal(&flow.target));
    let grab = format!("grab({object})");
    Some(match flow.kind {
        _ if !flow.conditions.is_empty() => return None,
        Kind::Select | Kind::Poke | Kind::Teleport => vec![format!("{}({object})", flow.kind)],
        Kind::Manipulate => vec![grab, "release()".to_owned()],
        Kind::Fire => vec![grab, "fire()".to_owned(), "release()".to_owned()],
        Kind::Socket => vec![grab, format!("placeIn({target})")],
        _ => return None,
    })
}

/// What the steps rest on. Agents and disturbances choose among all flows, and other steps need only their own.
fn excerpt(scene: &Description, steps: &[Step]) -> Description {
    let named = |step: &Step| match step {
        Step::Perform { flow, .. } => Some(vec![flow.clone()]),
        Step::Probe { object, .. } => {
            Some([Kind::Select, Kind::Poke].map(|kind| Flow::id_for(kind, Some(object), None)).into())
        }
        _ => None,
    };
    let Some(mut ids) = steps.iter().map(named).collect::<Option<Vec<_>>>().map(|ids| ids.concat()) else {
        return scene.clone();
    };
    let (mut scene, graph) = (scene.clone(), crate::graph::FlowGraph::new(&[], &scene.flows));
    ids.extend(ids.clone().iter().flat_map(|id| graph.prerequisites(id)));
    let kept = scene.flows.iter().filter(|flow| ids.contains(&flow.id));
    ids.extend(Vec::from_iter(kept.flat_map(|flow| flow.conditions.iter().cloned().chain(flow.grab_id()))));
    scene.flows.retain(|flow| ids.contains(&flow.id));
    let of_flows = scene
        .flows
        .iter()
        .flat_map(|flow| flow.objects().chain(&flow.shows).chain(flow.states().flatten().map(|effect| &effect.object)));
    let mut objects: BTreeSet<_> =
        of_flows.map(String::as_str).chain(steps.iter().filter_map(Step::object)).map(str::to_owned).collect();
    let wholes = scene.objects.iter().filter(|object| objects.contains(&object.id));
    objects.extend(Vec::from_iter(wholes.flat_map(|whole| whole.parts.clone())));
    scene.objects.retain(|object| objects.contains(&object.id));
    Description { teleport: None, inspections: Vec::new(), ..scene }
}

/// It fails while the finding is there, and needs no file of the report's.
pub fn as_test(replay: &Replay, app: &str) -> String {
    let Replay { finding, steps, settings, .. } = replay;
    let scene = excerpt(&settings.scene.clone().unwrap_or_default(), steps);
    let flow = |id: &str| scene.flows.iter().find(|flow| flow.id == id);
    // A gesture fails for these by itself. The others take the oracle that saw them.
    let is_plain = finding.check.is_none()
        && finding.disturbance.is_none()
        && matches!(
            finding.kind,
            FindingKind::Exception | FindingKind::Hang | FindingKind::Unresponsive | FindingKind::InvalidTransform
        );
    let calls = |step: &Step| {
        let plain = match step {
            Step::Perform { flow: id, .. } if is_plain => flow(id).and_then(gestures),
            _ => None,
        };
        let calls = plain.unwrap_or_else(|| vec![format!("take({})", literal(step))]);
        let calls: String = calls.iter().map(|call| format!("  await xr.{call};\n")).collect();
        format!("  // {}\n{calls}", text::line(&step.in_words(flow), 200))
    };
    let routes: serde_json::Map<_, _> = settings
        .routes
        .iter()
        .filter_map(|route| route.rsplit_once('='))
        .map(|(prefix, path)| (prefix.to_owned(), path.into()))
        .collect();
    let options = [
        ("input", settings.input.map(|input| literal(&input))),
        ("session", settings.session.map(|session| literal(&session))),
        ("enter", settings.enter.as_ref().map(literal)),
        ("routes", (!routes.is_empty()).then(|| literal(&routes))),
        ("agents", settings.agents.as_ref().map(literal)),
        ("frameBudgets", (!settings.frame_budgets.is_empty()).then(|| literal(&settings.frame_budgets))),
    ];
    let options: String =
        options.into_iter().filter_map(|(name, value)| Some(format!(", {name}: {}", value?))).collect();
    let title = literal(&format!("this is mended: {}", wording::kind_title(finding.kind, finding.object.as_deref())));
    format!(
        "import {{ test }} from \"node:test\";\nimport {{ open }} from \"ghosthand\";\n\nconst scene = {};\n\n\
         test({title}, async (context) => {{\n  const xr = await open({}, {{ scene{options} }});\n  \
         context.after(() => xr.close());\n\n{}  await xr.wait(3);\n}});\n",
        crate::scene::read::write_description(&scene).trim_end(),
        literal(&app),
        steps.iter().map(calls).collect::<String>(),
    )
}
