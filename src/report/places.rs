//! The app's rooms and pages, each with what was found there.

use std::collections::BTreeMap;

use super::model::{AppPlace, Report};
use crate::journal::entry::{Entry, Picture};
use crate::journal::job::Purpose;
use crate::journal::knowledge::Knowledge;
use crate::journal::record::Journal;
use crate::journal::step::Step;

/// By the flow that leads there.
pub fn place_pictures(journal: &Journal) -> BTreeMap<&String, &Picture> {
    let (mut pictures, mut door) = (BTreeMap::new(), None);
    for entry in journal.episodes_for(&Purpose::Tour).into_iter().flat_map(|episode| &episode.entries) {
        match entry {
            Entry::Attempt { step: Step::Perform { flow, .. }, .. } => door = Some(flow),
            Entry::Picture { picture } => pictures.extend(door.map(|door| (door, picture))),
            _ => {}
        }
    }
    pictures
}

/// An app with one place has none to list.
pub fn places(journal: &Journal, knowledge: &Knowledge, report: &Report) -> Vec<AppPlace> {
    let (doors, pictures) = (knowledge.doors(), place_pictures(journal));
    if doors.is_empty() {
        return Vec::new();
    }
    let flows: Vec<_> = report.flows.iter().map(|flow| (knowledge.door_to(&flow.id), &flow.id)).collect();
    // A run against a scene file has not seen where its objects first turned up.
    let objects = report.objects.iter().filter(|_| !report.run.described);
    let objects: Vec<_> = objects.map(|object| (knowledge.door_of(&object.id), object.probed)).collect();
    let place = |door: Option<String>| {
        let own = || objects.iter().filter(|(own, _)| *own == door);
        AppPlace {
            from: door.as_ref().and_then(|door| knowledge.door_to(door)),
            flows: flows.iter().filter(|(own, _)| *own == door).map(|&(_, id)| id.clone()).collect(),
            objects: own().count() as u32,
            probed: own().filter(|(_, is_probed)| *is_probed).count() as u32,
            picture: door.as_ref().and_then(|door| pictures.get(door)).map(|&picture| picture.clone()),
            door,
        }
    };
    std::iter::once(None).chain(doors.into_iter().map(Some)).map(place).collect()
}
