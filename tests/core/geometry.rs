use ghosthand::motion::aim::{Aimer, STANDOFF};
use ghosthand::motion::posture::facing;
use ghosthand::scene::catalog::Body;
use ghosthand::scene::frame::Frame;
use glam::{Affine3A, EulerRot, Quat, Vec3};
use proptest::prelude::*;

use crate::simulation::{Cube, scene_of};

fn vectors(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(range).prop_map(Vec3::from)
}

fn poses() -> impl Strategy<Value = Affine3A> {
    (vectors(0.05..1.0), vectors(-3.0..3.0), vectors(-4.0..4.0)).prop_map(|(size, turn, at)| {
        Affine3A::from_scale_rotation_translation(size, Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z), at)
    })
}

#[test]
fn an_approach_goes_round_what_is_in_the_way() {
    let scene = scene_of(&[Cube::new("button", [0.0, 1.0, -2.0], 0.1), Cube::new("crate", [0.0, 1.0, -1.75], 0.2)]);
    let aimer =
        Aimer { scene: &scene, viewpoint: Vec3::Y, ahead: Vec3::NEG_Z, carried: &[], floor_level: 0.0, harm: &|_| 1.0 };
    let button = Body { id: "button".into(), meshes: vec![1] };
    let first = aimer.aim(&button, None, &[]);
    let second = aimer.aim(&button, None, &[first.direction]);
    assert!(first.direction.angle_between(second.direction) > 0.4);
    for aim in [first, second] {
        assert_eq!(scene.cast(aim.origin(), aim.direction).iter().map(|hit| hit.mesh).collect::<Vec<_>>(), [1]);
    }
}

#[test]
fn a_flat_button_is_not_aimed_at_along_its_top() {
    let pose =
        Affine3A::from_translation(Vec3::new(0.0, 0.915, -1.0)) * Affine3A::from_scale(Vec3::new(0.09, 0.03, 0.09));
    let bench = Cube::new("bench", [0.0, -0.1, -1.0], 2.0);
    let scene =
        scene_of(&[Cube { name: "button", pose, colour: 0 }, bench, Cube::new("lantern", [0.0, 0.72, -1.3], 0.4)]);
    let aimer =
        Aimer { scene: &scene, viewpoint: Vec3::Y, ahead: Vec3::NEG_Z, carried: &[], floor_level: 0.0, harm: &|_| 3.0 };
    let aim = aimer.aim(&Body { id: "button".into(), meshes: vec![1] }, None, &[]);
    assert!(scene.cast_at(1, aim.origin() + Vec3::Y * 0.003, aim.direction).is_some());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_ray_at_the_centre_strikes_the_surface(pose in poses(), direction in vectors(0.1..1.0)) {
        let (scene, centre, direction) = (scene_of(&[Cube { name: "box", pose, colour: 0 }]), Vec3::from(pose.translation), direction.normalize());
        let hit = scene.cast_at(1, centre - direction * 3.0, direction).unwrap();
        prop_assert!((pose.inverse().transform_point3(hit.point).abs().max_element() - 0.5).abs() < 1e-3);
        prop_assert!(scene.bounds(&[1]).half_extents().cmpge((hit.point - centre).abs() - 1e-3).all());
        prop_assert!(scene.cast_at(1, centre + direction * 3.0, direction).is_none());
        prop_assert_eq!(scene.gap(&[1], centre), 0.0);
        prop_assert!(scene.gap(&[1], centre - direction * 3.0) >= 2.0);
    }

    #[test]
    fn every_aim_meets_its_object_from_the_standoff(pose in poses()) {
        let scene = scene_of(&[Cube { name: "box", pose, colour: 0 }]);
        let aim = Aimer { scene: &scene, viewpoint: Vec3::Y, ahead: Vec3::NEG_Z, carried: &[], floor_level: -9.0, harm: &|_| 1.0 }.aim(&Body { id: "box".into(), meshes: vec![1] }, None, &[]);
        prop_assert!((scene.cast_at(1, aim.origin(), aim.direction).unwrap().distance - STANDOFF).abs() < 1e-3);
    }

    #[test]
    fn facing_points_forward_along_the_direction(direction in vectors(-1.0..1.0)) {
        prop_assert!((facing(direction) * Vec3::NEG_Z).distance(direction.normalize()) < 1e-3);
    }

    #[test]
    fn whatever_numbers_a_page_sends_a_ray_gives_ordered_hits(
        states in prop::collection::vec(prop_oneof![0..4u32, any::<u32>()], 0..40),
        poses in prop::collection::vec(prop_oneof![Just(1.0), Just(2.0), prop::num::f32::ANY], 0..60),
    ) {
        let mut scene = scene_of(&[Cube::new("a", [0.0; 3], 1.0), Cube::new("b", [0.0, 0.0, -2.0], 1.0)]);
        scene.apply(&mut Frame::from_arrays(&poses, &states, &poses));
        prop_assert!(scene.lineage(1).count() <= 256);
        prop_assert!(scene.cast(Vec3::Z * 5.0, Vec3::NEG_Z).is_sorted_by(|a, b| a.distance.total_cmp(&b.distance).is_le()));
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_sweep_meets_every_key_that_covers_a_twenty_fifth_of_a_panel(
        width in 0.1..0.4f64,
        left in 0.0..1.0f64,
        bottom in 0.0..1.0f64,
    ) {
        let height = 0.04 / width;
        let (left, bottom) = (left * (1.0 - width), bottom * (1.0 - height));
        let meets = |[x, y]: [f64; 2]| (left..=left + width).contains(&x) && (bottom..=bottom + height).contains(&y);
        prop_assert!(ghosthand::evidence::panel::spots().any(meets));
    }
}
