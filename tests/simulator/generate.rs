//! Makes an app from a seed.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::app::{Action, App, Build, Distraction, PLACES, Rest, Role, Thing, Way};

fn one_of<T: Copy>(random: &mut Pcg32, choices: &[T]) -> T {
    *choices.choose(random).unwrap()
}

fn button(random: &mut Pcg32) -> Role {
    let (colours, sparks, period) =
        (random.random_range(2..5), random.random_range(1..4), random.random_range(100..500));
    let actions = [
        Action::Cycle(colours),
        Action::Light,
        Action::Count,
        Action::Slide,
        Action::ShowOrHide,
        Action::Sparks(sparks),
        Action::RandomColour,
        Action::NextSlide(period),
    ];
    let way = one_of(random, &[Way::RayTrigger, Way::RayTrigger, Way::NearTrigger, Way::Touch]);
    let delay = if way == Way::RayTrigger { one_of(random, &[0, 0, 0, 3, 20, 30, 45]) } else { 0 };
    Role::Button {
        way,
        action: one_of(random, &actions),
        delay,
        cooldown: one_of(random, &[0, 0, 0, 60, 120]),
        flashes: random.random(),
    }
}

fn item(random: &mut Pcg32) -> Role {
    let way = one_of(random, &[Way::NearSqueeze, Way::NearSqueeze, Way::RayTrigger]);
    Role::Item {
        way,
        rest: one_of(random, &[Rest::Stays, Rest::Falls, Rest::Falls, Rest::Floats]),
        build: one_of(random, &[Build::Plain, Build::Plain, Build::Grouped, Build::Boxed]),
        fires: way == Way::NearSqueeze && random.random_bool(0.4),
    }
}

pub fn distraction(random: &mut Pcg32) -> Distraction {
    let (brief, long) = (random.random_range(20..400), random.random_range(300..2500));
    let all = [
        Distraction::Slideshow(brief),
        Distraction::Wanderer,
        Distraction::Billboard,
        Distraction::Litter(long),
        Distraction::Debris(brief),
        Distraction::Balloon(long),
        Distraction::Ride(200 + brief),
    ];
    one_of(random, &all)
}

/// A player can tell that it has been used.
fn leaves_a_mark(role: Role) -> bool {
    matches!(role.action(), Some(Action::Light | Action::Count | Action::Slide | Action::Cycle(_) | Action::ShowOrHide))
}

pub fn generate(seed: u64) -> App {
    let random = &mut Pcg32::seed_from_u64(seed);
    let mut places: Vec<_> = (0..PLACES).collect();
    places.shuffle(random);
    let mut things: Vec<Thing> = Vec::new();
    for (index, place) in places.into_iter().take(random.random_range(2..5)).enumerate() {
        let action = one_of(random, &[Action::Light, Action::Cycle(2), Action::Slide]);
        let is_taken =
            |item: usize| things.iter().any(|thing| matches!(thing.role, Role::Socket { takes, .. } if takes == item));
        let loose = (0..index).find(|&item| matches!(things[item].role, Role::Item { .. }) && !is_taken(item));
        let (name, role) = match (random.random_range(0..10), loose) {
            (0..3 | 5, Some(takes)) => ("bay", Role::Socket { takes, action: Action::Light }),
            (0..4 | 9, _) => ("button", button(random)),
            (4..7, _) => ("item", item(random)),
            (7, _) => ("lever", Role::Lever { upright: random.random(), action }),
            _ => ("prop", Role::Prop),
        };
        let unlocker = (0..index).rev().find(|&earlier| leaves_a_mark(things[earlier].role));
        let needs = unlocker.filter(|_| role != Role::Prop && random.random_bool(0.4));
        things.push(Thing { needs, ..Thing::new(&format!("{name}{index}"), place, role) });
    }
    let mut distractions: Vec<_> = (0..random.random_range(0..3)).map(|_| distraction(random)).collect();
    distractions.dedup_by_key(|each| std::mem::discriminant(each));
    App { things, distractions, hints: random.random(), hovers: random.random(), ..App::default() }
}
