use ghosthand::scene::catalog::Catalog;
use proptest::prelude::*;

use crate::simulation::{Cube, scene_of};

fn shelf() -> Vec<Cube> {
    let cube = |name, x, size| Cube::new(name, [x, 1.0, -1.0], size);
    vec![
        cube("gear", -1.0, 0.1),
        cube("gear", 1.0, 0.1),
        cube("old key", 0.0, 0.05),
        cube("", 2.0, 0.3),
        cube("", 3.0, 0.3),
    ]
}

/// The ids that `later`'s cubes get, once `earlier` has been catalogued.
fn ids(earlier: &[Cube], later: &[Cube]) -> Vec<String> {
    let known = Catalog::default().survey(&scene_of(earlier));
    let mut catalog = Catalog::new(known.into_iter().map(|object| (object.id.clone(), object)).collect());
    catalog.survey(&scene_of(later));
    (1..=later.len() as u32).map(|mesh| catalog.owner(mesh).unwrap().to_owned()).collect()
}

#[test]
fn namesakes_are_numbered_by_place_and_the_nameless_are_called_after_their_shape() {
    let ids = ids(&[], &shelf());
    assert_eq!(ids[..3], ["gear", "gear#2", "old-key"]);
    assert!(ids[3].starts_with("box-") && ids[4] == format!("{}#2", ids[3]));
}

#[test]
fn ids_survive_moving_renaming_and_resizing() {
    let mut edited = shelf();
    edited[0] = Cube::new("gear", [-1.5, 1.4, -1.0], 0.1);
    edited[1].name = "cog";
    edited[2] = Cube::new("old key", [0.5, 1.0, -1.0], 0.2);
    edited[4] = Cube::new("", [3.0, 2.0, 0.0], 0.3);
    assert_eq!(ids(&shelf(), &edited), ids(&[], &shelf()));
}

#[test]
fn a_lookalike_does_not_stand_in_for_what_is_missing() {
    let all = ids(&[], &shelf());
    let mut fewer = shelf();
    fewer.remove(3);
    fewer.remove(0);
    assert_eq!(ids(&shelf(), &fewer), [all[1].clone(), all[2].clone(), all[4].clone()]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_order_in_which_things_are_made_changes_no_id(order in Just((0..5).collect::<Vec<usize>>()).prop_shuffle()) {
        let (cubes, expected) = (shelf(), ids(&[], &shelf()));
        let shuffled: Vec<_> = order.iter().map(|&index| cubes[index]).collect();
        prop_assert_eq!(ids(&[], &shuffled), order.iter().map(|&index| expected[index].clone()).collect::<Vec<_>>());
    }
}
