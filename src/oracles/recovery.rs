//! What a player would try before calling an app broken. A game may well pause for the system menu, or go back to its
//! title screen with a new session, and what a button has opened may close again while the controllers are away.

use crate::evidence::global::press_in_space;
use crate::evidence::perform::perform;
use crate::evidence::select::{TAP_FRAMES, press};
use crate::evidence::tester::Tester;
use crate::evidence::watch::has_lasting;
use crate::scene::flow::{Approach, Button, Change, Flow, Hand, Input, Kind, Recipe};
use crate::scene::frame::{Handle, flags};

const MOST_PRESSED: usize = 6;
const WAIT_FRAMES: u32 = 600;
/// Anything larger is the menu's backdrop or the scenery.
const LARGEST_RADIUS: f32 = 1.0;
/// These go first, lest the button next to them end the game.
const RESUMING_WORDS: [&str; 4] = ["resume", "continue", "play", "start"];

pub enum Remedy {
    /// Press a mesh that has appeared since the disturbance began.
    Press(Handle),
    /// Press the buttons under the thumbs, as a pause screen may ask.
    Buttons,
    /// Sit out a countdown or a loading screen.
    Wait,
    /// Do these needs again, in order.
    Redo(Vec<Flow>),
}

/// The things to try, one at a time, for a flow that has failed after a disturbance.
pub fn remedies(tester: &mut Tester, flow: &Flow) -> Vec<Remedy> {
    tester.survey();
    let (player, since) = (&tester.player, tester.disturbed_at);
    let scene = &player.scene;
    let appeared = scene.nodes().filter(|&(mesh, node)| {
        // Of all that follows the player, only a menu is listened to.
        let is_menu = node.avatar && !node.has(flags::AVATAR) && node.state.geometry != 0 && scene.is_hinted(mesh);
        node.is_shown()
            && (node.is_tangible() || is_menu)
            && node.radius < LARGEST_RADIUS
            && [Change::Spawn, Change::Visibility].iter().any(|&change| node.changed_since(change, since))
    });
    let mut ranked: Vec<_> = appeared
        .map(|(mesh, _)| (player.catalog.label(scene, mesh), mesh))
        .filter(|(label, _)| Some(label) != flow.object.as_ref())
        .collect();
    ranked.sort_by_cached_key(|(label, mesh)| {
        (!scene.is_hinted(*mesh), !RESUMING_WORDS.iter().any(|word| label.to_lowercase().contains(word)))
    });
    let buttons = (!ranked.is_empty() && player.input == Input::Controllers).then_some(Remedy::Buttons);
    let presses = ranked.into_iter().take(MOST_PRESSED).map(|(_, mesh)| Remedy::Press(mesh));
    let needs = tester.knowledge.prerequisites(&flow.id);
    let needs: Vec<_> = (needs.iter().filter_map(|id| tester.knowledge.flow(id)))
        .map(|known| known.flow.clone())
        .filter(|need| need.kind != Kind::Manipulate && !need.ends_scene())
        .collect();
    presses.chain(buttons).chain([Remedy::Wait]).chain((!needs.is_empty()).then_some(Remedy::Redo(needs))).collect()
}

/// Says whether anything could be done.
pub async fn apply(tester: &mut Tester, remedy: &Remedy) -> bool {
    match remedy {
        Remedy::Press(mesh) => press_mesh(tester, *mesh).await,
        Remedy::Buttons => press_thumb_buttons(tester).await,
        Remedy::Wait => {
            tester.player.wait_until(WAIT_FRAMES, |player| player.is_cut_off()).await;
            true
        }
        Remedy::Redo(needs) => redo(tester, needs).await,
    }
}

async fn press_mesh(tester: &mut Tester, mesh: Handle) -> bool {
    if !tester.player.scene.node(mesh).is_shown() {
        return false;
    }
    match tester.player.catalog.owner(mesh).and_then(|id| tester.player.body(id)) {
        Some(body) => {
            let pressed = press(tester, &body, way_to_press(tester, &body.id), &[], 0, 30).await;
            tester.disengage(&pressed.stance).await;
        }
        None => point_and_click(tester, mesh).await,
    }
    tester.aftermath(true).await;
    true
}

/// Stops at the first that does anything, since the next might pause the game again.
async fn press_thumb_buttons(tester: &mut Tester) -> bool {
    for (hand, button) in Hand::BOTH.into_iter().flat_map(|hand| [(hand, Button::Primary), (hand, Button::Secondary)]) {
        let (_, signs) = press_in_space(tester, Approach { hand, button: Some(button), ..pointer(tester) }).await;
        if has_lasting(&signs) {
            return true;
        }
    }
    false
}

async fn redo(tester: &mut Tester, needs: &[Flow]) -> bool {
    let mut done = false;
    for need in needs {
        // An item that is still in its receptacle may not come out again.
        let is_seated = need.kind == Kind::Socket && tester.is_in_effect(need);
        if let Some(recipe) = need.recipe.filter(|_| !is_seated) {
            perform(tester, need, recipe, &mut Vec::new()).await;
            tester.aftermath(need.once).await;
            done = true;
        }
    }
    done
}

/// The object's own way if it has one, or else that of the app's other buttons.
fn way_to_press(tester: &Tester, id: &str) -> Recipe {
    let knowledge = &tester.knowledge;
    let known = knowledge.flows_of(id).chain(&knowledge.flows).map(|known| &known.flow);
    known
        .filter(|flow| matches!(flow.kind, Kind::Select | Kind::Poke))
        .find_map(|flow| flow.recipe)
        .map_or(pointer(tester).into(), |recipe| Recipe { spot: None, ..recipe })
}

fn pointer(tester: &Tester) -> Approach {
    let input = tester.player.input;
    Approach { input, button: (input != Input::Gaze).then_some(Button::Trigger), ..Approach::default() }
}

/// A menu that follows the head cannot be walked up to.
async fn point_and_click(tester: &mut Tester, mesh: Handle) {
    let approach = pointer(tester);
    tester.prepare(approach).await;
    let (head, centre) = (tester.player.head(), tester.player.scene.node(mesh).centre);
    let from = head.lerp(centre, 0.3);
    tester.player.travel(approach.hand, tester.player.pose_for(approach, from, centre - from), false).await;
    tester.player.wait(10).await;
    tester.tap(approach, TAP_FRAMES).await;
}
