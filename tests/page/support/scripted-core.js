// The preload with a test's script in place of the wasm core. The script is a generator that yields once a frame.
import { play } from "../../../www/preload/loop.ts";

const CONTROL = { trigger: 7, squeeze: 8, primary: 9, secondary: 10, stick: 11, x: 12, y: 13, pointing: 14 };
const ROW = { head: 0, left: 7, right: 22 };
const FLAGS = { present: 1, visible: 2, aimedAt: 4, avatar: 8, intangible: 16 };

function initialControls() {
  const controls = new Float32Array(37);
  controls.set([0, 1.6, 0, 0, 0, 0, 1], ROW.head);
  controls.set([-0.25, 1.4, 0, Math.sin(0.6), 0, 0, Math.cos(0.6)], ROW.left);
  controls.set([0.25, 1.4, 0, Math.sin(0.6), 0, 0, Math.cos(0.6)], ROW.right);
  return controls;
}

/** What a script sees and steers. */
class Page {
  nodes = [];
  geometries = [];
  events = [];
  commands = [];
  controls = initialControls();
  /** The handles in this frame's rows. */
  changed = [];
  moved = [];

  constructor(facts, triangles, looks) {
    Object.assign(this, { facts, triangles, looks });
  }

  named(name) {
    return this.nodes.find((node) => node.name === name);
  }

  /** The node itself if it has geometry, else the first below it that has. */
  meshOf(node) {
    return node.geometry
      ? node
      : this.childrenOf(node)
          .map((child) => this.meshOf(child))
          .find(Boolean);
  }

  childrenOf(node) {
    return this.nodes.filter((child) => child.present && child.handle > 0 && child.parent === node.handle);
  }

  eventsOf(type) {
    return this.events.filter((event) => event.type === type);
  }

  place(part, position, rotation = [0, 0, 0, 1]) {
    this.controls.set([...position, ...rotation], ROW[part]);
  }

  set(hand, control, value) {
    this.controls[ROW[hand] + CONTROL[control]] = value;
  }

  *frames(count) {
    for (let frame = 0; frame < count; frame++) yield;
  }

  *command(type, fields) {
    this.commands.push({ type, ...fields });
    yield;
  }

  read(view, states, poses) {
    this.view = view;
    this.appRan = view[28] === 1;
    this.changed.length = this.moved.length = 0;
    for (let at = 0; at < states.length; at += 6) {
      const [handle, parent, flags, geometry, material, content] = states.subarray(at, at + 6);
      const named = Object.entries(FLAGS).map(([name, bit]) => [name, (flags & bit) !== 0]);
      Object.assign(this.nodes[handle], { parent, geometry, material, content }, Object.fromEntries(named));
      this.changed.push(handle);
    }
    for (let at = 0; at < poses.length; at += 13) {
      this.nodes[poses[at]].position = [poses[at + 10], poses[at + 11], poses[at + 12]];
      this.nodes[poses[at]].scale = Math.hypot(poses[at + 1], poses[at + 2], poses[at + 3]);
      this.moved.push(poses[at]);
    }
  }
}

export function run(options, script, parameter) {
  const top = window.top;
  if (window === top) top.outcome = new Promise((resolve) => (top.finish = resolve));
  class Episode {
    constructor(_brief, facts, triangles, looks) {
      this.page = new Page(facts, triangles, looks);
      this.script = script(this.page, parameter);
    }
    introduce({ nodes, geometries }) {
      for (const node of nodes) this.page.nodes[node.handle] = Object.assign(this.page.nodes[node.handle] ?? {}, node);
      for (const geometry of geometries) this.page.geometries[geometry.id] = geometry;
    }
    notify(event) {
      this.page.events.push(event);
    }
    step(view, states, poses) {
      this.page.read(view, states, poses);
      this.page.loop = loop;
      const { done, value } = this.script.next();
      if (done) top.finish(JSON.stringify({ value }));
      return (done ? 4 : 0) | (this.page.commands.length > 0 ? 2 : 0);
    }
    writeControls(into) {
 into.set(this.page.controls);
    }
    takeCommands() {
      return JSON.stringify(this.page.commands.splice(0));
    }
  }
  const send = (message) => message.type === "unable" && top.finish(JSON.stringify({ unable: message }));
  const loop = play(options, send, async () => ({ Episode, initialControls }));
}
