/** Not at the top, where every command would pay for it. */
export const loadSockets = () => import("ws");
