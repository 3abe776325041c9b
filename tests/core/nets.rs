use std::collections::BTreeMap;

use ghosthand::agents::net::{Arcs, Net};
use proptest::prelude::*;

const PLACES: [&str; 4] = ["a", "b", "c", "d"];

fn arcs(from: &[usize], to: &[usize]) -> Arcs {
    let names = |places: &[usize]| places.iter().map(|&place| PLACES[place].to_owned()).collect();
    Arcs { from: names(from), to: names(to) }
}

fn net(tokens: [u32; 4], transitions: Vec<Arcs>) -> Net {
    Net::new(PLACES.iter().map(|place| place.to_string()).zip(tokens).collect::<BTreeMap<_, _>>(), transitions)
}

#[test]
fn a_token_in_transit_starts_no_second_check() {
    let mut net = net([1, 0, 0, 0], vec![arcs(&[0], &[1]), arcs(&[0], &[2])]);
    assert!(net.begin(0));
    assert!(!net.begin(1));
    net.complete(0);
    assert_eq!(PLACES.map(|place| net.tokens(place)), [0, 1, 0, 0]);
}

#[test]
fn a_place_named_twice_must_hold_two_tokens() {
    assert!(!net([1, 0, 0, 0], vec![arcs(&[0, 0], &[1])]).is_enabled(0));
    assert!(net([2, 0, 0, 0], vec![arcs(&[0, 0], &[1])]).is_enabled(0));
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// The state equation: the marking is the first one plus what each firing gave, less what it took.
    #[test]
    fn markings_follow_the_state_equation(
        tokens in prop::array::uniform4(0..3u32),
        shapes in prop::collection::vec((prop::collection::vec(0..4usize, 0..3), prop::collection::vec(0..4usize, 0..3)), 1..5),
        moves in prop::collection::vec((0..6usize, any::<bool>()), 0..60),
    ) {
        let mut net = net(tokens, shapes.iter().map(|(from, to)| arcs(from, to)).collect());
        let (mut expected, mut begun) = (tokens.map(i64::from), [false; 6]);
        for (transition, begins) in moves {
            if begins && net.begin(transition) {
                prop_assert!(!std::mem::replace(&mut begun[transition], true));
                shapes[transition].0.iter().for_each(|&place| expected[place] -= 1);
            } else if !begins {
                net.complete(transition);
                if std::mem::take(&mut begun[transition]) {
                    shapes[transition].1.iter().for_each(|&place| expected[place] += 1);
                }
            }
            prop_assert_eq!(PLACES.map(|place| i64::from(net.tokens(place))), expected);
        }
    }
}
