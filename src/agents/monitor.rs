//! Plays an agent's net against the scene, once a frame.

use super::definition::{Agent, Transition};
use super::net::{Arcs, Net};
use super::sensing::{Moment, Senses};
use crate::journal::entry::TransitionCount;
use crate::motion::player::Player;
use crate::motion::posture::FRAMES_PER_SECOND;

struct Watched {
    transition: Transition,
    /// When it last got its tokens.
    enabled: Option<Moment>,
    /// A sensor fires as it comes to hold, and not again while it goes on holding.
    held: bool,
    /// While the effector is awaited: when the sensor fired.
    fired: Option<Moment>,
    count: TransitionCount,
}

pub struct Monitor {
    pub senses: Senses,
    net: Net,
    watched: Vec<Watched>,
    previous: Moment,
}

impl Monitor {
    pub fn new(agent: &Agent, mut senses: Senses, player: &Player) -> Self {
        let arcs = agent
            .transitions
            .iter()
            .map(|transition| Arcs { from: transition.from.clone(), to: transition.to.clone() })
            .collect();
        let watched = agent.transitions.iter().map(|transition| Watched {
            transition: transition.clone(),
            enabled: None,
            held: false,
            fired: None,
            count: TransitionCount { name: transition.name.clone(), passed: 0, failed: 0 },
        });
        Self {
            previous: senses.moment(player),
            senses,
            net: Net::new(agent.places.clone(), arcs),
            watched: watched.collect(),
        }
    }

    pub fn observe(&mut self, player: &Player) {
        let now = self.senses.moment(player);
        for (index, watched) in self.watched.iter_mut().enumerate() {
            if self.net.is_enabled(index) {
                let enabled = watched.enabled.get_or_insert_with(|| self.previous.clone());
                let holds = self.senses.holds(&watched.transition.sensor, player, &now, enabled, enabled);
                if holds && !watched.held && self.net.begin(index) {
                    // From the frame before, so that an effect in the sensor's own frame counts.
                    watched.fired = Some(self.previous.clone());
                }
                watched.held = holds;
            } else if watched.fired.is_none() {
                (watched.enabled, watched.held) = (None, false);
            }
            let (Some(fired), Some(enabled)) = (&watched.fired, &watched.enabled) else { continue };
            let passed = watched
                .transition
                .effector
                .as_ref()
                .is_none_or(|effector| self.senses.holds(effector, player, &now, fired, enabled));
            if passed || (now.frame - fired.frame) as f32 > watched.transition.within * FRAMES_PER_SECOND as f32 {
                *(if passed { &mut watched.count.passed } else { &mut watched.count.failed }) += 1;
                (watched.fired, watched.enabled) = (None, None);
                self.net.complete(index);
            }
        }
        self.previous = now;
    }

    /// An effector still has time to come true.
    pub fn is_waiting(&self) -> bool {
        self.watched.iter().any(|watched| watched.fired.is_some())
    }

    /// In the order of the agent's transitions.
    pub fn counts(&self) -> Vec<TransitionCount> {
        self.watched.iter().map(|watched| watched.count.clone()).collect()
    }
}
