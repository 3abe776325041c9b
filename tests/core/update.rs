//! What `--update` says and keeps.

use ghosthand::scene::read::{keep_notes, read_scene, write_description};

use crate::campaign::run;
use crate::simulation::Fault;
use crate::verdict::described;

#[test]
fn every_dropped_and_added_flow_is_named_with_its_reason() {
    let mut settings = described();
    assert_eq!(run(settings.clone(), Fault::None).changes, [""; 0]);
    let scene = settings.scene.as_mut().unwrap();
    scene.flows.retain(|flow| flow.id != "select:lamp");
    scene.objects.retain(|object| object.id != "lamp");
    assert_eq!(
        run(settings, Fault::DeadSwitch).changes,
        [
            "dropped  select:switch: “switch” does not respond",
            "added    select:lamp: it is new, and “lamp” changed its look"
        ]
    );
}

const EDITED: &str = r#"// The lobby.
{
  // For the editor.
  "$schema": "scene.schema.json",
  "objects": [{ "name": "lamp", "_owner": "Zoë" }, /* über */ { "id": "http://bell" }],
  /* What must
     work. */
  "Flows": [
    { "kind": "select", "object": "http://bell", "comment": "gone" }, // goes with the bell
    # The first thing a player does.
    { "id": "light", "Kind": "Select", "object": "lamp", "//": "one", "//": "two", // inside
      "recipe": { "button": "trigger", "_why": "no grip" } }, // beside
    // More to come.
  ],
  // The end.
} // Really.
"#;

const UPDATED: &str = r#"// The lobby.
{
  // For the editor.
  "$schema": "scene.schema.json",
  "format": 2,
  "objects": [
    { "id": "lamp", "name": "lamp", "_owner": "Zoë" },
    /* über */
    { "id": "http://bell", "name": "http://bell" }
  ],
  /* What must
     work. */
  "flows": [
    # The first thing a player does.
    // inside
    // beside
    { "id": "select:lamp", "kind": "select", "object": "lamp",
      "recipe": { RECIPE, "_why": "no grip" }, "//": "one", "//": "two" }
    // More to come.
  ]
  // The end.
}
// Really.
"#;

#[test]
fn comments_and_remarks_stay_with_what_remains() {
    let mut scene = read_scene("scene.json", EDITED.as_bytes()).unwrap();
    scene.flows.remove(0);
    let plain = write_description(&scene);
    let recipe = plain.split_once("\"recipe\": { ").unwrap().1.split_once(" }").unwrap().0;
    let updated = keep_notes("scene.json", EDITED.as_bytes(), &plain).unwrap();
    assert_eq!(updated, UPDATED.replace("RECIPE", recipe));
    assert_eq!(read_scene("scene.json", updated.as_bytes()).unwrap(), scene);
    for text in [updated.clone(), updated.replace('\n', "\r\n"), plain.clone()] {
        assert_eq!(keep_notes("scene.json", text.as_bytes(), &plain).unwrap(), text);
    }

    scene.flows.clear();
    let emptied = keep_notes("scene.json", EDITED.as_bytes(), &write_description(&scene)).unwrap();
    assert_eq!(read_scene("scene.json", emptied.as_bytes()).unwrap(), scene);
}
