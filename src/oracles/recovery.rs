//! What a player would try before calling an app broken. A game may well pause for the system menu, or go back to its
//! title screen with a new session, and what a button has opened may close again while the controllers are away.

use crate::evidence::global::PATIENCE_FRAMES;
use crate::evidence::items::Items;
use crate::evidence::perform::{Manner, perform};
use crate::evidence::trials::{Act, Trials};
use crate::motion::player::Player;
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
pub fn remedies(player: &mut Player, flow: &Flow) -> Vec<Remedy> {
    player.survey();
    let (scene, since) = (&player.scene, player.disturbance.map_or(0, |(_, since)| since));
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
    let buttons = (!ranked.is_empty() && player.input() == Input::Controllers).then_some(Remedy::Buttons);
    let presses = ranked.into_iter().take(MOST_PRESSED).map(|(_, mesh)| Remedy::Press(mesh));
    let needs = player.knowledge().prerequisites(&flow.id);
    let needs: Vec<_> = (needs.iter().filter_map(|id| player.knowledge().flow(id)))
        .map(|known| known.flow.clone())
        .filter(|need| need.kind != Kind::Manipulate && !need.ends_scene())
        .collect();
    presses.chain(buttons).chain([Remedy::Wait]).chain((!needs.is_empty()).then_some(Remedy::Redo(needs))).collect()
}

/// Says whether anything could be done.
pub async fn apply(player: &mut Player, items: &mut Items, remedy: &Remedy) -> bool {
    match remedy {
        Remedy::Press(mesh) => press_mesh(player, *mesh).await,
        Remedy::Buttons => press_thumb_buttons(player).await,
        Remedy::Wait => {
            player.dwell(WAIT_FRAMES).await;
            true
        }
        Remedy::Redo(needs) => redo(player, items, needs).await,
    }
}

async fn press_mesh(player: &mut Player, mesh: Handle) -> bool {
    if !player.scene.node(mesh).is_shown() {
        return false;
    }
    match player.catalog.owner(mesh).and_then(|id| player.body(id)) {
        Some(body) => {
            let mut trials = Trials::new(player, Kind::Select, Act::OnObject(&body, way_to_press(player, &body.id)));
            trials.take(player, 0, &[], PATIENCE_FRAMES).await;
            trials.draw_back(player).await;
        }
        None => player.point_and_click(mesh, pointer(player)).await,
    }
    player.aftermath(true).await;
    true
}

/// Stops at the first that does anything, since the next might pause the game again.
async fn press_thumb_buttons(player: &mut Player) -> bool {
    for (hand, button) in Hand::BOTH.into_iter().flat_map(|hand| [(hand, Button::Primary), (hand, Button::Secondary)]) {
        let mut trials =
            Trials::new(player, Kind::Global, Act::InSpace(Approach { hand, button: Some(button), ..pointer(player) }));
        if trials.take(player, 0, &[], PATIENCE_FRAMES).await && trials.question.may_be_answered(trials.last(), true) {
            return true;
        }
    }
    false
}

async fn redo(player: &mut Player, items: &mut Items, needs: &[Flow]) -> bool {
    let mut done = false;
    for need in needs {
        // An item that is still in its receptacle may not come out again.
        let is_seated = need.kind == Kind::Socket && items.is_in_effect(player, need);
        if let Some(recipe) = need.recipe.filter(|_| !is_seated) {
            perform(player, items, need, recipe, &mut Vec::new(), Manner::default()).await;
            player.aftermath(need.once).await;
            done = true;
        }
    }
    done
}

/// The object's own way if it has one, or else that of the app's other buttons.
fn way_to_press(player: &Player, id: &str) -> Recipe {
    let knowledge = player.knowledge();
    let known = knowledge.flows_of(id).chain(&knowledge.flows).map(|known| &known.flow);
    known
        .filter(|flow| flow.kind.is_press())
        .find_map(|flow| flow.recipe)
        .map_or(pointer(player).into(), |recipe| Recipe { spot: None, ..recipe })
}

fn pointer(player: &Player) -> Approach {
    let input = player.input();
    Approach { input, button: (input != Input::Gaze).then_some(Button::Trigger), ..Approach::default() }
}
