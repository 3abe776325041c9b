// A WebXR app with no engine. It paints the view orange, logs its session's events and calls `app.onFrame`.
const EVENTS = [
  "selectstart",
  "select",
  "selectend",
  "squeezestart",
  "squeeze",
  "squeezeend",
  "visibilitychange",
  "end",
];

window.app = {
  log: [],
  frames: 0,
  async enter(mode = "immersive-vr", options = {}) {
    await this.begin(await navigator.xr.requestSession(mode, { requiredFeatures: ["local-floor"], ...options }));
  },
  async begin(session) {
    const gl = (this.gl ??= document.createElement("canvas").getContext("webgl2"));
    for (const type of EVENTS) session.addEventListener(type, () => this.log.push(type));
    session.addEventListener("inputsourceschange", ({ added, removed }) => {
      this.log.push(
        ...removed.map((source) => `-${source.handedness}`),
        ...added.map((source) => `+${source.handedness}`),
      );
    });
    session.updateRenderState({ baseLayer: new XRWebGLLayer(session, gl) });
    this.session = session;
    this.space = await session.requestReferenceSpace("local-floor");
    const draw = (time, frame) => {
      session.requestAnimationFrame(draw);
      this.frames++;
      this.viewer = frame.getViewerPose(this.space);
      gl.bindFramebuffer(gl.FRAMEBUFFER, session.renderState.baseLayer.framebuffer);
      gl.clearColor(1, 0.5, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      this.onFrame?.(frame, time);
    };
    session.requestAnimationFrame(draw);
  },
  source(handedness) {
    return [...this.session.inputSources].find((source) => source.handedness === handedness);
  },
};
