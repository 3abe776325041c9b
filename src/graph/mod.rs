//! The interaction flow graph, its coverage and its design smells.

mod coverage;
mod describe;
mod flow_graph;
mod layout;
mod smells;
mod svg;

pub use coverage::{Coverage, Tally};
pub use describe::{dot, json, summary};
pub use flow_graph::{FlowGraph, Link, Node};
pub use smells::{Smell, SmellKind, smells};
pub use svg::svg;
