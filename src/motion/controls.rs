//! What the core tells the emulator: poses and buttons once a frame, and now and then a command.

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scene::flow::{Button, Hand};

/// The fixed step of virtual time is one over this.
pub const FRAMES_PER_SECOND: u32 = 60;

/// No real hand is ever exactly level with the eyes, and engines that project it onto the screen divide by zero if it is.
const TRACKING_ERROR: Vec3 = Vec3::new(0.00011, 0.00007, -0.00013);

/// In tracking space: metres from the floor under the headset's starting place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandControls {
    /// Of the target-ray space.
    pub pose: Pose,
    /// Indexed by [`Button`].
    pub buttons: [bool; 7],
    /// A tracked hand stretches out its index finger.
    pub pointing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    pub head: Pose,
    /// Indexed by [`Hand`]: left, then right.
    pub hands: [HandControls; 2],
}

impl Default for Controls {
    fn default() -> Self {
        let at = |x, y, z| Pose { position: Vec3::new(x, y, z), rotation: Quat::IDENTITY };
        // The hands start raised, so that their rays rest on nothing.
        let hand = |x| HandControls {
            pose: Pose { rotation: Quat::from_rotation_x(1.2), ..at(x, 1.4, 0.0) },
            buttons: [false; 7],
            pointing: false,
        };
        Self { head: at(0.0, 1.6, 0.0), hands: [hand(-0.25), hand(0.25)] }
    }
}

impl Controls {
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
            let [trigger, squeeze, primary, secondary, press, forward, sideways] = hand.buttons.map(f32::from);
            row[7..].copy_from_slice(&[
                trigger,
                squeeze,
                primary,
                secondary,
                press,
                sideways,
                0.0 - forward,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    Visible,
    VisibleBlurred,
    Hidden,
}
