//! How findings and flows are put into words. Every format takes its wording from here.

use super::model::{FailureClass, Finding, ReportedAttempt, ReportedFlow, Source};
use super::text::{self, name};
use crate::journal::entry::Verdict;
use crate::journal::symptom::{Contact, FindingKind};
use crate::scene::flow::{Approach, Button, Flow, Input, Kind, Origin, Reach, Status};

/// Where `ghosthand run` writes when it is given no `--out`.
pub const DEFAULT_FOLDER: &str = "ghosthand-report";

/// What went wrong, in a few plain words.
pub fn title(finding: &Finding) -> String {
    let title = match (finding.kind, &finding.object, receptacle(finding)) {
        (FindingKind::Unresponsive, object, _) if finding.check.is_some() => {
            let subject = finding.label.as_ref().or(object.as_ref()).map(|object| format!("“{}”", name(object)));
            format!("{} freezes on a standalone headset", subject.as_deref().unwrap_or("An interaction"))
        }
        (FindingKind::Unresponsive, Some(item), Some(receptacle)) => {
            format!("“{}” does not take “{}”", name(receptacle), name(item))
        }
        (kind, object, _) => kind_title(kind, finding.label.as_deref().or(object.as_deref())),
    };
    match finding.disturbance {
        Some(disturbance) => format!("{title} after {}", disturbance.in_words()),
        None => title,
    }
}

/// The finding of a socket or a use names the item, but it is the target that stays silent.
fn receptacle(finding: &Finding) -> Option<&str> {
    let target = |kind| finding.flow.as_ref()?.strip_prefix(&Flow::id_for(kind, finding.object.as_deref(), Some("")));
    target(Kind::Socket).or(target(Kind::Use))
}

pub fn kind_title(kind: FindingKind, object: Option<&str>) -> String {
    let quoted = object.map(|object| format!("“{}”", name(object)));
    let subject = |otherwise: &str| quoted.clone().unwrap_or_else(|| otherwise.to_owned());
    let using = |with: &str, without: &str| match &quoted {
        Some(object) => format!("Using {object} {with}"),
        None => without.to_owned(),
    };
    match kind {
        FindingKind::Exception => using("throws an exception", "The app throws an exception"),
        FindingKind::Hang => using("freezes the app", "The app freezes"),
        FindingKind::Crash => using("crashes the tab", "The tab crashes"),
        FindingKind::ContextLost => using("loses the WebGL context", "The app loses its WebGL context"),
        FindingKind::InvalidTransform => format!("{} gets a pose that is not a number", subject("An object")),
        FindingKind::Unresponsive => format!("{} does not respond", subject("An interaction")),
        FindingKind::WrongEffect => format!("{} does the wrong thing", subject("An interaction")),
        FindingKind::Missing => format!("{} is missing from the scene", subject("An object")),
        FindingKind::NoFollow => format!("{} does not follow the hand", subject("A grabbed object")),
        FindingKind::Stuck => format!("{} sticks to the hand", subject("A grabbed object")),
        FindingKind::FellThrough => format!("{} falls through the floor", subject("A dropped object")),
        FindingKind::NoCollision => format!("{} passes through what should stop it", subject("An object")),
        FindingKind::TeleportOutOfBounds => "The player can teleport out of bounds".to_owned(),
        FindingKind::TeleportIntoObject => "The player can teleport into something solid".to_owned(),
        FindingKind::StopsWorking => format!("{} stops working", subject("An interaction")),
        FindingKind::BlankView => using("leaves the headset blank", "The headset shows nothing"),
        FindingKind::Leak => using("leaks memory", "The app leaks memory"),
        FindingKind::OverBudget => using("leads to frames that cost too much", "A frame costs too much to draw"),
        FindingKind::Jumps => format!("{} leaps away from the hand", subject("A grabbed object")),
        FindingKind::TeleportMisses => "A teleport misses its aim".to_owned(),
        FindingKind::RateDependent => format!("What {} does depends on the frame rate", subject("an interaction")),
        FindingKind::Assertion => match &quoted {
            Some(object) => format!("One of your checks fails on {object}"),
            None => "One of your checks fails".to_owned(),
        },
    }
}

/// The reason to care.
pub fn why_it_matters(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Exception => {
            "The rest of that handler or frame never runs, and a player in a headset sees no error message."
        }
        FindingKind::Hang => "The view stops following the head, and the player has to quit the browser.",
        FindingKind::Crash => "The player is thrown out of VR and loses their progress.",
        FindingKind::ContextLost => {
            "Nothing more is drawn, so the headset goes black or freezes until the page is reloaded."
        }
        FindingKind::InvalidTransform => {
            "An object with NaN in its pose vanishes for good, and the NaN spreads to whatever is computed from it."
        }
        FindingKind::Unresponsive => "A player who does the right thing gets no answer, and may be unable to go on.",
        FindingKind::WrongEffect => {
            "It still answers, so nothing looks broken, but the player does not get what they asked for."
        }
        FindingKind::Missing => "The scene file expects this object. Without it, none of its interactions can be done.",
        FindingKind::NoFollow => "It reacts to the grab but stays behind, so the player cannot carry it anywhere.",
        FindingKind::Stuck => "The player cannot put it down, and so loses the use of that hand.",
        FindingKind::FellThrough => "Once dropped it is gone, and so is everything that it was needed for.",
        FindingKind::NoCollision => "Players expect things to stay where they put them, and will lose sight of it.",
        FindingKind::TeleportOutOfBounds => "The player ends up outside the level, perhaps with no way back.",
        FindingKind::TeleportIntoObject => "The player lands inside the geometry, and can neither see nor reach out.",
        FindingKind::StopsWorking => {
            "It worked earlier in the same run. This happens to real players, who then have to reload the page."
        }
        FindingKind::BlankView => "The page looks right on a monitor, while the player stands in a void.",
        FindingKind::Leak => "A headset has little memory, so a long session slows down and then crashes.",
        FindingKind::OverBudget => "A headset that cannot keep up drops frames, which makes players sick.",
        FindingKind::Jumps => "The player loses sight of what they have just reached for.",
        FindingKind::TeleportMisses => {
            "Players who have moved about their room land beside their aim, or inside a wall."
        }
        FindingKind::RateDependent => "Headsets run at 72 to 120 frames a second, so it plays differently on each.",
        FindingKind::Assertion => "The app did not do what your agent file or test says it must.",
    }
}

pub fn class_in_words(class: FailureClass) -> &'static str {
    match class {
        FailureClass::App => "in the app’s code",
        FailureClass::Dependency => "in a dependency",
        FailureClass::Assertion => "nothing threw",
    }
}

/// `src/gun.js:31`.
pub fn place(source: &Source) -> String {
    format!("{}:{}", text::line(&source.file, 200), source.line)
}

pub fn replay_command(finding: &Finding, folder: &str) -> Option<String> {
    let path = text::join_path(folder, finding.replay.as_ref()?);
    Some(format!("npx ghosthand replay {}", text::shell_word(&path)))
}

/// Everything about a finding but its title, as plain text.
pub fn explanation(finding: &Finding, folder: &str) -> String {
    let mut lines = vec![text::block(&finding.message, 2000)];
    lines.extend(finding.source.as_ref().map(|source| format!("at {}", place(source))));
    lines.push(format!("\nWhy it matters: {}", why_it_matters(finding.kind)));
    lines.extend(finding.likely_cause.as_ref().map(|cause| format!("Possible cause: {}", text::line(cause, 500))));
    lines.extend(finding.ignored.as_ref().map(|reason| format!("Ignored: {}", text::line(reason, 500))));
    if !finding.steps.is_empty() {
        lines.push("\nSteps:".to_owned());
        let steps = finding.steps.iter().zip(1..);
        lines.extend(steps.map(|(step, number)| format!("  {number}. {}", text::line(step, 300))));
    }
    if !finding.proof.is_empty() {
        lines.push("\nTried:".to_owned());
        let proof = finding.proof.iter();
        lines.extend(proof.map(|tried| format!("  - {}: {}", approach(tried.approach), contact(tried))));
    }
    lines.extend(replay_command(finding, folder).map(|command| format!("\nSee it again: {command}")));
    lines.join("\n")
}

/// What the player does: `Put “key” in “lock”`.
pub fn action(flow: &ReportedFlow) -> String {
    let quoted = |id: &Option<String>| id.as_ref().map(|id| format!("“{}”", name(id)));
    let object = quoted(&flow.label).or(quoted(&flow.object)).unwrap_or_else(|| "something".to_owned());
    match flow.kind {
        Kind::Select => format!("Select {object}"),
        Kind::Poke => format!("Touch {object}"),
        Kind::Manipulate => format!("Pick up {object}"),
        Kind::Fire => format!("Fire {object}"),
        Kind::Socket => format!("Put {object} in {}", quoted(&flow.target).unwrap_or_else(|| "its place".to_owned())),
        Kind::Use => format!("Use {object} on {}", quoted(&flow.target).unwrap_or_else(|| "its target".to_owned())),
        Kind::Custom => format!("Work {object}"),
        Kind::Teleport if flow.object.is_some() => format!("Teleport onto {object}"),
        Kind::Teleport => "Teleport".to_owned(),
        Kind::Place => "Put something on a real surface".to_owned(),
        Kind::Global => match flow.recipe.unwrap_or_default().approach {
            Approach { button: Some(pressed), with: Some(held), hand, .. } => {
                format!("Use the {hand} {} with the {} held", button(pressed), button(held))
            }
            Approach { button: Some(pushed), hand, .. } if pushed.is_stick() => {
                format!("Push the {hand} {}", button(pushed))
            }
            Approach { button: Some(pressed), .. } => format!("Use the {} anywhere", button(pressed)),
            _ => "Press a button anywhere".to_owned(),
        },
    }
}

pub fn kind_meaning(kind: Kind) -> &'static str {
    match kind {
        Kind::Select => "point and press",
        Kind::Poke => "touch",
        Kind::Manipulate => "pick up and move",
        Kind::Fire => "hold and trigger",
        Kind::Socket => "put in its place",
        Kind::Use => "strike, throw or shoot",
        Kind::Custom => "levers, dials, drawers",
        Kind::Teleport => "move the player",
        Kind::Place => "put in the real room",
        Kind::Global => "a button, anywhere",
    }
}

pub fn origin_meaning(origin: Origin) -> &'static str {
    match origin {
        Origin::Described => "listed in the scene file",
        Origin::Declared => "declared by the app’s toolkit",
        Origin::Observed => "found by probing",
    }
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Activated => "Responded",
        Status::Unresponsive => "No response",
        Status::Blocked => "Blocked",
        Status::Untried => "Untried",
    }
}

/// `did nothing, 3 times`.
pub fn outcome(attempt: &ReportedAttempt) -> String {
    let verdict = match attempt.verdict {
        Verdict::Worked => "worked",
        Verdict::Nothing => "did nothing",
        Verdict::Absent | Verdict::NotJudged => "could not be judged",
    };
    if attempt.times > 1 { format!("{verdict}, {} times", attempt.times) } else { verdict.to_owned() }
}

fn button(button: Button) -> &'static str {
    match button {
        Button::Trigger => "trigger",
        Button::Squeeze => "grip button",
        Button::Primary => "A or X button",
        Button::Secondary => "B or Y button",
        Button::StickPress => "thumbstick click",
        Button::StickForward => "thumbstick forward",
        Button::StickSideways => "thumbstick sideways",
        Button::StickBack => "thumbstick back",
        Button::StickLeft => "thumbstick left",
    }
}

/// `right controller, by ray, trigger`.
pub fn approach(approach: Approach) -> String {
    let reach = match approach.reach {
        Reach::Ray => "by ray",
        Reach::Near => "touching",
    };
    let way = match approach.input {
        Input::Controllers => format!("{} controller, {reach}", approach.hand),
        Input::Hands => format!("{} hand, {reach}", approach.hand),
        Input::Gaze => "gaze".to_owned(),
    };
    match approach.button {
        Some(Button::Trigger) if approach.input == Input::Hands => format!("{way}, pinch"),
        Some(pressed) => format!("{way}, {}", button(pressed)),
        None => way,
    }
}

/// What the collision oracle saw of one approach.
pub fn contact(contact: &Contact) -> String {
    let object = name(&contact.object);
    let mut words = match (contact.met, contact.approach.reach) {
        (true, Reach::Ray) => format!("the ray hit “{object}” from {:.2} m", contact.distance),
        (true, Reach::Near) => format!("touched “{object}”"),
        (false, Reach::Ray) => format!("the ray missed “{object}”"),
        (false, Reach::Near) => format!("stayed {:.2} m from “{object}”", contact.distance),
    };
    if let Some(point) = contact.point.filter(|_| contact.met) {
        words += &format!(" at {}", text::coordinates(point));
    }
    if let Some(obstacle) = &contact.obstacle {
        words += &format!(", with “{}” in the way", name(obstacle));
    }
    words
}
