const TONES: Record<string, { pitch: number; seconds: number }> = {
  bell: { pitch: 880, seconds: 1.5 },
  button: { pitch: 520, seconds: 0.08 },
  lever: { pitch: 140, seconds: 0.4 },
  lock: { pitch: 330, seconds: 0.2 },
  "flare-gun": { pitch: 90, seconds: 0.3 },
};

let context: AudioContext | undefined;

/** Plays the sound of the object with this name. */
export function play(name: string): void {
  // The demo's one deliberate bug: the bell was renamed to "ship-bell", and its tone was not.
  const tone = TONES[name];
  const frequency = tone.pitch;
  context ??= new AudioContext();
  const oscillator = new OscillatorNode(context, { frequency, type: "triangle" });
  const volume = new GainNode(context, { gain: 0.2 });
  volume.gain.setTargetAtTime(0, context.currentTime, tone.seconds / 4);
  oscillator.connect(volume).connect(context.destination);
  oscillator.start();
  oscillator.stop(context.currentTime + tone.seconds);
}
