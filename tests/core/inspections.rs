//! The judges behind the inspections, on made-up measurements.

use ghosthand::inspect::leak::{Counts, leaking};
use ghosthand::inspect::rate::{Course, Likeness, likeness};
use ghosthand::inspect::view::excess;
use ghosthand::journal::settings::FrameBudget;
use ghosthand::scene::inspection::Cost;

/// A door that slides one metre, as it is at each sixtieth of a second when the app has `hertz` frames a second.
/// `step` is given a frame's time and says how far the door goes in it.
fn door(hertz: u32, mut step: impl FnMut(f32) -> f32) -> Course {
    let (mut frames, mut way) = (0, 0.0);
    let at = |sixtieth: u32| {
        while frames * 60 < sixtieth * hertz {
            (frames, way) = (frames + 1, way + step(1.0 / hertz as f32));
        }
        way.min(1.0)
    };
    (0..90).map(at).collect()
}

fn judged<Step: FnMut(f32) -> f32>(step: impl Fn() -> Step) -> Likeness {
    let [slow, fast] = [72, 120].map(|hertz| [door(hertz, step()), door(hertz, step())]);
    likeness(&slow, &fast)
}

#[test]
fn a_step_for_each_frame_is_told_on_the_way_though_the_door_ends_in_one_place() {
    let Likeness::Apart(seconds, [slow, fast]) = judged(|| |_| 0.02) else { panic!("they are taken for alike") };
    assert!((0.3..0.5).contains(&seconds) && fast > 1.5 * slow, "{seconds} s, {slow} m, {fast} m");
}

#[test]
fn motion_by_the_clock_and_fixed_steps_are_healthy() {
    assert_eq!(judged(|| |seconds| 1.5 * seconds), Likeness::Alike);
    let fixed = || {
        let mut owed = 0.0;
        move |seconds: f32| {
            let steps = ((owed + seconds) * 30.0).floor();
            owed += seconds - steps / 30.0;
            steps * 0.05
        }
    };
    assert_eq!(judged(fixed), Likeness::Alike);
}

#[test]
fn what_differs_at_one_rate_too_is_not_judged() {
    let [slow, fast] = [(72, [0.3, 0.6]), (120, [1.5, 4.0])]
        .map(|(hertz, speeds)| speeds.map(|speed| door(hertz, |seconds| speed * seconds)));
    assert_eq!(likeness(&slow, &fast), Likeness::Open);
}

fn textures(counts: &[u32], rested: u32) -> Option<usize> {
    let with = |textures: u32| -> Counts { [textures, 9, 9, 9] };
    leaking(&Vec::from_iter(counts.iter().copied().map(with)), with(rested))
}

#[test]
fn only_steady_growth_that_stays_is_a_leak() {
    assert_eq!(textures(&[4, 5, 6, 7, 8], 8), Some(0));
    assert_eq!(textures(&[4, 5, 6, 6, 6], 6), None, "a cache");
    assert_eq!(textures(&[4, 5, 6, 7, 8], 4), None, "what expires");
    assert_eq!(textures(&[4, 5, 6, 7, 8], 20), None, "what a timer makes");
    assert_eq!(leaking(&[], [0; 4]), None);
}

#[test]
fn a_cost_is_held_to_the_budget_exactly_and_to_the_scene_file_loosely() {
    let cost = |draw_calls| Cost { draw_calls, triangles: 1000 };
    let message = |calls, was: Option<u32>, budget| excess(cost(calls), was.map(cost), budget).map(|over| over.message);
    let budget = FrameBudget { place: None, draw_calls: Some(100), triangles: None };
    assert_eq!(message(100, None, Some(&budget)), None);
    assert_eq!(message(101, None, Some(&budget)).unwrap(), "A frame takes 101 draw calls, where the budget is 100.");
    assert_eq!(
        [message(5000, None, None), message(50, Some(10), None), message(400, Some(200), None)],
        [None, None, None]
    );
    assert_eq!(message(401, Some(200), None).unwrap(), "A frame takes 401 draw calls, where the scene file has 200.");
}
