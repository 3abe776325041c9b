//! What a control acts on.

use ghosthand::scene::frame::Handle;
use glam::Vec3;

use super::app::{Action, Fault, Thing, facing, spot};
use super::stage::{Node, Stage};

const COLOURS: [u32; 5] = [0x808080, 0xff0000, 0x00ff00, 0x0000ff, 0xffff00];
const HEIGHT_METRES: f32 = 2.2;
const SLIDE_FRAMES: u32 = 30;
const SLIDE_METRES: f32 = 0.4;

pub struct Display {
    node: Handle,
    action: Action,
    is_wrong: bool,
    uses: u32,
    /// Frames of sliding that it has behind it, from none when down to all when up.
    slid: u32,
    /// The frame in which it goes back.
    shuts: u32,
    sparks: Vec<(Handle, u32)>,
}

impl Display {
    pub fn new(stage: &mut Stage, thing: &Thing, action: Action) -> Self {
        let text = matches!(action, Action::Count | Action::NextSlide(_)).then(|| "0".to_owned());
        let node = Node::new(
            &format!("{}-display", thing.name),
            spot(thing.place, 3.0, HEIGHT_METRES),
            facing(thing.place),
            Vec3::new(1.4, 0.5, 0.05),
        );
        let is_wrong = thing.fault == Some(Fault::WrongValue);
        Self {
            node: stage.add(Node { text, ..node }),
            action,
            is_wrong,
            uses: 0,
            slid: 0,
            shuts: 0,
            sparks: Vec::new(),
        }
    }

    pub fn act(&mut self, stage: &mut Stage) {
        self.uses += 1;
        let (uses, slip) = (self.uses, u32::from(self.is_wrong));
        match self.action {
            // Only the last colour is wrong, so that one press does not show it.
            Action::Cycle(count) => {
                stage.edit(self.node).colour =
                    COLOURS[(uses % count + slip * u32::from(uses % count == count - 1)) as usize]
            }
            Action::Light => stage.edit(self.node).colour = COLOURS[1 + slip as usize],
            Action::Count | Action::NextSlide(_) => stage.edit(self.node).text = Some((uses * (1 + slip)).to_string()),
            Action::ShowOrHide => stage.edit(self.node).hidden ^= true,
            Action::RandomColour => stage.edit(self.node).colour = stage.random(1 << 24),
            Action::Slide => {}
            Action::Open(frames) => {
                (stage.edit(self.node).at.y, self.shuts) = (HEIGHT_METRES + 1.0, stage.frame + frames)
            }
            Action::Sparks(count) => {
                for index in 0..count + slip {
                    let at = stage.node(self.node).at + Vec3::new(0.2 * index as f32, 0.5, 0.0);
                    self.sparks.push((stage.add(Node::cube("spark", at, 0.05)), stage.frame + 40));
                }
            }
        }
    }

    pub fn step(&mut self, stage: &mut Stage) {
        if matches!(self.action, Action::NextSlide(period) if stage.frame.is_multiple_of(period)) {
            self.act(stage);
        }
        if stage.frame == self.shuts {
            stage.edit(self.node).at.y = HEIGHT_METRES;
        }
        let goal = if self.action == Action::Slide { self.uses % 2 * SLIDE_FRAMES } else { 0 };
        if self.slid != goal {
            let is_up = (goal > self.slid) != self.is_wrong;
            stage.edit(self.node).at.y += SLIDE_METRES / SLIDE_FRAMES as f32 * if is_up { 1.0 } else { -1.0 };
            self.slid = if goal > self.slid { self.slid + 1 } else { self.slid - 1 };
        }
        fly(stage, &mut self.sparks, Vec3::Y * 0.02);
    }
}

/// Moves each of some pieces, and removes those whose frame has come.
pub fn fly(stage: &mut Stage, pieces: &mut Vec<(Handle, u32)>, step: Vec3) {
    pieces.retain(|&(piece, until)| {
        let is_over = stage.frame >= until;
        let node = stage.edit(piece);
        (node.at, node.removed) = (node.at + step, is_over);
        !is_over
    });
}
