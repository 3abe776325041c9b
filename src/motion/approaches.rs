//! Which approaches each input offers.

use crate::scene::flow::Button::{Squeeze, Trigger};
use crate::scene::flow::Reach::{Near, Ray};
use crate::scene::flow::{Approach, Button, Hand, Input, Reach};

/// Whether an input has such a reach and button at all.
pub fn is_possible(approach: Approach) -> bool {
    match approach.input {
        Input::Controllers => approach.button.is_some() || approach.reach == Near,
        Input::Hands => {
            approach.button == Some(Trigger)
                || matches!(approach.button, None | Some(Squeeze)) && approach.reach == Near
        }
        Input::Gaze => {
            approach.reach == Ray && approach.hand == Hand::Right && matches!(approach.button, None | Some(Trigger))
        }
    }
}

/// The possible ones among some ways, for the right hand and then the left.
pub fn approaches(input: Input, ways: &[(Reach, Option<Button>)]) -> Vec<Approach> {
    let all = Hand::BOTH.into_iter().flat_map(|hand| {
        ways.iter().map(move |&(reach, button)| Approach { input, hand, reach, button, ..Approach::default() })
    });
    all.filter(|&approach| is_possible(approach)).collect()
}
