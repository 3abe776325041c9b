// How each browser is started.
import type { BrowserName } from "./locate.ts";

export interface Launch {
  browser: BrowserName;
  headed: boolean;
  /** A Selenium Grid's URL. */
  remote?: string;
  /** With `--offline`, the only host that the browser may reach. */
  onlyHost?: string;
}

/** Small, because pictures are drawn in software. */
export const VIEWPORT = { width: 800, height: 600 };
const HEADED_WINDOW = { width: 1280, height: 860 };

const CHROME_FLAGS = [
  "--enable-unsafe-swiftshader",
  "--autoplay-policy=no-user-gesture-required",
  "--mute-audio",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-quic",
  "--disable-breakpad",
  "--disable-dev-shm-usage",
  "--disable-hang-monitor",
  "--disable-ipc-flooding-protection",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  // Every frame then shares the tab's process, its channel to us and its watchdog.
  "--disable-site-isolation-trials",
];

const CHROME_FEATURES_OFF = [
  "IsolateSandboxedIframes",
  "BackForwardCache",
  "Translate",
  "MediaRouter",
  "OptimizationHints",
  // Each of these starts a renderer for every window, and an episode is a window.
  "SpareRendererForSitePerProcess",
  "PreloadTopChromeWebUI",
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "InitialWebUI",
  "WebUIReloadButton",
];

const BLOCK_ALL_DOWNLOADS = 3;

function chrome({ headed, remote, onlyHost }: Launch, binary?: string): object {
  const { width, height } = headed ? HEADED_WINDOW : VIEWPORT;
  const flags = [
    ...CHROME_FLAGS,
    `--disable-features=${CHROME_FEATURES_OFF.join(",")}`,
    `--window-size=${width},${height}`,
  ];
  // Compositing through SwiftShader costs more than all else that a short episode does.
  if (!headed) flags.push("--headless", "--use-angle=swiftshader", "--disable-gpu-compositing");
  // Chrome refuses to start as root with its sandbox. A Grid on this machine runs as whoever started it, likely us.
  if (process.getuid?.() === 0 && (!remote || isLoopback(remote))) flags.push("--no-sandbox");
  if (onlyHost) {
    const rules = `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${onlyHost.replace(/^\[|\]$/g, "")}`;
    flags.push(rules, "--no-proxy-server", "--webrtc-ip-handling-policy=disable_non_proxied_udp");
  }
  // A flag's value may hold spaces.
  flags.push(
    ...(process.env.GHOSTHAND_CHROME_FLAGS?.trim()
      .split(/\s+(?=--)/)
      .filter(Boolean) ?? []),
  );
  return { "goog:chromeOptions": { binary, args: flags, prefs: { download_restrictions: BLOCK_ALL_DOWNLOADS } } };
}

const isLoopback = (address: string): boolean =>
  ["localhost", "127.0.0.1", "[::1]"].includes(new URL(address).hostname);

/** On Linux, headless Firefox has no WebGL, so it gets a window on a virtual display. */
export const firefoxNeedsDisplay = process.platform === "linux";

function firefox({ headed, remote, onlyHost }: Launch, binary?: string, scratch?: string): object {
  const prefs: Record<string, unknown> = {
    "webgl.force-enabled": true,
    "media.autoplay.default": 0,
    "media.volume_scale": "0.0",
    "dom.max_script_run_time": 0,
    "dom.min_background_timeout_value": 0,
    "dom.timeout.enable_budget_timer_throttling": false,
    "fission.webContentIsolationStrategy": 0,
  };
  // It cannot be told to refuse downloads, only where to put them.
  if (scratch) Object.assign(prefs, { "browser.download.folderList": 2, "browser.download.dir": scratch });
  if (onlyHost) {
    // Everything else goes to a proxy whose name cannot exist.
    for (const scheme of ["http", "ssl"]) {
      prefs[`network.proxy.${scheme}`] = "offline.invalid";
      prefs[`network.proxy.${scheme}_port`] = 80;
    }
    Object.assign(prefs, {
      "network.proxy.type": 1,
      "network.proxy.no_proxies_on": onlyHost,
      "network.proxy.allow_hijacking_localhost": true,
      "network.proxy.failover_direct": false,
      "network.dns.disablePrefetch": true,
      "media.peerconnection.ice.proxy_only": true,
    });
  }
  return {
    "moz:firefoxOptions": { binary, prefs, args: headed || remote || firefoxNeedsDisplay ? [] : ["-headless"] },
  };
}

/** `scratch` is a folder that goes with the browser. */
export function capabilities(launch: Launch, binary?: string, scratch?: string): object {
  return {
    browserName: launch.browser,
    webSocketUrl: true,
    // WebXR needs TLS, so development servers sign their own certificates.
    acceptInsecureCerts: true,
    // The page answers the dialogs that it can reach; this is for the rest.
    unhandledPromptBehavior: { default: "accept", beforeUnload: "accept", file: "dismiss" },
    ...{ chrome, firefox }[launch.browser](launch, binary, scratch),
  };
}
