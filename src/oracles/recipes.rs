//! The ways of performing a flow, best first.

use crate::evidence::fire::second_buttons;
use crate::motion::approaches::approaches;
use crate::motion::player::Player;
use crate::scene::flow::Button::{Primary, Squeeze, StickForward, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Button, Flow, Hand, Kind, Reach, Recipe, Stroke};

pub const LANDING_WAYS: [(Reach, Option<Button>); 5] =
    [(Ray, None), (Ray, Some(Trigger)), (Ray, Some(StickForward)), (Ray, Some(Squeeze)), (Ray, Some(Primary))];

/// The flow's own recipe comes twice, to be tried from two sides. When `thorough`, every other likely way follows.
pub fn recipes(player: &Player, flow: &Flow, thorough: bool) -> Vec<Recipe> {
    let own = Vec::from_iter(flow.recipe.into_iter().flat_map(|recipe| [recipe; 2]));
    if !thorough && !own.is_empty() || flow.stretch().is_some() {
        return own;
    }
    let input = flow.recipe.map_or(player.input(), |recipe| recipe.approach.input);
    let grab = flow.object.as_ref().and_then(|item| player.knowledge().grab_approach(item)).unwrap_or_default();
    let others = match flow.kind {
        Kind::Select => {
            approaches(input, &[(Ray, None), (Ray, Some(Trigger)), (Near, Some(Trigger)), (Ray, Some(Squeeze))])
        }
        Kind::Poke => approaches(input, &[(Near, None)]),
        Kind::Manipulate | Kind::Custom => approaches(
            input,
            &[(Near, Some(Squeeze)), (Ray, Some(Trigger)), (Ray, Some(Squeeze)), (Near, Some(Trigger))],
        ),
        Kind::Teleport => approaches(input, &LANDING_WAYS),
        // The other hand's stick mostly has a job of its own, which is not this flow.
        Kind::Global
            if flow.recipe.is_some_and(|own| {
                own.approach.with.is_some() || own.approach.button.is_some_and(Button::is_stick)
            }) =>
        {
            Vec::new()
        }
        Kind::Global => approaches(input, &[(Ray, flow.recipe.map_or(Some(Trigger), |recipe| recipe.approach.button))]),
        Kind::Place => approaches(input, &[(Ray, Some(Trigger))]),
        Kind::Fire => second_buttons(grab).collect(),
        Kind::Use if flow.recipe.is_some_and(|own| own.stroke.is_some()) => return own,
        Kind::Use => {
            return [Stroke::Swing, Stroke::Shot, Stroke::Throw]
                .map(|stroke| Recipe { stroke: Some(stroke), ..grab.into() })
                .into();
        }
        // Its tries differ in where the item is let go.
        Kind::Socket => return vec![grab.into(); 3],
    };
    // Before another button is blamed, the known one gets two more sides.
    let mut recipes = [own.clone(), own].concat();
    for approach in others.into_iter().filter(|&approach| flow.recipe.is_none_or(|own| own.approach != approach)) {
        let sides = if flow.recipe.is_none() && approach.hand == Hand::Right { 2 } else { 1 };
        recipes.extend(std::iter::repeat_n(Recipe { approach, ..flow.recipe.unwrap_or_default() }, sides));
    }
    // A control may have been turned to run along another line or moved on its panel, and a button made to need holding.
    recipes.extend(flow.recipe.filter(|own| own.spot.is_some()).map(|own| Recipe { spot: None, ..own }));
    recipes.extend(flow.recipe.filter(|own| own.motion.is_some()).map(|own| Recipe { motion: None, ..own }));
    recipes.extend(
        recipes
            .first()
            .filter(|first| flow.kind == Kind::Select && first.approach.button.is_some() || flow.kind == Kind::Poke)
            .map(|&first| Recipe { long: !first.long, ..first }),
    );
    recipes
}
