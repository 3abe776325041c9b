//! What the core tells the emulator: poses and buttons once a frame, and now and then a command.

use glam::{Mat3, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::flow::{Button, Hand, Input};

/// The fixed step of virtual time is one over this.
pub const FRAMES_PER_SECOND: u32 = 60;

/// A player who is moved farther than this at once has been teleported.
pub const JUMP_METRES: f32 = 0.25;

/// Two hands that hold one thing are this far apart.
const APART_METRES: f32 = 0.1;

/// No real hand is ever exactly level with the eyes, and engines that project it onto the screen divide by zero if it is.
const TRACKING_ERROR: Vec3 = Vec3::new(0.00011, 0.00007, -0.00013);

/// In tracking space: metres from the floor under the headset's starting place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// It is in the same place, to the centimetre.
    pub fn is_at(self, other: Self) -> bool {
        self.position.distance(other.position) <= 0.01
    }
}

/// The rotation that points -Z along a direction, with no roll.
pub fn facing(direction: Vec3) -> Quat {
    let back = -direction.try_normalize().unwrap_or(Vec3::NEG_Z);
    let right = Vec3::Y.cross(back).try_normalize().unwrap_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize()
}

/// A direction's heading on the ground.
pub fn level(direction: Vec3) -> Vec3 {
    direction.with_y(0.0).try_normalize().unwrap_or(Vec3::NEG_Z)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandPosture {
    /// Of the target-ray space.
    pub pose: Pose,
    /// Indexed by [`Button`].
    pub buttons: [bool; 9],
    /// A tracked hand stretches out its index finger.
    pub pointing: bool,
}

impl HandPosture {
    /// How the other hand is when it helps this one.
    pub fn beside(self, other: Hand) -> Self {
        let aside = self.pose.rotation * Vec3::X * if other == Hand::Left { -APART_METRES } else { APART_METRES };
        Self { pose: Pose { position: self.pose.position + aside, ..self.pose }, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posture {
    pub head: Pose,
    /// Indexed by [`Hand`]: left, then right.
    pub hands: [HandPosture; 2],
}

impl Default for Posture {
    fn default() -> Self {
        let at = |x, y, z| Pose { position: Vec3::new(x, y, z), rotation: Quat::IDENTITY };
        // The hands start raised, so that their rays rest on nothing.
        let hand = |x| HandPosture {
            pose: Pose { rotation: Quat::from_rotation_x(1.2), ..at(x, 1.4, 0.0) },
            buttons: [false; 9],
            pointing: false,
        };
        Self { head: at(0.0, 1.6, 0.0), hands: [hand(-0.25), hand(0.25)] }
    }
}

impl Posture {
    pub fn hand(&self, hand: Hand) -> Pose {
        self.hands[hand as usize].pose
    }

    pub fn poses_mut(&mut self) -> impl Iterator<Item = &mut Pose> {
        std::iter::once(&mut self.head).chain(self.hands.iter_mut().map(|hand| &mut hand.pose))
    }

    pub fn is_pressing(&self) -> bool {
        self.hands.iter().any(|hand| hand.buttons.contains(&true))
    }

    pub fn is_down(&self, hand: Hand, button: Button) -> bool {
        self.hands[hand as usize].buttons[button as usize]
    }

    /// The head's position and quaternion (7), then 15 numbers for each of the left and right hand: position,
    /// quaternion, trigger, squeeze, A or X, B or Y, stick press, stick x, stick y, pointing.
    pub fn to_array(&self) -> [f32; 37] {
        let mut array = [0.0; 37];
        let write_pose = |row: &mut [f32], pose: Pose| {
            pose.position.write_to_slice(row);
            pose.rotation.write_to_slice(&mut row[3..]);
        };
        write_pose(&mut array, self.head);
        for (hand, row) in self.hands.iter().zip(array[7..].chunks_exact_mut(15)) {
            write_pose(row, Pose { position: hand.pose.position + TRACKING_ERROR, ..hand.pose });
            let [trigger, squeeze, primary, secondary, press, forward, right, back, left] = hand.buttons.map(f32::from);
            row[7..].copy_from_slice(&[
                trigger,
                squeeze,
                primary,
                secondary,
                press,
                right - left,
                back - forward,
                hand.pointing.into(),
            ]);
        }
        array
    }
}

/// Carried out before the next frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Command {
    /// Swap the input sources for others.
    Use {
        sources: Sources,
    },
    Connect {
        hand: Hand,
        connected: bool,
    },
    Visibility {
        state: Visibility,
    },
    /// While lost, the viewer and the input sources have no pose.
    Tracking {
        lost: bool,
    },
    EndSession,
    /// Press the app's own button again. Answered by a `session-started` event if that works.
    EnterSession,
    /// Draw the next frame for real. Answered by a `picture` event.
    Picture,
    /// Count what the next frame draws, and with `pixels` draw it for real. Answered by a `census` event.
    Census {
        pixels: bool,
    },
    /// Hold the window's animation frames, but for those of the first `except` places that have asked for one.
    HoldWindowFrames {
        except: u32,
    },
    RunWindowFrames,
    /// Run the app this often in a second. The core's frames stay as long as they are.
    Rate {
        hertz: u32,
    },
    /// Have the page's `Math.random` draw from this seed, or with none, go on where it left off before that.
    Reseed {
        seed: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sources {
    Controllers,
    ControllersWithoutHaptics,
    /// With joints if the app asked for hand tracking, else posing as one-button controllers. The trigger pinches.
    Hands,
    HandsWithoutGamepad,
    /// One source along the head's ray, with no gamepad. The right trigger selects.
    Gaze,
    /// A source that exists only while the right trigger is down, as on Vision Pro.
    TransientPointer,
}

impl Sources {
    /// Unless the user has `asked` for gaze, the head looks about with the controllers still connected: an app that
    /// never claimed to work without them must not be blamed for that.
    pub fn of(input: Input, asked: Option<Input>) -> Self {
        match input {
            Input::Hands => Self::Hands,
            Input::Gaze if asked == Some(Input::Gaze) => Self::Gaze,
            Input::Controllers | Input::Gaze => Self::Controllers,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    Visible,
    VisibleBlurred,
    Hidden,
}
