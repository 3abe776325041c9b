//! What goes on in a simulated app by the clock, or whatever a press is aimed at.

use ghosthand::motion::posture::facing;
use ghosthand::scene::flow::Button;
use ghosthand::scene::frame::Handle;
use glam::{Quat, Vec3};

use super::app::{Distraction, spot};
use super::display::fly;
use super::stage::{Node, Stage};

const RIDE_METRES_PER_FRAME: f32 = 0.004;

/// Gives what is to be done in each frame. The `index` keeps one distraction out of another's place.
pub fn start(stage: &mut Stage, distraction: Distraction, index: usize) -> Box<dyn FnMut(&mut Stage)> {
    let home = Quat::from_rotation_y(0.26) * spot(index * 3, 2.6, 1.3);
    match distraction {
        Distraction::Slideshow(period) => {
            let screen = stage.add(Node { text: Some("slide".to_owned()), ..Node::cube("screen", home, 0.4) });
            Box::new(move |stage| {
                if stage.frame.is_multiple_of(period) {
                    stage.edit(screen).text = Some(format!("slide {}", stage.frame / period % 5));
                }
            })
        }
        Distraction::Wanderer => {
            let (figure, mut step, mut until) = (stage.add(Node::cube("figure", home, 0.3)), Vec3::ZERO, 0);
            Box::new(move |stage| {
                if stage.frame >= until {
                    let (frames, goal) = (30 + stage.random(200), home + spot(stage.random(12) as usize, 0.4, 0.0));
                    step = if step == Vec3::ZERO { (goal - stage.node(figure).at) / frames as f32 } else { Vec3::ZERO };
                    until = stage.frame + frames;
                }
                if step != Vec3::ZERO {
                    stage.edit(figure).at += step;
                }
            })
        }
        Distraction::Billboard => {
            let sign = stage.add(Node::new("sign", home, Quat::IDENTITY, Vec3::new(0.5, 0.3, 0.02)));
            Box::new(move |stage| {
                let rotation = facing(home - stage.head);
                if stage.node(sign).rotation != rotation {
                    stage.edit(sign).rotation = rotation;
                }
            })
        }
        Distraction::Litter(period) => {
            let pieces = [0.0, 0.3, 0.6].map(|rise| stage.add(Node::cube("litter", home + Vec3::Y * rise, 0.1)));
            Box::new(move |stage| {
                if let Some(&piece) = pieces
                    .get((stage.frame / period).wrapping_sub(1) as usize)
                    .filter(|_| stage.frame.is_multiple_of(period))
                {
                    stage.edit(piece).removed = true;
                }
            })
        }
        Distraction::Debris(period) => {
            let mut pieces = Vec::new();
            Box::new(move |stage| {
                if stage.frame.is_multiple_of(period) {
                    let at = home + spot(stage.random(12) as usize, 0.3, 1.0);
                    pieces.push((stage.add(Node::cube("debris", at, 0.08)), stage.frame + 60 + stage.random(60)));
                }
                fly(stage, &mut pieces, Vec3::NEG_Y * 0.015);
            })
        }
        Distraction::Balloon(start) => {
            let balloon = stage.add(Node::cube("balloon", home, 0.2));
            Box::new(move |stage| {
                if (start..start + 900).contains(&stage.frame) {
                    stage.edit(balloon).at.y += 0.004;
                }
            })
        }
        Distraction::Ride(period) => Box::new(move |stage| {
            stage.rig.x += RIDE_METRES_PER_FRAME * [0.0, 1.0, 0.0, -1.0][(stage.frame / period % 4) as usize];
        }),
        Distraction::Preview => {
            let (preview, mut last) = (stage.add(Node::cube("preview", home * 2.0, 0.3)), [Vec3::ZERO; 2]);
            Box::new(move |stage| {
                let aims = stage.controllers.map(|controller| (controller.direction() * 20.0).round());
                if std::mem::replace(&mut last, aims) != aims {
                    stage.edit(preview).colour += 1;
                }
            })
        }
        Distraction::Missiles(count) => {
            let at = |index: u32| Vec3::new((index % 8) as f32 * 0.6 - 2.1, 0.6 + (index / 8) as f32 * 0.6, -5.0);
            let boxes: Vec<_> = (0..count).map(|index| stage.add(Node::cube("target", at(index), 0.3))).collect();
            let mut missiles = Vec::new();
            Box::new(move |stage| fire_missiles(stage, &boxes, &mut missiles))
        }
    }
}

fn fire_missiles(stage: &mut Stage, boxes: &[Handle], missiles: &mut Vec<(Handle, u32, Vec3)>) {
    for controller in stage.controllers.into_iter().filter(|controller| controller.went_down(Button::Trigger)) {
        missiles.push((
            stage.add(Node::cube("missile", controller.at, 0.04)),
            stage.frame + 60,
            controller.direction(),
        ));
    }
    missiles.retain(|&(missile, until, direction)| {
        let at = stage.node(missile).at + direction * 0.1;
        let hit = boxes.iter().copied().find(|&target| stage.node(target).is_within(at, 0.02));
        hit.into_iter().for_each(|target| stage.edit(target).removed = true);
        let is_over = hit.is_some() || stage.frame >= until;
        (stage.edit(missile).at, stage.edit(missile).removed) = (at, is_over);
        !is_over
    });
}
